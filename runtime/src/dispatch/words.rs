//! Splits what a person typed into words, quoted phrases and `name:value` pairs.

use crate::entry::param::{Param, ParamKind};
use crate::text::keyboard::{folded, narrow};
use crate::text::markdown::{code_spans, span_around};
use std::ops::Range;

/// What may open a quotation, and what may close it. Phones and keyboards mix the forms freely.
const QUOTES: [(&str, &str); 4] =
    [("\"“”„＂", "\"“”＂"), ("'‘’‚", "'‘’"), ("«»", "»«"), ("「『", "」』")];

/// English words that start with an apostrophe.
const ELISIONS: [&str; 9] = ["sup", "tis", "twas", "twere", "twill", "em", "til", "bout", "n"];

#[derive(Clone)]
pub(super) struct Word<'a> {
    /// The parameter that it names, as in `name:value`.
    pub(super) slot: Option<usize>,
    /// Where it starts, with that name.
    pub(super) start: usize,
    /// Whether a space follows the name's colon.
    pub(super) is_spaced: bool,
    /// Where the value stands, quotation marks included.
    pub(super) span: Range<usize>,
    pub(super) value: &'a str,
}

impl<'a> Word<'a> {
    pub(super) fn plain(text: &'a str, span: Range<usize>) -> Self {
        Self { slot: None, start: span.start, is_spaced: false, value: &text[span.clone()], span }
    }

    pub(super) fn is_quoted(&self) -> bool {
        self.value.len() < self.span.len()
    }

    /// Whether its two marks belong together. In `"a","b"` the first is closed before the end.
    pub(super) fn is_one_quotation(&self, text: &str) -> bool {
        let kind = QUOTES
            .iter()
            .find(|(openers, _)| text[self.span.clone()].starts_with(|c| openers.contains(c)));
        let Some((openers, closers)) = kind.filter(|_| self.is_quoted()) else { return false };
        let mut marks = self.value.match_indices(|c| openers.contains(c) || closers.contains(c));
        let opens = marks.find_map(|(at, mark)| {
            let (before, after) = (&self.value[..at], &self.value[at + mark.len()..]);
            let is_apostrophe = QUOTES[1].1.contains(mark)
                && before.ends_with(char::is_alphanumeric)
                && after.starts_with(char::is_alphanumeric);
            (!is_apostrophe)
                .then(|| !closers.contains(mark) || before.ends_with(char::is_whitespace))
        });
        opens.unwrap_or(true)
    }

    pub(super) fn has_mention_marks(&self) -> bool {
        self.value.starts_with(|c| "<@#".contains(narrow(c)))
    }

    pub(super) fn has_open_quote(&self) -> bool {
        !self.is_quoted() && self.value.starts_with(|c| QUOTES[0].0.contains(c))
    }
}

/// The runs of characters between white space.
pub(super) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    std::iter::successors(next_span(text, 0), |span| next_span(text, span.end))
}

fn next_span(text: &str, from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].find(|c: char| !c.is_whitespace())?;
    Some(start..word_end(text, start))
}

fn word_end(text: &str, from: usize) -> usize {
    text[from..].find(char::is_whitespace).map_or(text.len(), |length| from + length)
}

/// Code is one word with all its spaces, and nothing in code or in brackets names a parameter.
pub(super) fn split<'a>(text: &'a str, params: &[Param]) -> Vec<Word<'a>> {
    let code = code_spans(text);
    let brackets = bracketed(text, &code);
    let name_at = |span: &Range<usize>| {
        named(&text[span.clone()], params).filter(|_| span_around(&brackets, span.start).is_none())
    };
    let mut words = Vec::new();
    // Once a kind of quotation is found unclosed, no later one can close, so the search stays linear.
    let mut unclosed = [false; QUOTES.len()];
    let mut from = 0;
    while let Some(mut span) = next_span(text, from) {
        let (start, name) = (span.start, name_at(&span));
        span.start += name.map_or(0, |(_, length)| length);
        let is_spaced = span.is_empty();
        if is_spaced {
            // Discord writes `name: value` when a command is copied.
            span = next_span(text, span.end).filter(|next| name_at(next).is_none()).unwrap_or(span);
        }
        let (span, value) = quotation(text, &span, &mut unclosed).unwrap_or_else(|| {
            // A named choice may have several words.
            let after = spans(if span.is_empty() { "" } else { &text[span.start..] });
            let length = name.and_then(|(slot, _)| {
                choice_length(&params[slot], after.clone().map(|it| &text[span.start..][it]))
            });
            let last = length.and_then(|length| after.take(length).last());
            span.end = last.map_or(span.end, |last| span.start + last.end);
            while let Some(code) = span_around(&code, span.end) {
                span.end = word_end(text, code.end);
            }
            (span.clone(), &text[span])
        });
        from = span.end;
        words.push(Word { slot: name.map(|(slot, _)| slot), start, is_spaced, span, value });
    }
    words
}

