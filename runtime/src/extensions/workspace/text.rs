//! How paths and text are told apart, and how they appear in messages.

use std::path::Path;

/// The most text that one tool result holds, in bytes.
pub(super) const RESULT_BYTES: usize = 40_000;

/// A path on one line. A name that could forge a line or a tag is quoted and escaped.
pub(super) fn shown(path: &Path) -> String {
    let text = path.to_string_lossy();
    let forges = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '<' | '"');
    if text.contains(forges) {
        format!("{text:?}").replace('<', "\\u{3c}")
    } else {
        text.into_owned()
    }
}

/// The longest start of `text` that fits in `bytes`.
pub(super) fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// `text`, or its start and an ellipsis.
pub(super) fn excerpt(text: &str, bytes: usize) -> String {
    let start = clip(text, bytes);
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("{start}{ellipsis}")
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// Git's test: text never holds a NUL, whatever its script.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}

pub(super) const BOM: &str = "\u{feff}";
