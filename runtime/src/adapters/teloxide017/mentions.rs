//! Telegram notifies whoever a `@username` names, and has no option to stop that.

use std::ops::Range;

/// It breaks a mention, and cannot be seen.
const WORD_JOINER: char = '\u{2060}';

/// Each `@username` in the text, with its `@`.
pub(super) fn mentions(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.match_indices('@').filter_map(move |(at, _)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let length = after.find(|c| !in_name(c)).unwrap_or(after.len());
        let is_mention = length > 0 && !before.ends_with(in_name) && !ends_in_web_path(before);
        is_mention.then_some(at..at + 1 + length)
    })
}

/// As in `https://example.com/@ada`, which Telegram reads as one link.
fn ends_in_web_path(text: &str) -> bool {
    let word = text.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._/".contains(c);
    let address =
        word.trim_start_matches('(').strip_prefix("https://").filter(|it| it.chars().all(is_plain));
    let host = address.and_then(|it| it.split_once('/')?.0.rsplit_once('.'));
    host.is_some_and(|(name, top)| {
        name.ends_with(|c: char| c.is_ascii_alphanumeric())
            && top.len() > 1
            && top.bytes().all(|b| b.is_ascii_alphabetic())
    })
}

/// For text that is sent with no entities.
pub(super) fn disarmed(text: &str) -> String {
    let mut text = text.to_owned();
    for mention in Vec::from_iter(mentions(&text)).into_iter().rev() {
        text.insert(mention.start + 1, WORD_JOINER);
    }
    text
}