/// The outermost pairs of brackets outside code, in order.
fn bracketed(text: &str, code: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut pairs, mut open): (Vec<Range<usize>>, Vec<(usize, u8)>) = Default::default();
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' | b')' | b']' | b'}' if span_around(code, at).is_some() => {}
            b'(' => open.push((at, b')')),
            b'[' => open.push((at, b']')),
            b'{' => open.push((at, b'}')),
            _ => {
                if let Some((start, _)) = open.pop_if(|(_, closer)| *closer == byte) {
                    pairs.truncate(pairs.partition_point(|inner| inner.start < start));
                    pairs.push(start..at + 1);
                }
            }
        }
    }
    pairs
}

/// The parameter named at the start of a word, and the length of `name:`.
fn named(word: &str, params: &[Param]) -> Option<(usize, usize)> {
    let (name, value) = word.split_once([':', '：'])?;
    // `text::wrap` is a path in code, and `file://` starts a link.
    if value.starts_with("//")
        || value
            .strip_prefix(':')
            .is_some_and(|path| !path.ends_with(':') && path.starts_with(char::is_alphabetic))
    {
        return None;
    }
    let name = folded(name);
    let is_named =
        |param: &Param| param.label.iter().chain([&param.name]).any(|it| folded(it) == name);
    let slot = params.iter().position(|param| param.kind != ParamKind::File && is_named(param))?;
    Some((slot, word.len() - value.len()))
}

/// A quotation ends at a closing mark that ends a word, so an apostrophe inside one is plain text.
fn quotation<'a>(
    text: &'a str,
    word: &Range<usize>,
    unclosed: &mut [bool],
) -> Option<(Range<usize>, &'a str)> {
    let opener = text[word.clone()].chars().next()?;
    let inside = word.start + opener.len_utf8();
    let kind = QUOTES.iter().position(|(openers, _)| openers.contains(opener))?;
    if unclosed[kind] || (kind == 1 && is_elided(&text[inside..word.end])) {
        return None;
    }
    let closers = text[inside..].match_indices(|c| QUOTES[kind].1.contains(c));
    let mut closers = closers.map(|(at, mark)| (inside + at, inside + at + mark.len()));
    let closer =
        closers.find(|(_, end)| text[*end..].chars().next().is_none_or(char::is_whitespace));
    unclosed[kind] = closer.is_none();
    closer.map(|(at, end)| (word.start..end, &text[inside..at]))
}

/// Whether an apostrophe before this word stands for letters, as in 'tis and '90s.
fn is_elided(word: &str) -> bool {
    let word = word.trim_end_matches([',', '!', '?', '.']);
    matches!(word.as_bytes(), [b'0'..=b'9', b'0', b's'])
        || ELISIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words that spell the parameter's longest fitting choice.
pub(super) fn choice_length<'a>(
    param: &Param,
    words: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let choices = param
        .choices
        .iter()
        .flat_map(|choice| choice.value.as_str().into_iter().chain(choice.labels()));
    let lengths = choices.flat_map(|choice| [(choice, 1), (choice, choice.split(' ').count())]);
    let fitting = lengths.filter(|(choice, length)| {
        folded(&words.clone().take(*length).collect::<Vec<_>>().join(" ")) == folded(choice)
    });
    fitting.map(|(_, length)| length.min(words.clone().take(length).count())).max()
}
