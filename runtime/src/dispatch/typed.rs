//! Gives the words of a typed command to its parameters.

use super::bind::{invalid, unknown};
use super::words::{self, Word, is_free_text};
use crate::base::attachment::Attachment;
use crate::base::error::Error;
use crate::base::text::quoted;
use crate::entry::Entry;
use crate::entry::call::Arguments;
use crate::entry::param::{Param, ParamKind};

/// The longest text that may follow a command's name.
const MAX_BYTES: usize = 64 << 10;

/// `files` fill the file parameters in order.
pub(crate) fn read(entry: &Entry, text: &str, files: Vec<Attachment>) -> Result<Arguments, Error> {
    if text.len() > MAX_BYTES {
        return Err(invalid(entry, "they are over 64 KiB; send less at a time"));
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

    let words = words::split(text, entry.params());
    for (slot, taken) in share_out(entry, &words).map_err(|fault| invalid(entry, &fault))? {
        arguments.slots[slot] = Some(join(text, &words, &taken).into());
    }
    Ok(arguments)
}

/// Which words each parameter takes.
fn share_out(entry: &Entry, words: &[Word]) -> Result<Vec<(usize, Vec<usize>)>, String> {
    let params = entry.params();
    let is_open = |slot: &usize| {
        params[*slot].kind != ParamKind::File && words.iter().all(|word| word.slot != Some(*slot))
    };
    let open: Vec<usize> = (0..params.len()).filter(is_open).collect();
    let required = |slots: &[usize]| slots.iter().filter(|slot| params[**slot].required).count();
    let rest = open.iter().rposition(|slot| is_free_text(&params[*slot]));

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
                    return Err(format!(
                        "`{}` is given twice; put quotes around text that only looks like it",
                        params[slot].name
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
        let later = &open[place + 1..];
        let takes_rest =
            rest == Some(place) && !(first.is_quoted() && loose.len() <= later.len() + 1);
        if !takes_rest && first.has_open_quote() {
            return Err(format!(
                "the quotation that starts at {} is never closed",
                quoted(first.value)
            ));
        }
        let is_plain = [ParamKind::Integer, ParamKind::Number, ParamKind::Boolean];
        if let Some(name) = misspelt_name(first).filter(|_| is_plain.contains(&params[*slot].kind))
        {
            return Err(unknown(entry, name));
        }
        let (taken, left) = loose.split_at(if takes_rest {
            loose.len().saturating_sub(required(later)).max(1)
        } else {
            choice_length(&params[*slot], loose.iter().map(|at| words[*at].value))
        });
        shares.push((*slot, taken.to_vec()));
        loose = left;
    }
    match loose.first().map(|extra| &words[*extra]) {
        None => Ok(shares),
        Some(extra) => Err(match misspelt_name(extra) {
            Some(name) => unknown(entry, name),
            None => format!("{} is one argument too many", quoted(extra.value)),
        }),
    }
}

/// How many of the words spell the parameter's longest fitting choice; 1 if none does.
fn choice_length<'a>(param: &Param, words: impl Iterator<Item = &'a str> + Clone) -> usize {
    let choices = param.choices.iter().filter_map(|(choice, _)| choice.as_str());
    let lengths = choices.filter_map(|choice| {
        let length = choice.split(' ').count();
        let typed = words.clone().take(length).map(str::to_lowercase);
        typed.eq(choice.split(' ').map(str::to_lowercase)).then_some(length)
    });
    lengths.max().unwrap_or(1)
}

/// The name in a `name:value` that names no parameter.
fn misspelt_name<'a>(word: &Word<'a>) -> Option<&'a str> {
    let (name, _) = word.value.split_once(':')?;
    name.starts_with(char::is_alphabetic).then_some(name)
}

/// One word gives its value. Several give the text as it was typed, quotes and line breaks included.
fn join(text: &str, words: &[Word], taken: &[usize]) -> String {
    if let [only] = taken {
        return words[*only].value.to_owned();
    }
    let runs = taken.chunk_by(|a, b| a + 1 == *b);
    runs.map(|run| &text[words[run[0]].span.start..words[run[run.len() - 1]].span.end])
        .collect::<Vec<_>>()
        .join(" ")
}
