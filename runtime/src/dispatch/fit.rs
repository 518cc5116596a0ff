//! Whether a typed word has the form of a parameter's values. Bounds are left to binding, so that
//! a number out of range is an error and never the start of the text after it.

use super::words::{Word, choice_length};
use crate::entry::param::{Param, ParamKind};
use crate::schema::truth;
use crate::text::keyboard::{ascii_number, narrow};

pub(super) fn is_free_text(param: &Param) -> bool {
    param.kind == ParamKind::Text && param.choices.is_empty() && !param.is_parsed()
}

/// How many of the words are one value of this parameter; `None` if they do not start like one.
pub(super) fn length<'a>(
    param: &Param,
    words: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let first = words.clone().next()?;
    let marks = first.trim_start_matches('<').chars().map(narrow).take(2).collect::<String>();
    if let Some(length) = choice_length(param, words) {
        return Some(length);
    }
    let fits = match param.kind {
        ParamKind::Text => param.choices.is_empty() && param.parse_fault(first).is_none(),
        ParamKind::Integer | ParamKind::Number => {
            let number = ascii_number(first);
            number.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
        }
        ParamKind::Boolean => truth(first).is_some(),
        ParamKind::User => !marks.starts_with('#') && marks != "@&",
        ParamKind::Role => !marks.starts_with('#'),
        ParamKind::Channel => !marks.starts_with('@'),
        ParamKind::Json | ParamKind::File => true,
    };
    fits.then_some(1)
}

pub(super) fn fits(param: &Param, word: &Word) -> bool {
    !word.span.is_empty() && length(param, [word.value].into_iter()).is_some()
}

/// Whether a word that an optional parameter cannot take is plainly meant for this later one.
pub(super) fn is_meant_for(later: &Param, passed: &Param, word: &Word) -> bool {
    // A mention of the wrong sort, or a date that does not parse, is a mistake and not text.
    let is_mistake =
        is_mention(passed) || (passed.is_parsed() && word.value.starts_with(char::is_numeric));
    fits(later, word)
        && match is_mention(later) {
            true => word.has_mention_marks(),
            false => !(is_mistake && is_free_text(later)),
        }
}

pub(super) fn is_mention(param: &Param) -> bool {
    matches!(param.kind, ParamKind::User | ParamKind::Channel | ParamKind::Role)
}
