//! Whether the arguments of an example would be refused.

use super::mention::is_unspaced;
use super::vocabulary::PLACEHOLDERS;
use crate::dispatch::bind::check_given;
use crate::dispatch::typed;
use crate::entry::Entry;
use crate::entry::param::{Param, ParamKind};
use crate::value::error::Error;

/// `rest` follows the command's name. Arguments that are left out are no fault, as a reply may
/// name a command without showing them.
pub(super) fn fault(entry: &Entry, rest: &str, is_set_off: bool) -> Option<Error> {
    // With no handler, the arguments are the host's to read.
    entry.handler.as_ref()?;
    let words = rest.strip_prefix(' ')?.split_inclusive(' ');
    let words = words.take_while(|word| !is_placeholder(word.trim(), entry));
    let written: String = if is_set_off { words.collect() } else { in_prose(entry, words) };
    typed::read(entry, written.trim(), Vec::new()).and_then(|it| check_given(entry, it)).err()
}

/// Nothing shows where these end, so they count only from a number, and up to any free text.
fn in_prose<'t>(entry: &Entry, words: impl Iterator<Item = &'t str>) -> String {
    let is_number = |param: &Param| matches!(param.kind, ParamKind::Integer | ParamKind::Number);
    let mut written = String::new();
    for (word, param) in words.zip(entry.params()) {
        let value = word.split(is_unspaced).next().unwrap_or_default();
        let value = value.trim_end_matches(|c: char| !c.is_alphanumeric());
        let belongs = match written.is_empty() {
            true => is_number(param) && value.starts_with(|c: char| c.is_ascii_digit()),
            false => param.required && !param.choices.is_empty(),
        };
        if belongs {
            written.extend([value, " "]);
        }
        if !belongs || value != word.trim_end() {
            break;
        }
    }
    written
}

fn is_placeholder(word: &str, entry: &Entry) -> bool {
    let value = word.rsplit(':').next().unwrap_or_default();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_choice =
        |text: &str| entry.params().iter().flat_map(|it| &it.choices).any(|it| it.value == text);
    let is_named = |param: &Param| param.name.eq_ignore_ascii_case(value) || param.label() == value;
    (value.is_empty() && !word.is_empty())
        || (value.starts_with(['<', '[', '{', '(', '_', '*']) && !value.starts_with("<@"))
        || value.contains(['|', '…'])
        || value.contains("..")
        || value.split_once(['-', '–']).is_some_and(|(from, to)| is_number(from) && is_number(to))
        || value.split_once('/').is_some_and(|(first, _)| is_choice(first) || first == "true")
        || value.bytes().all(|byte| byte.is_ascii_uppercase() || b"_#".contains(&byte))
        || entry.params().iter().any(is_named)
        || PLACEHOLDERS.has(&value.to_lowercase())
}
