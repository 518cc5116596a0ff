//! Tells a named argument from text that only looks like one.

use super::fit::{fits, is_free_text};
use super::words::Word;
use crate::entry::param::{Param, ParamKind};
use crate::text::quoted;

/// Of these parameters, the one that takes the rest of the line: the one marked so, or else the
/// last that takes any text, or else a parsed one that comes last.
pub(super) fn taker<'a>(
    params: impl DoubleEndedIterator<Item = &'a Param> + ExactSizeIterator + Clone,
) -> Option<usize> {
    params
        .clone()
        .position(|param| param.rest)
        .or_else(|| params.clone().rposition(is_free_text))
        .or_else(|| params.clone().next_back()?.is_parsed().then(|| params.len() - 1))
}

/// How far a line has got with its prose.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Parameters before it are still being filled.
    Before,
    /// The next loose word starts it.
    Due,
    Begun,
    BegunByName,
}

/// Takes the name off each word that is part of the prose.
pub(super) fn keep<'a>(
    text: &'a str,
    params: &[Param],
    words: &mut [Word<'a>],
) -> Result<(), String> {
    let Some(prose) = taker(params.iter()) else { return Ok(()) };
    let line = Line {
        params,
        prose,
        first_line_end: words
            .first()
            .and_then(|first| Some(first.start + text[first.start..].find('\n')?)),
        last_loose: words.iter().rfind(|word| word.slot.is_none()).map(|word| word.start),
    };
    let mut waiting: Vec<usize> =
        (0..prose).filter(|slot| params[*slot].kind != ParamKind::File).collect();
    let (mut begun, mut by_position) = (None, Vec::new());
    for word in words {
        let stage = begun.unwrap_or(if waiting.is_empty() { Stage::Due } else { Stage::Before });
        if let Some(slot) = word.slot {
            if line
                .names(slot, word, stage, by_position.contains(&slot))
                .ok_or_else(|| unclear(text, word, &params[slot]))?
            {
                waiting.retain(|other| *other != slot);
                begun =
                    begun.or((slot == prose && !word.is_quoted()).then_some(Stage::BegunByName));
                continue;
            }
            *word = Word::plain(text, word.start..word.span.end);
        }
        match waiting.iter().position(|slot| params[*slot].required || fits(&params[*slot], word)) {
            Some(filled) => by_position.extend(waiting.drain(..=filled).next_back()),
            None => begun = begun.or((!word.is_quoted()).then_some(Stage::Begun)),
        }
    }
    Ok(())
}

struct Line<'a> {
    params: &'a [Param],
    prose: usize,
    first_line_end: Option<usize>,
    last_loose: Option<usize>,
}

impl Line<'_> {
    /// Whether a word of the form `name:value` is an argument; `None` if it could be either.
    fn names(&self, slot: usize, word: &Word, stage: Stage, is_filled: bool) -> Option<bool> {
        let (param, is_marked) = (&self.params[slot], self.params[self.prose].rest);
        let ends_line = self.last_loose < Some(word.start);
        Some(match stage {
            Stage::Before => true,
            // `/tag use name:value pairs`
            Stage::Due if is_filled && is_free_text(param) && !ends_line => return None,
            // `/play next: the movie`
            Stage::Due => !word.is_spaced || is_free_text(param) || fits(param, word),
            // `/play what comes next: no idea`
            _ if word.is_spaced => ends_line && slot > self.prose && fits(param, word),
            Stage::BegunByName => true,
            // In `/tag my tag text:hello`, the words so far are for the other text.
            _ if slot == self.prose => {
                !is_marked && self.params.iter().filter(|it| is_free_text(it)).count() > 1
            }
            _ if ends_line => true,
            // `/tag help use name:value pairs`
            _ => {
                let in_first_line = self.first_line_end.is_none_or(|end| word.start < end);
                in_first_line && !is_marked && !is_free_text(param) && fits(param, word)
            }
        })
    }
}

fn unclear(text: &str, word: &Word, param: &Param) -> String {
    format!(
        "it is unclear whether {} gives `{}` or is part of the text; put quotes around the text, or \
         name it too",
        quoted(&text[word.start..word.span.end]),
        param.name
    )
}
