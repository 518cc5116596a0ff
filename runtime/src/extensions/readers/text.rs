//! Text files, cut to a number of characters.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::unreadable::Unreadable;
use crate::extensions::charset::{Charset, Evidence};
use crate::text::counted;
use crate::{Attachment, Builder, Reply};

/// The most that one character takes, be it UTF-8, UTF-16 or a CRLF in either.
const MAX_BYTES_PER_CHAR: usize = 4;
/// Bytes by which the encoding is told, however little of the file is asked for.
const MIN_SAMPLE: usize = 16 << 10;

impl Builder {
    /// Lets the bot open plain text, Markdown, code, CSV, JSON, SVG and logs, in UTF-8, UTF-16 or a
    /// legacy encoding, and any file of no known type or a wrong one whose content is plain text. A
    /// file is cut after `attachments.text.max_chars` characters (20,000).
    ///
    /// No more of it is decoded than that needs. A legacy encoding is guessed, and a note names it.
    /// UTF-16 needs a byte order mark.
    ///
    /// Platforms often guess a type from the name, and some guess wrong, such as `video/mp2t` for
    /// `.ts`. So a file that a built-in kind fails on is tried as text.
    ///
    /// ```
    /// use selfknow::{Attachment, Bot, Caller, Settings};
    ///
    /// let settings = Settings::new().with("attachments.text.max_chars", 4);
    /// let view = Bot::builder().open_text().settings(settings).build()?.view(&Caller::in_dm("ada"));
    /// assert!(view.about().contains("the first 4 characters"));
    /// let parts = pollster::block_on(view.open(Attachment::new("list.txt", "milk, eggs")));
    /// assert_eq!(parts[2].to_string(), "[Stopped after 4 characters; the file goes on.]");
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn open_text(self) -> Self {
        super::with_reader(self, crate::module!())
    }
}

/// Text, Markdown, code, CSV, JSON, SVG and log files (the first {max_chars} characters)
#[selfknow::attachment(
    mime(
        "text/*", "application/json", "application/ld+json", "application/jsonl",
        "application/x-ndjson", "application/xml", "application/xhtml+xml", "application/yaml",
        "application/x-yaml", "application/toml", "application/csv", "application/sql",
        "application/x-sql", "application/javascript", "application/x-javascript",
        "application/typescript", "application/x-sh", "application/x-shellscript",
        "application/x-httpd-php", "application/x-php", "application/x-ruby", "application/x-tex",
        "image/svg+xml",
        // What the usual tables of types make of `.rs`.
        "application/rls-services+xml",
    ),
    extensions(
        "txt", "text", "log", "md", "markdown", "rst", "adoc", "tex", "csv", "tsv", "json", "jsonl",
        "ndjson", "xml", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "diff", "patch",
        "html", "htm", "css", "scss", "js", "mjs", "cjs", "jsx", "ts", "tsx", "vue", "rs", "py", "rb",
        "php", "pl", "lua", "go", "java", "kt", "scala", "swift", "dart", "c", "h", "cc", "cpp", "hpp",
        "cs", "zig", "hs", "ex", "exs", "r", "sql", "sh", "bash", "zsh", "ps1", "bat", "nix", "proto",
        "svg", "pas", "dpr", "dfm", "gradle", "ipynb", "mts", "cts", "mod", "m3u", "m3u8", "srt",
    )
)]
fn text(
    file: &Attachment,
    /// Characters read from the start.
    #[default(20_000)]
    #[range(min = 1)]
    max_chars: usize,
) -> Result<Reply, Unreadable> {
    let bytes = file.bytes();
    // Room for a byte order mark, and for one character more to show that the text goes on.
    let needed = max_chars.saturating_add(2).saturating_mul(MAX_BYTES_PER_CHAR);
    let head = bytes.get(..needed.max(MIN_SAMPLE)).unwrap_or(bytes);
    let charset = Charset::of(head, head.len() < bytes.len(), None);
    let (text, encoding, malformed) = charset.encoding.decode(head);
    let is_guessed = ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding);
    // A signature alone proves little: text that starts with "BM" has that of a bitmap.
    let is_other_format = text.contains('\0')
        && infer::get(bytes).is_some_and(|it| it.matcher_type() != infer::MatcherType::Text);
    let is_unsure = is_guessed || malformed || charset.evidence != Evidence::Sure;
    if is_other_format || is_binary(&text, is_unsure) {
        return Err(Unreadable::not_a("text", bytes));
    }

    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    let cut = text.char_indices().nth(max_chars).map(|(at, _)| at);
    text.truncate(cut.unwrap_or(text.len()));
    if cut.is_none() && text.trim().is_empty() {
        return Err(Unreadable::new("the file is empty"));
    }

    let mut reply = Reply::new(text.replace('\0', "\u{2400}"));
    let name = encoding.name();
    if is_guessed {
        reply = reply
            .with_note(&format!("The file is not UTF-8. It was read as {name}, which is a guess."));
    }
    if malformed && text.contains(char::REPLACEMENT_CHARACTER) {
        reply = reply.with_note(&format!("\u{FFFD} stands for what is not valid {name}."));
    }
    if cut.is_some() {
        let read = counted(max_chars, "character");
        reply = reply.with_note(&format!("Stopped after {read}; the file goes on."));
    }
    Ok(reply)
}

/// Logs and fixed-width exports have the odd NUL. Any bytes at all pass for some legacy encoding,
/// so there a few stray control characters are enough.
fn is_binary(text: &str, is_unsure: bool) -> bool {
    let is_stray = |byte: &u8| matches!(byte, 0..=6 | 0x0E..=0x19 | 0x1C..=0x1F);
    let strays = match is_unsure {
        true => 8 * text.bytes().filter(is_stray).count(),
        false => text.matches('\0').count(),
    };
    strays > text.len() / 8 || text.starts_with("%PDF-")
}
