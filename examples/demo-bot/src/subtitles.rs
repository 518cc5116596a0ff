//! An attachment kind of the bot's own, with a limit that the settings can change.

use selfknow::Attachment;

/// Subtitles (the first {max_lines} spoken lines)
#[selfknow::attachment(mime("application/x-subrip", "text/vtt"), extensions("srt", "vtt"))]
fn subtitles(
    file: &Attachment,
    /// Spoken lines read from the start.
    #[default(200)]
    #[range(min = 1)]
    max_lines: usize,
) -> Result<String, &'static str> {
    let text = str::from_utf8(file.bytes()).map_err(|_| "it is not UTF-8 text")?;
    let mut in_cue = false;
    // What is spoken runs from a line of times to the next blank line.
    let mut spoken = text.lines().map(str::trim).filter(|line| {
        let is_spoken = in_cue && !line.is_empty();
        in_cue = is_spoken || line.contains("-->");
        is_spoken
    });
    let mut read: Vec<_> = spoken.by_ref().take(max_lines).collect();
    if read.is_empty() {
        return Err("it holds no subtitles");
    }
    read.extend(spoken.next().map(|_| "[The rest was not read.]"));
    Ok(read.join("\n"))
}
