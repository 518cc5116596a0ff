//! Finds what has the form of a command in a text.

use super::vocabulary::UNITS;
use crate::text::markdown::{FENCE, code_spans, span_around};
use crate::text::order::Order;
use std::collections::BTreeSet;
use std::ops::Range;

/// How far from a mention the text is read, in bytes. It keeps the whole search linear.
const REACH: usize = 300;

/// Discord and Telegram take no longer name.
const MAX_NAME: usize = 32;

/// The languages of the code blocks in which commands are shown.
const PLAIN_BLOCKS: [&str; 7] = ["", "text", "txt", "plaintext", "discord", "md", "markdown"];

/// What sets an example off in prose, with what ends it.
const MARKS: [(&str, &str); 6] =
    [("**", "**"), ("*", "*"), ("\"", "\""), ("“", "”"), ("«", "»"), ("「", "」")];

pub(super) struct Mention<'t> {
    pub(super) start: usize,
    pub(super) prefix: &'t str,
    pub(super) name: &'t str,
    /// From the prefix to the end of the example, or of the line if nothing marks its end.
    text: &'t str,
    /// Whether code, bold type or quotes show where its arguments end.
    pub(super) is_set_off: bool,
    /// The line up to it, and the line after it and whatever sets it off.
    pub(super) before: &'t str,
    pub(super) after: &'t str,
}

impl<'t> Mention<'t> {
    pub(super) fn range(&self) -> Range<usize> {
        let named = self.prefix.len() + self.name.len();
        self.start..self.start + if self.is_set_off { self.text.len() } else { named }
    }

    /// The name, then the name with the next word, and so on; each with the text that follows.
    pub(super) fn starts(&self) -> impl Iterator<Item = (&'t str, &'t str)> {
        let text = self.text;
        let next = move |end: &usize| {
            let word = name_at(text[*end..].strip_prefix(' ')?);
            (!word.is_empty()).then(|| end + 1 + word.len())
        };
        let ends = std::iter::successors(Some(self.prefix.len() + self.name.len()), next);
        ends.map(|end| text.split_at(end))
    }
}

/// In the order of the text.
pub(super) fn mentions<'t>(text: &'t str, prefixes: &BTreeSet<&str>) -> Vec<Mention<'t>> {
    let code = code_spans(text);
    let places = prefixes.iter().flat_map(|prefix| text.match_indices(prefix));
    let mut found: Vec<_> =
        places.filter_map(|(at, prefix)| read(text, at, prefix, &code)).collect();
    found.order_by_key(|mention| mention.start);
    found
}

fn read<'t>(
    text: &'t str,
    start: usize,
    prefix: &'t str,
    code: &[Range<usize>],
) -> Option<Mention<'t>> {
    let before =
        text[text.ceil_char_boundary(start.saturating_sub(REACH))..start].rsplit('\n').next()?;
    let line = text[start..text.floor_char_boundary(start + REACH)].lines().next()?;
    let name = name_at(line.strip_prefix(prefix)?);
    let rest = &line[prefix.len() + name.len()..];
    if !is_name(name) || !may_start(before, prefix, name) || goes_on(rest) {
        return None;
    }
    let end = match span_around(code, start) {
        Some(span) if text[span.start..].starts_with(FENCE) => {
            let head = &text
                [span.start + FENCE.len()..text.floor_char_boundary(start.min(span.start + REACH))];
            let language = head.lines().next().unwrap_or_default().trim();
            if !PLAIN_BLOCKS.contains(&language)
                || !before.trim_matches([' ', '\t', '>', '-', '`']).is_empty()
            {
                return None;
            }
            // A list of commands has their descriptions beside them.
            let ends = [FENCE, "  ", "\t", " - ", " – ", " — ", " # ", " // ", " → "];
            Some(ends.iter().filter_map(|end| line.find(end)).min().unwrap_or(line.len()))
        }
        Some(span)
            if start - span.start > "`` ".len()
                || !text[span.start..start].trim_matches(['`', ' ']).is_empty() =>
        {
            return None;
        }
        Some(_) => line.find('`'),
        // A prefix that is a word is common in prose.
        None if prefix.ends_with(|c: char| c.is_alphanumeric() || c.is_whitespace()) => {
            return None;
        }
        None => {
            let mark = MARKS
                .iter()
                .find(|(opener, _)| before.trim_end_matches([' ', '\u{a0}']).ends_with(opener));
            let is_opener = |(opener, closer): &&(&str, &str)| {
                opener != closer || before.matches(opener).count() % 2 == 1
            };
            mark.filter(is_opener).and_then(|(_, closer)| line.find(closer))
        }
    };
    let end = end.filter(|end| *end >= prefix.len() + name.len());
    let (example, after) = end.map_or((line, rest), |end| line.split_at(end));
    let text = example.trim_end();
    Some(Mention { start, prefix, name, text, is_set_off: end.is_some(), before, after })
}

/// A name in Latin letters ends where a script that has no spaces goes on.
fn name_at(text: &str) -> &str {
    let is_latin = text.starts_with(|c: char| c.is_ascii());
    let belongs =
        |c: char| (c.is_alphanumeric() && !(is_latin && is_unspaced(c))) || "_-".contains(c);
    text[..text.find(|c| !belongs(c)).unwrap_or(text.len())].trim_end_matches(['_', '-'])
}

pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0e00}'..='\u{0eff}' | '\u{2e80}'..='\u{d7ff}' | '\u{ff00}'..='\u{ffef}')
}

/// Numbers, flags such as `/s` and `/O2`, and names of folders and types are not.
fn is_name(name: &str) -> bool {
    let letters = name.chars().filter(|c| c.is_alphabetic()).count();
    (letters > 1 || name.contains(|c: char| !c.is_ascii() && c.is_alphabetic()))
        && name.chars().count() <= MAX_NAME
        && name.starts_with(char::is_alphanumeric)
        && !name.contains(char::is_uppercase)
}

fn may_start(before: &str, prefix: &str, name: &str) -> bool {
    let mut earlier = before.chars().rev();
    match earlier.next() {
        None => true,
        // "$5 /month".
        Some(' ') => {
            prefix != "/" || !earlier.next().is_some_and(|c| c.is_ascii_digit()) || !UNITS.has(name)
        }
        // "`a`/`b`" and "*a*/b" are alternatives.
        Some('`' | '*' | '_' | '"' | '\'') => {
            earlier.find(|c| !"`*_".contains(*c)).is_none_or(|c| !c.is_ascii_alphanumeric())
        }
        Some(c) => {
            c.is_whitespace()
                || "(“„‘«|".contains(c)
                || (is_unspaced(c) && (name.is_ascii() || !c.is_alphabetic()))
        }
    }
}

/// Whether the name is only the start of a path, a file's name, a query or a call.
fn goes_on(rest: &str) -> bool {
    let mut characters = rest.chars();
    match characters.next() {
        Some('/' | '\\' | '=' | '(') => true,
        Some('.' | ':' | '?') => characters.next().is_some_and(|c| c.is_ascii_alphanumeric()),
        _ => false,
    }
}
