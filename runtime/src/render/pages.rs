//! Splits a reply into messages that a chat platform will take.

use crate::text::markdown::{FENCE, code_spans, span_around};
use std::ops::Range;

const CLOSING: &str = "\n```";
/// A longer first line of a block is code, and not the name of its language.
const MAX_LANGUAGE: usize = 32;

/// Splits `text` into pages of at most `limit` characters (Unicode code points).
///
/// Discord takes 2,000 a message and Telegram 4,096. Text that fits is one page, unchanged. Other
/// text breaks at line ends; a line longer than a page breaks at a space or, failing that,
/// anywhere. Only white space at a break is dropped, and no page is blank, so blank text gives no
/// pages. A limit of 0 counts as 1.
///
/// Code blocks are read as Discord reads them. One that spans pages is closed on one and opened
/// again, with its language, on the next, unless that would take over three quarters of a page.
///
/// ```
/// let reply = "Try this:\n```rust\nlet a = 1;\nlet b = 2;\n```";
/// assert_eq!(
///     selfknow::pages(reply, 35),
///     ["Try this:\n```rust\nlet a = 1;\n```", "```rust\nlet b = 2;\n```"],
/// );
/// ```
pub fn pages(text: &str, limit: usize) -> Vec<String> {
    let limit = limit.max(1);
    if text.chars().nth(limit).is_none() {
        return (!text.trim().is_empty()).then(|| text.to_owned()).into_iter().collect();
    }
    let text = text.trim_end();
    let pager = Pager { text, limit, code: code_spans(text) };
    let (mut pages, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let opening = pager.block_at(start).map(|block| format!("{FENCE}{}\n", block.language));
        let opening = opening.unwrap_or_default();
        let (end, next) = pager.next_break(start, limit - opening.len());
        let piece = text[start..end].trim_end();
        // Leading blank lines go, and the first line's indentation stays.
        let blank = &piece[..piece.len() - piece.trim_start().len()];
        let piece = &piece[blank.rfind('\n').map_or(0, |at| at + 1)..];
        let closing = if pager.block_at(end).is_some() { CLOSING } else { "" };
        pages.extend((!piece.is_empty()).then(|| [&opening, piece, closing].concat()));
        start = next;
    }
    pages
}

struct Pager<'a> {
    text: &'a str,
    limit: usize,
    code: Vec<Range<usize>>,
}

/// A code block that can be closed and opened again.
struct Block<'a> {
    language: &'a str,
    /// What stands between its fences, without the language.
    body: Range<usize>,
}

impl Pager<'_> {
    fn block_at(&self, at: usize) -> Option<Block<'_>> {
        let span = span_around(&self.code, at)?;
        let inside = self.text[span.clone()].strip_prefix(FENCE)?.strip_suffix(FENCE)?;
        let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"+#._-".contains(byte);
        let (name, rest) =
            inside.split_at(inside.bytes().take(MAX_LANGUAGE).take_while(in_name).count());
        let has_room = |name: &&str| {
            FENCE.len() + name.len() + 1 + CLOSING.len() <= self.limit - self.limit / 4
        };
        let named = rest.starts_with(['\n', '\r']).then_some(name);
        let language = named.into_iter().chain([""]).find(has_room)?;
        Some(Block {
            language,
            body: span.start + FENCE.len() + language.len()..span.end - FENCE.len(),
        })
    }

    /// Where the page that starts here ends, and where the next one starts.
    fn next_break(&self, start: usize, room: usize) -> (usize, usize) {
        let places: Vec<(usize, char)> = self.text[start..].char_indices().take(room + 1).collect();
        let Some(&(last, _)) = places.get(room) else { return (self.text.len(), self.text.len()) };
        // Each place with the characters that are left after it, from the last to the second.
        let places = || places[1..].iter().rev().map(|(at, c)| (start + at, *c)).zip(0..);
        let tidy = |spaces: &[char]| {
            let mut breaks = places().filter(|((_, c), _)| spaces.contains(c));
            breaks.find(|((at, _), left)| self.is_tidy(*at, *left)).map(|((at, _), _)| (at, at + 1))
        };
        let anywhere = || {
            places().find(|((at, _), left)| self.is_safe(*at, *left)).map(|((at, _), _)| (at, at))
        };
        let found = tidy(&['\n']).or_else(|| tidy(&[' ', '\t'])).or_else(anywhere);
        found.unwrap_or((start + last, start + last))
    }

    /// Whether a break here leaves the fences whole, and room to close the block.
    fn is_safe(&self, at: usize, left: usize) -> bool {
        self.block_at(at).is_none_or(|Block { body, .. }| {
            left >= CLOSING.len() && body.start < at && at < body.end
        })
    }

    /// Whether it also leaves inline code whole, and some of a block's code on each side.
    fn is_tidy(&self, at: usize, left: usize) -> bool {
        let has_code = |side: &str| side.len() > self.limit || !side.trim().is_empty();
        match (span_around(&self.code, at), self.block_at(at)) {
            (_, Some(Block { body, .. })) => {
                self.is_safe(at, left)
                    && has_code(&self.text[body.start..at])
                    && has_code(&self.text[at..body.end])
            }
            (span, None) => span.is_none_or(|span| span.len() > self.limit),
        }
    }
}
