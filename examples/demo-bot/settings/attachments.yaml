attachments:
  enabled: true
  max_download_bytes: 10485760
  subtitles:
    enabled: true
    max_lines: 50
