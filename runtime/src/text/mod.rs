//! Wording helpers, and the ways in which outside text is kept from forging structure.

pub(crate) mod keyboard;
pub(crate) mod language;
pub(crate) mod locale;
pub(crate) mod markdown;
pub(crate) mod order;

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// How much of a caller's text is repeated back in a message.
pub(crate) const MAX_QUOTED: usize = 100;

/// Outside text as one short, quoted line, with whatever is invisible spelled out.
pub(crate) fn quoted(text: &str) -> String {
    let mut line = String::from('"');
    let mut characters = text.chars();
    for c in characters.by_ref().take(MAX_QUOTED) {
        match c.general_category() {
            _ if matches!(c, '"' | '\\') => line.extend(['\\', c]),
            GeneralCategory::Control
            | GeneralCategory::Format
            | GeneralCategory::LineSeparator
            | GeneralCategory::ParagraphSeparator => line.extend(c.escape_default()),
            _ => line.push(c),
        }
    }
    line.extend(characters.next().map(|_| '…'));
    line + "\""
}

/// JSON text in which whatever is invisible, or could end a code block, is written as an escape.
pub(crate) fn exposed(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for c in json.chars() {
        // A run of spaces could push the rest of a value onto what looks like a line of its own.
        let is_gap = c.is_whitespace() && (c != ' ' || text.ends_with("  "));
        if is_gap || c == '`' || is_invisible(c) {
            text.extend(c.escape_unicode());
        } else {
            text.push(c);
        }
    }
    text
}

fn is_invisible(c: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse, Unassigned};
    matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{2028}' | '\u{2029}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}' | '\u{fe00}'..='\u{fe0e}' | '\u{e0100}'..='\u{e01ef}')
        || matches!(c.general_category(), Control | Format | PrivateUse | Unassigned)
}

pub(crate) const DIFF_FENCE: &str = "```diff\n";

/// A diff as a code block for people, in which nothing is invisible and nothing ends the block.
pub(crate) fn diff_block(diff: &str) -> String {
    let mut text = DIFF_FENCE.to_owned();
    for line in diff.lines() {
        // A file's byte-order mark is no part of its text.
        for (_, c) in line.char_indices().filter(|(at, c)| (*at, *c) != (1, '\u{feff}')) {
            match c {
                // Discord ends a block at any three backticks, however long its opening was.
                '`' if text.ends_with('`') => text.extend(['\u{200b}', c]),
                _ if c != '\t' && is_invisible(c) => text.extend(c.escape_unicode()),
                _ => text.push(c),
            }
        }
        text.push('\n');
    }
    text + "```"
}

/// The text with every run of white space and control characters as one space.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters; an ellipsis stands for what was cut.
pub(crate) fn clipped(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        None => text.to_owned(),
        Some(_) => text.chars().take(limit.saturating_sub(1)).chain(['…']).collect(),
    }
}

/// Outside text in a code block that nothing inside it can close.
pub(crate) fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches(['\n', '\r']))
}

/// "a", "a and b", "a, b and c".
pub(crate) fn listed<T: AsRef<str>>(items: &[T], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// "1 tool", "2 tools".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A size in the largest unit that states it exactly.
pub(crate) fn byte_size(bytes: u64) -> String {
    let units = [
        (1 << 30, "GiB"),
        (1_000_000_000, "GB"),
        (1 << 20, "MiB"),
        (1_000_000, "MB"),
        (1 << 10, "KiB"),
    ];
    match units.into_iter().find(|(unit, _)| bytes > 0 && bytes.is_multiple_of(*unit)) {
        Some((unit, name)) => format!("{} {name}", bytes / unit),
        None => format!("{bytes} bytes"),
    }
}

/// "did you mean `x`?", if a candidate is near.
pub(crate) fn suggestion<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(word, candidates).map(|nearest| format!("did you mean {nearest}?"))
}

/// That candidate alone, as code.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    selfknow_common::rules::nearest(word, candidates).map(code)
}

pub(crate) fn strings<T: Into<String>>(
    items: impl IntoIterator<Item = T>,
) -> impl Iterator<Item = String> {
    items.into_iter().map(Into::into)
}

/// Whether two names differ in letter case at most.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Outside text for the middle of a line of Markdown: one line, which opens no code that it does
/// not close, and no code block.
pub(crate) fn inert(text: &str) -> String {
    let line = one_line(text);
    match line.contains("``") || line.contains("\\`") || line.matches('`').count() % 2 == 1 {
        true => line.replace('`', "'"),
        false => line,
    }
}

/// An outside name or value as inline code.
pub(crate) fn code(text: &str) -> String {
    format!("`{}`", one_line(text).replace('`', "'"))
}

/// The text with a full stop, unless it is empty or has an ending of its own.
pub(crate) fn sentence(text: &str) -> String {
    let last = text.trim_end_matches([')', '"', '”', '\'', '’', '*']).chars().next_back();
    let stop =
        if last.is_none_or(|last| ".!?:;…。！？؟।".contains(last)) { "" } else { "." };
    format!("{text}{stop}")
}
