//! Characters that a reader takes for others, or does not see.

use crate::text::listed;
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

const MAX_NAMED: usize = 5;

/// `text` as someone would type it who had only seen it. Lines stay as they are.
pub(super) fn plain_form(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let plain = |c: char| match c {
        '‘' | '’' | '‚' | '‛' | '′' | 'ʼ' | '´' => Some('\''),
        '“' | '”' | '„' | '‟' | '″' => Some('"'),
        '‐'..='―' | '−' => Some('-'),
        _ if c.general_category() == GeneralCategory::Format => None,
        _ => Some(c),
    };
    text.chars().filter_map(plain).nfkc().collect()
}

/// A sentence, after a space, for each of two named texts that has odd characters of its own.
pub(super) fn differences(one: (&str, &str), other: (&str, &str)) -> String {
    let sentence = |(subject, text): (&str, &str), (_, other): (&str, &str)| {
        let own = &unusual(text) - &unusual(other);
        let names: Vec<String> = own.into_iter().filter_map(name).take(MAX_NAMED).collect();
        match names.is_empty() {
            true => String::new(),
            false => format!(" {subject} has {}.", listed(&names, "and")),
        }
    };
    sentence(one, other) + &sentence(other, one)
}

fn unusual(text: &str) -> BTreeSet<char> {
    text.chars().filter(|c| !c.is_ascii()).collect()
}

/// `None` for a character that looks like itself.
fn name(c: char) -> Option<String> {
    let plain = plain_form(&c.to_string());
    let what = match (c, c.general_category(), &*plain) {
        ('\u{a0}', ..) => "a no-break space".to_owned(),
        ('\u{202f}', ..) => "a narrow no-break space".to_owned(),
        (_, GeneralCategory::NonspacingMark, _) => "a combining mark".to_owned(),
        (.., "") => "an invisible character".to_owned(),
        (.., " ") => "a space of another width".to_owned(),
        (.., "'" | "\"") => format!("the curly quote {c}"),
        _ if plain.chars().eq([c]) => return None,
        _ => format!("{c}, not {plain}"),
    };
    Some(format!("U+{:04X} ({what})", u32::from(c)))
}
