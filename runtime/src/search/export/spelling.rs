//! How characters are classed and folded, found by putting each one to the search's own code.

use crate::search::text;
use serde::Serialize;
use std::collections::HashSet;
use std::sync::LazyLock;

/// No rule of `text` concerns a later character.
const LAST: char = '\u{40000}';

#[derive(Serialize)]
pub(super) struct Spelling {
    #[serde(flatten)]
    classes: &'static Classes,
    /// Each item is a lower-case letter, and then what it is folded to. Spaces part them.
    folds: String,
}

/// The first and last code points of each range.
#[derive(Serialize)]
struct Classes {
    optional: Vec<[u32; 2]>,
    unspaced: Vec<[u32; 2]>,
    ideograph: Vec<[u32; 2]>,
    hiragana: Vec<[u32; 2]>,
}

static CLASSES: LazyLock<Classes> = LazyLock::new(|| Classes {
    optional: ranges(text::is_optional),
    unspaced: ranges(text::is_unspaced),
    ideograph: ranges(text::is_ideograph),
    hiragana: ranges(text::is_hiragana),
});

static FOLDS: LazyLock<Vec<(char, String)>> = LazyLock::new(|| {
    let letters = ('\u{80}'..='\u{ffff}').filter(|c| c.to_lowercase().eq([*c]));
    let folds = letters.map(|c| (c, text::fold(c.encode_utf8(&mut [0; 4])).into_owned()));
    folds.filter(|(c, folded)| folded.chars().ne([*c])).collect()
});

impl Spelling {
    /// There are thousands of folds, and only those that lead to a `known` word can matter.
    pub(super) fn new<'a>(known: impl Iterator<Item = &'a str>) -> Self {
        let known: HashSet<char> = known.flat_map(str::chars).collect();
        let matters = |folded: &str| folded.chars().all(|c| c.is_ascii() || known.contains(&c));
        let folds = FOLDS.iter().filter(|(_, folded)| matters(folded));
        let folds: Vec<String> = folds.map(|(c, folded)| format!("{c}{folded}")).collect();
        Self { classes: &CLASSES, folds: folds.join(" ") }
    }
}

fn ranges(is_member: fn(char) -> bool) -> Vec<[u32; 2]> {
    let mut ranges: Vec<[u32; 2]> = Vec::new();
    for point in ('\0'..=LAST).filter(|c| is_member(*c)).map(u32::from) {
        match ranges.last_mut() {
            Some([_, last]) if *last + 1 == point => *last = point,
            _ => ranges.push([point; 2]),
        }
    }
    ranges
}
