//! Splits what a person typed into words, quoted phrases and `name:value` pairs.

use crate::entry::param::{Param, ParamKind};
use std::ops::Range;

/// What may open a quotation, and what may close it. Phones and keyboards mix the forms freely.
const QUOTES: [(&str, &str); 4] =
    [("\"“”„＂", "\"“”＂"), ("'‘’‚", "'‘’"), ("«»", "»«"), ("「『", "」』")];

pub(super) struct Word<'a> {
    /// The parameter that it names, as in `name:value`.
    pub(super) slot: Option<usize>,
    /// Where the value stands, quotation marks included.
    pub(super) span: Range<usize>,
    pub(super) value: &'a str,
    /// Where the name starts, if a space follows its colon.
    label: Option<usize>,
}

impl Word<'_> {
    pub(super) fn is_quoted(&self) -> bool {
        self.value.len() < self.span.len()
    }

    pub(super) fn has_open_quote(&self) -> bool {
        !self.is_quoted() && self.value.starts_with(|c| QUOTES[0].0.contains(c))
    }
}

/// The runs of characters between white space.
pub(super) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    std::iter::successors(next_span(text, 0), |span| next_span(text, span.end))
}

fn next_span(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].find(|c: char| !c.is_whitespace())?;
    Some(start..text[start..].find(char::is_whitespace).map_or(text.len(), |length| start + length))
}

pub(super) fn split<'a>(text: &'a str, params: &[Param]) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    // Once a kind of quotation is found unclosed, no later one can close, so the search stays linear.
    let mut unclosed = [false; QUOTES.len()];
    let mut from = 0;
    while let Some(mut span) = next_span(text, from) {
        let named = name_at(&text[span.clone()], params);
        let label = named.filter(|(_, length)| *length == span.len()).map(|_| span.start);
        if let Some((_, length)) = named {
            span.start += length;
            // Discord writes `name: value` when a command is copied.
            let next = next_span(text, span.end)
                .filter(|next| name_at(&text[next.clone()], params).is_none());
            span = next.filter(|_| span.is_empty()).unwrap_or(span);
        }
        let quotation = quotation(text, &span, &mut unclosed);
        let (span, value) = quotation.unwrap_or_else(|| (span.clone(), &text[span]));
        from = span.end;
        words.push(Word { slot: named.map(|(slot, _)| slot), span, value, label });
    }
    keep_prose(text, params, &mut words);
    words
}

/// In `/play what comes next: no idea`, `next:` is part of a sentence. So once the text that takes
/// the rest of the line has begun, `name: value` with a space counts only at the end of the line,
/// and only for a later parameter.
fn keep_prose<'a>(text: &'a str, params: &[Param], words: &mut [Word<'a>]) {
    let Some(rest) = params.iter().rposition(is_free_text) else { return };
    let last_loose = words.iter().rposition(|word| word.slot.is_none());
    let earlier = params[..rest].iter().filter(|param| param.kind != ParamKind::File).count();
    let (mut filled, mut has_begun) = (0, false);
    for (at, word) in words.iter_mut().enumerate() {
        let at_end = last_loose < Some(at) && !word.span.is_empty();
        match (word.slot, word.label) {
            (Some(slot), Some(start)) if has_begun && !(at_end && slot > rest) => {
                let span = start..word.span.end;
                *word = Word { slot: None, value: &text[span.clone()], span, label: None };
            }
            (Some(slot), _) => {
                filled += usize::from(slot < rest);
                has_begun |= slot == rest && !word.is_quoted();
            }
            (None, _) => {
                filled += 1;
                has_begun |= filled > earlier && !word.is_quoted();
            }
        }
    }
}

pub(super) fn is_free_text(param: &Param) -> bool {
    param.kind == ParamKind::Text && param.choices.is_empty()
}

/// The parameter named at the start of a word, and the length of `name:`.
fn name_at(word: &str, params: &[Param]) -> Option<(usize, usize)> {
    let (name, value) = word.split_once([':', '：'])?;
    let name = name.to_lowercase();
    let slot = params
        .iter()
        .position(|param| param.kind != ParamKind::File && param.name.to_lowercase() == name)?;
    Some((slot, word.len() - value.len()))
}

/// A quotation ends at a closing mark that ends a word, so an apostrophe inside one is plain text.
fn quotation<'a>(
    text: &'a str,
    word: &Range<usize>,
    unclosed: &mut [bool],
) -> Option<(Range<usize>, &'a str)> {
    let opener = text[word.clone()].chars().next()?;
    let kind = QUOTES
        .iter()
        .position(|(openers, _)| openers.contains(opener))
        .filter(|kind| !unclosed[*kind])?;
    let inside = word.start + opener.len_utf8();
    let closers = text[inside..].match_indices(|c| QUOTES[kind].1.contains(c));
    let mut closers = closers.map(|(at, mark)| (inside + at, inside + at + mark.len()));
    let closer =
        closers.find(|(_, end)| text[*end..].chars().next().is_none_or(char::is_whitespace));
    unclosed[kind] = closer.is_none();
    closer.map(|(at, end)| (word.start..end, &text[inside..at]))
}
