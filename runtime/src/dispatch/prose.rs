//! Tells a named argument from text that only looks like one.

use super::fit::{fits, is_free_text, is_mention};
use super::words::Word;
use crate::entry::Entry;
use crate::entry::param::{Param, ParamKind};
use crate::text::keyboard::folded;
use crate::text::language::say;
use crate::text::quoted;

/// Of these parameters, the one that takes the rest of the line: the one marked so, or else the
/// last that takes any text, or else a parsed one that comes last.
pub(super) fn taker<'a>(
    params: impl DoubleEndedIterator<Item = &'a Param> + ExactSizeIterator + Clone,
) -> Option<usize> {
    (params.clone().position(|param| param.rest))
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
pub(super) fn keep<'a>(text: &'a str, entry: &Entry, words: &mut [Word<'a>]) -> Result<(), String> {
    let named = |words: &[Word]| words.iter().filter(|word| word.slot.is_some()).count();
    let before = named(words);
    unname(text, entry, words)?;
    // A name that seemed to follow the prose may now stand inside it.
    if (1..before).contains(&named(words)) { unname(text, entry, words) } else { Ok(()) }
}

fn unname<'a>(text: &'a str, entry: &Entry, words: &mut [Word<'a>]) -> Result<(), String> {
    let params = entry.params();
    let Some(prose) = taker(params.iter()) else { return Ok(()) };
    let line = Line::new(text, params, prose, words);
    let mut waiting: Vec<usize> =
        (0..prose).filter(|slot| params[*slot].kind != ParamKind::File).collect();
    let (mut begun, mut by_position) = (None, Vec::new());
    for word in words {
        let is_due = waiting.is_empty() && !line.names_its_texts;
        let stage = begun.unwrap_or(if is_due { Stage::Due } else { Stage::Before });
        if let Some(slot) = word.slot {
            let names = line.names(slot, word, stage, by_position.contains(&slot));
            if names.ok_or_else(|| unclear(entry, &text[word.start..word.span.end], slot))? {
                waiting.retain(|other| *other != slot);
                begun =
                    begun.or((slot == prose && !word.is_quoted()).then_some(Stage::BegunByName));
                continue;
            }
            *word = Word::plain(text, word.start..word.span.end);
        }
        if line.names_its_texts || stage == Stage::BegunByName {
            continue;
        }
        match waiting.iter().position(|slot| params[*slot].required || fits(&params[*slot], word)) {
            Some(at) => {
                let slot = waiting.drain(..=at).next_back();
                by_position.extend(slot.filter(|slot| is_plainly_for(&params[*slot], word)));
            }
            None if word.is_quoted() && begun.is_none() => by_position.push(prose),
            None => begun = begun.or(Some(Stage::Begun)),
        }
    }
    Ok(())
}

/// Any word could be someone's name, so only one with the marks of a mention counts.
fn is_plainly_for(param: &Param, word: &Word) -> bool {
    fits(param, word) && (!is_mention(param) || word.has_mention_marks())
}

struct Line<'a> {
    params: &'a [Param],
    prose: usize,
    /// Loose words can be for no other parameter than the prose's.
    has_one_text: bool,
    /// As in `question:Best pet? answer:a cat`, where loose words go on the text that was named.
    names_its_texts: bool,
    /// It has lines of the form `key: value` that name no parameter, as settings in YAML do.
    has_other_keys: bool,
    last_loose: Option<usize>,
}

impl<'a> Line<'a> {
    fn new(text: &str, params: &'a [Param], prose: usize, words: &[Word]) -> Self {
        let first = words.first();
        let has_lines = first.is_some_and(|first| text[first.start..].contains('\n'));
        let mut loose = words.iter().filter(|word| word.slot.is_none());
        let is_key = |word: &Word| {
            let starts_line = || {
                text[..word.start]
                    .trim_end_matches([' ', '\t'])
                    .chars()
                    .next_back()
                    .is_none_or(|c| c == '\n')
            };
            !word.is_quoted() && word.value.ends_with(':') && starts_line()
        };
        let starts_by_name = first
            .and_then(|word| word.slot)
            .is_some_and(|slot| slot != prose && is_free_text(&params[slot]));
        Self {
            params,
            prose,
            has_one_text: params[prose].rest
                || params.iter().filter(|it| is_free_text(it)).count() <= 1,
            names_its_texts: starts_by_name
                && !params[prose].rest
                && words.iter().any(|word| word.slot == Some(prose)),
            has_other_keys: has_lines && loose.clone().any(is_key),
            last_loose: loose.next_back().map(|word| word.start),
        }
    }

    /// Whether a word of the form `name:value` is an argument; `None` if it could be either.
    /// `is_filled` says that an earlier loose word was for the same parameter.
    fn names(&self, slot: usize, word: &Word, stage: Stage, is_filled: bool) -> Option<bool> {
        let param = &self.params[slot];
        let ends_line = self.last_loose < Some(word.start);
        let is_text = is_free_text(param);
        Some(match stage {
            Stage::Before => true,
            _ if word.is_spaced && self.has_other_keys && !is_text => false,
            // `/say "Stay hungry" text: Jobs`
            Stage::Due if is_filled && slot == self.prose && self.has_one_text => false,
            // `/tag use name:value pairs`
            Stage::Due if is_filled && is_text && !ends_line => return None,
            // `/play next: the movie`, `/play Next: On the road`
            Stage::Due if word.is_spaced && !is_text => {
                let is_english = param.kind == ParamKind::Boolean
                    && !matches!(&*folded(word.value), "true" | "false");
                fits(param, word) && (ends_line || !is_english)
            }
            Stage::Due => true,
            // `/play what comes next: yes`
            Stage::Begun if word.is_spaced => false,
            _ if word.is_spaced => {
                ends_line && slot != self.prose && !is_filled && fits(param, word)
            }
            // Another text runs on, so it need not end the line.
            Stage::BegunByName => ends_line || is_text,
            // In `/tag my tag text:hello`, the words so far are for the other text.
            _ if slot == self.prose => !self.has_one_text,
            // `/kick @ada insulted user:@bob`
            _ if is_filled && is_mention(param) => return (!ends_line).then_some(false),
            // `/note set timeout:5 in the file`
            _ => ends_line,
        })
    }
}

fn unclear(entry: &Entry, word: &str, slot: usize) -> String {
    say!(
        entry.language(),
        "it is unclear whether {word} gives `{name}` or is part of the text; put quotes around the text, or name it too",
        word = quoted(word),
        name = entry.params()[slot].label()
    )
}
