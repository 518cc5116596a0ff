//! Gives the words of a typed command to its parameters.

use super::bind::{check, unknown};
use super::fit::{self, is_free_text, is_meant_for};
use super::prose;
use super::words::{self, Word};
use crate::entry::Entry;
use crate::entry::call::Arguments;
use crate::entry::param::{Param, ParamKind};
use crate::text::language::say;
use crate::text::{quoted, suggestion};
use crate::value::attachment::Attachment;
use crate::value::error::Error;

/// The longest text that may follow a command's name.
const MAX_BYTES: usize = 64 << 10;

/// `files` fill the file parameters in order.
pub(crate) fn read(entry: &Entry, text: &str, files: Vec<Attachment>) -> Result<Arguments, Error> {
    if text.len() > MAX_BYTES {
        let fault = say!(entry.language(), "they are over 64 KiB; send less at a time");
        return Err(entry.bad_arguments(&fault));
    }
    let mut arguments = Arguments { files, ..Arguments::empty(&entry.signature) };
    let file_slots = arguments
        .slots
        .iter_mut()
        .zip(entry.params())
        .filter(|(_, param)| param.kind == ParamKind::File);
    file_slots
        .zip(0..arguments.files.len())
        .for_each(|((slot, _), file)| *slot = Some(file.into()));
    arguments.files.truncate(arguments.slots.iter().flatten().count());

    let mut words = words::split(text, entry.params());
    let shares = prose::keep(text, entry, &mut words).and_then(|()| share_out(entry, text, &words));
    let prose = prose::taker(entry.params().iter());
    for (slot, taken) in shares.map_err(|fault| entry.bad_arguments(&fault))? {
        let value = match taken[..] {
            [only] if Some(slot) != prose || words[only].is_one_quotation(text) => {
                words[only].value.to_owned()
            }
            _ => as_typed(text, &words, &taken),
        };
        arguments.slots[slot] = Some(value.into());
    }
    Ok(arguments)
}

/// Which words each parameter takes.
fn share_out(
    entry: &Entry,
    text: &str,
    words: &[Word],
) -> Result<Vec<(usize, Vec<usize>)>, String> {
    let (params, language) = (entry.params(), entry.language());
    let is_open = |slot: &usize| {
        params[*slot].kind != ParamKind::File && words.iter().all(|word| word.slot != Some(*slot))
    };
    let open: Vec<usize> = (0..params.len()).filter(is_open).collect();
    let required = |slots: &[usize]| slots.iter().filter(|slot| params[**slot].required).count();
    let rest = prose::taker(open.iter().map(|slot| &params[*slot]));

    let mut shares: Vec<(usize, Vec<usize>)> = Vec::new();
    let mut loose = Vec::new();
    let mut spare =
        words.iter().filter(|word| word.slot.is_none()).count().saturating_sub(required(&open));
    // With no other text left to start, `reason:far too loud` runs on to the next name.
    let mut runs_on = false;
    for (at, word) in words.iter().enumerate() {
        match (word.slot, shares.last_mut()) {
            (Some(slot), _) => {
                if shares.iter().any(|(taken, _)| *taken == slot) {
                    return Err(say!(
                        language,
                        "`{name}` is given twice; put quotes around text that only looks like it",
                        name = params[slot].label()
                    ));
                }
                let others_served = rest.is_none() || !loose.is_empty();
                runs_on = others_served && is_free_text(&params[slot]) && !word.is_quoted();
                shares.push((slot, vec![at]));
            }
            (None, Some((_, taken))) if runs_on && spare > 0 => {
                spare -= 1;
                taken.push(at);
            }
            (None, _) => loose.push(at),
        }
    }

    let mut loose = &loose[..];
    for (place, slot) in open.iter().enumerate() {
        let Some(first) = loose.first().map(|first| &words[*first]) else { break };
        let (param, later) = (&params[*slot], &open[place + 1..]);
        let values = loose.iter().map(|at| words[*at].value);
        let length = fit::length(param, values.clone());
        let misspelt = misspelt_name(first).filter(|_| length.is_none());
        let is_slip = misspelt
            .is_some_and(|name| suggestion(name, params.iter().map(Param::label)).is_some());
        let mut takers = later.iter().map(|later| &params[*later]);
        let taker = takers.find(|later| is_meant_for(later, param, first));
        match taker.filter(|_| length.is_none() && !param.required && !is_slip) {
            // The word may be a slip, and the default is then not what the person wants.
            Some(taker) if param.default.is_some() => {
                let shape = &entry.signature.shapes()[*slot];
                check(entry, param, shape, &mut first.value.into()).map_err(|fault| {
                    say!(
                        language,
                        "{fault}; to keep its default, name what follows, as in `{name}:…`",
                        fault,
                        name = taker.label()
                    )
                })?;
            }
            Some(_) => continue,
            None => {}
        }
        let is_quoted_off = first.is_one_quotation(text)
            && have_places(values.skip(1), later.iter().map(|slot| &params[*slot]));
        let takes_rest = rest == Some(place) && !is_quoted_off;
        if !takes_rest && first.has_open_quote() {
            return Err(say!(
                language,
                "the quotation that starts at {word} is never closed",
                word = quoted(first.value)
            ));
        }
        if let Some(name) = misspelt.filter(|_| is_slip || param.kind != ParamKind::Text) {
            return Err(unknown(entry, name));
        }
        let (taken, left) = loose.split_at(match takes_rest {
            true => loose.len().saturating_sub(required(later)).max(1),
            false => length.unwrap_or(1),
        });
        shares.push((*slot, taken.to_vec()));
        loose = left;
    }
    match loose.first().map(|extra| &words[*extra]) {
        None => Ok(shares),
        Some(extra) => Err(match misspelt_name(extra) {
            Some(name) => unknown(entry, name),
            None => say!(language, "{word} is one argument too many", word = quoted(extra.value)),
        }),
    }
}

/// Whether the words after a quotation are values of the later parameters, and so not more prose.
fn have_places<'a>(
    mut values: impl Iterator<Item = &'a str> + Clone,
    later: impl Iterator<Item = &'a Param>,
) -> bool {
    for param in later {
        if let Some(length) = fit::length(param, values.clone()) {
            values.nth(length - 1);
        }
    }
    values.next().is_none()
}

/// The name in a `name:value` that names no parameter.
fn misspelt_name<'a>(word: &Word<'a>) -> Option<&'a str> {
    let (name, _) = word.value.split_once(':')?;
    name.starts_with(char::is_alphabetic).then_some(name)
}

/// The words as they were typed, quotes and line breaks included.
fn as_typed(text: &str, words: &[Word], taken: &[usize]) -> String {
    let runs = taken.chunk_by(|a, b| a + 1 == *b);
    runs.map(|run| &text[words[run[0]].span.start..words[run[run.len() - 1]].span.end])
        .collect::<Vec<_>>()
        .join(" ")
}
