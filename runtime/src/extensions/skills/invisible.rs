//! Characters that a model reads and a reviewer does not see.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

const BLACK_FLAG: char = '\u{1f3f4}';
/// The tag characters that follow a black flag in the flags of England, Scotland and Wales.
const FLAG_TAGS: [&str; 3] = [
    "\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Each invisible character with its offset, but not those that emoji and some scripts need.
pub(super) fn find(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|&(at, c)| is_invisible(c) && !is_needed(text, at, c))
}

/// The text with each of those characters replaced.
pub(super) fn replace(text: &str, replacement: impl Fn(char) -> String) -> String {
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for (at, c) in find(text) {
        result.push_str(&text[done..at]);
        result.push_str(&replacement(c));
        done = at + c.len_utf8();
    }
    result + &text[done..]
}

/// The text with each of them spelled out, as `\u{200b}`.
pub(crate) fn reveal(text: &str) -> String {
    replace(text, |c| c.escape_unicode().to_string())
}

fn is_invisible(c: char) -> bool {
    if c.is_ascii() {
        return c.is_control() && !matches!(c, '\n' | '\t');
    }
    // Unicode's default-ignorable characters that are not in the Format category.
    let ignorable = matches!(
        c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
            | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}'
    );
    ignorable || c.is_control() || c.general_category() == GeneralCategory::Format
}

fn is_needed(text: &str, at: usize, c: char) -> bool {
    let before = text[..at].chars().next_back();
    let after = text[at + c.len_utf8()..].chars().next();
    let joins = |c: char| !c.is_ascii() && !c.is_whitespace() && !is_invisible(c);
    match c {
        '\u{200c}' | '\u{200d}' => {
            before.is_some_and(|c| joins(c) || c == '\u{fe0f}') && after.is_some_and(joins)
        }
        '\u{fe0e}' | '\u{fe0f}' => before.is_some_and(joins) || after == Some('\u{20e3}'),
        '\u{e0000}'..='\u{e007f}' => text[..at].char_indices().rev().take(6).any(|(start, c)| {
            let tags = &text[start + c.len_utf8()..];
            c == BLACK_FLAG && FLAG_TAGS.iter().any(|flag| tags.starts_with(flag))
        }),
        _ => false,
    }
}
