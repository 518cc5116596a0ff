//! Text files, cut to a number of characters.

use super::unreadable::Unreadable;
use crate::text::counted;
use crate::{Attachment, Builder, Reply};

/// The most that one character takes, be it UTF-8, UTF-16 or a CRLF in either.
const MAX_BYTES_PER_CHAR: usize = 4;

impl Builder {
    /// Lets the bot open plain text, Markdown, code, CSV, JSON and logs, in UTF-8, or in UTF-16
    /// with a byte order mark. A file is cut after `attachments.text.max_chars` characters (20,000).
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

/// Text, Markdown, code, CSV, JSON and log files (the first {max_chars} characters)
#[selfknow::attachment(
    mime(
        "text/*", "application/json", "application/ld+json", "application/jsonl",
        "application/x-ndjson", "application/xml", "application/xhtml+xml", "application/yaml",
        "application/x-yaml", "application/toml", "application/csv", "application/sql",
        "application/x-sql", "application/javascript", "application/x-javascript",
        "application/typescript", "application/x-sh", "application/x-shellscript",
        "application/x-httpd-php", "application/x-php", "application/x-ruby", "application/x-tex",
        // What the usual tables of types make of `.rs`.
        "application/rls-services+xml",
    ),
    extensions(
        "txt", "text", "log", "md", "markdown", "rst", "adoc", "tex", "csv", "tsv", "json", "jsonl",
        "ndjson", "xml", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "diff", "patch",
        "html", "htm", "css", "scss", "js", "mjs", "cjs", "jsx", "ts", "tsx", "vue", "rs", "py", "rb",
        "php", "pl", "lua", "go", "java", "kt", "scala", "swift", "dart", "c", "h", "cc", "cpp", "hpp",
        "cs", "zig", "hs", "ex", "exs", "r", "sql", "sh", "bash", "zsh", "ps1", "bat", "nix", "proto",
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
    let head = bytes.get(..needed).unwrap_or(bytes);
    let (text, _, malformed) = encoding_rs::UTF_8.decode(head);
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    let cut = text.char_indices().nth(max_chars).map(|(at, _)| at);
    text.truncate(cut.unwrap_or(text.len()));

    let replaced = malformed && text.contains(char::REPLACEMENT_CHARACTER);
    // Logs and fixed-width exports have the odd NUL; binary data has many, or bad UTF-8 too.
    let nuls = text.matches('\0').count();
    if nuls > text.len() / 8 || (replaced && (nuls > 0 || infer::get(bytes).is_some_and(is_binary)))
    {
        return Err(Unreadable::not_a("text", bytes));
    }
    if cut.is_none() && text.trim().is_empty() {
        return Err(Unreadable::new("the file is empty"));
    }

    let mut reply = Reply::new(text.replace('\0', "\u{2400}"));
    if replaced {
        reply = reply
            .with_note("The file is not valid UTF-8: \u{FFFD} stands for what could not be read.");
    }
    if cut.is_some() {
        let read = counted(max_chars, "character");
        reply = reply.with_note(&format!("Stopped after {read}; the file goes on."));
    }
    Ok(reply)
}

fn is_binary(found: infer::Type) -> bool {
    found.matcher_type() != infer::MatcherType::Text
}
