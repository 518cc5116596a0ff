attachments:
  enabled: true
  max_download_bytes: 10485760
  image:
    enabled: true
    max_dimension: 1024
  pdf:
    enabled: true
    max_pages: 10
  video:
    enabled: true
    max_frames: 4
    min_interval_sec: 2
  text:
    enabled: true
    max_chars: 8000
  embeds:
    enabled: true
    include_images: false
  stickers:
    enabled: false
  subtitles:
    enabled: true
    max_lines: 50
