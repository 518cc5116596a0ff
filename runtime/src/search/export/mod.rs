//! The search's own words, weights and rules as data, for the web page's script.
//!
//! `render/web/script/data.js` describes the same shapes for the script.

mod questions;
mod spelling;
mod words;

use super::{Index, MAX_QUERY_CHARS, english, query, rank, tally, text, typos};
use questions::Questions;
use serde::Serialize;
use spelling::Spelling;
use std::collections::BTreeMap;
use words::{Owners, PackedWords, Weights};

pub(crate) use questions::subjects;

/// Each constant by its own name.
macro_rules! by_name {
    ($($module:ident::{$($name:ident),* $(,)?}),* $(,)?) => {
        BTreeMap::from([$($((stringify!($name), $module::$name as _)),*),*])
    };
}

use by_name;

/// All that it takes to search some of a catalog's documents, in each of its languages.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Export {
    pub(crate) constants: BTreeMap<&'static str, f32>,
    english: BTreeMap<&'static str, &'static str>,
    operations: &'static [&'static str],
    spelling: Spelling,
    questions: Questions,
    /// Each group's documents.
    members: Vec<Vec<usize>>,
    weights: Weights,
    /// The words that every language has alike, as most of the source's are.
    words: PackedWords,
    languages: Vec<Language>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Language {
    words: PackedWords,
    /// For each document, its names and then its aliases, each with tabs between them.
    names: Vec<[String; 2]>,
    stop_words: Vec<String>,
    /// Each is a stem in this language, then the other words that have it. `None` with no stemmer.
    stems: Option<Vec<String>>,
    /// For each list of [`Questions`] that is translated, its phrases with commas between them.
    phrases: Vec<String>,
}

impl Export {
    /// `indexes` have the same documents. Those that are `shown` are numbered in that order, and
    /// nothing at all is told of the others.
    pub(crate) fn new(indexes: &[&Index], shown: &[usize]) -> Self {
        let owners = Owners::new(indexes.first().map_or(&[], |it| &it.members), shown);
        let mut weights = Weights::default();
        let all: Vec<_> = indexes.iter().map(|it| owners.words(it, &mut weights)).collect();
        let mut common = all.first().cloned().unwrap_or_default();
        common.retain(|word, postings| all.iter().all(|it| it.get(word) == Some(postings)));
        let languages = indexes.iter().zip(&all).map(|(index, words)| {
            let mut stop_words = Vec::from_iter(index.vernacular.stop_words.iter().cloned());
            stop_words.sort_unstable();
            Language {
                words: PackedWords::new(
                    words.iter().filter(|(word, _)| !common.contains_key(*word)),
                ),
                names: owners.names(index),
                stop_words,
                stems: stems(index, words.keys().copied()),
                phrases: questions::phrases(index),
            }
        });
        let languages: Vec<Language> = languages.collect();
        let lists = languages.iter().flat_map(|it| it.phrases.iter().chain(&it.stop_words));
        let known = all.iter().flat_map(|words| words.keys().copied());
        Self {
            constants: constants(),
            english: by_name![english::{STOP_WORDS, COMMON_WORDS, IRREGULAR, MEDIA}],
            operations: english::OPERATIONS,
            spelling: Spelling::new(known.chain(lists.map(String::as_str))),
            questions: Questions::new(),
            members: owners.members,
            weights,
            words: PackedWords::new(common.iter()),
            languages,
        }
    }
}

fn constants() -> BTreeMap<&'static str, f32> {
    let mut all = by_name![
        query::{
            SAME, OTHER_FORM, PREFIX, SAME_ROOT, ONE_SLIP, TWO_SLIPS, COMMON_WORD, STOP_WORD,
            SYMBOL, ARGUMENT, ARGUMENT_DEMAND, HALF, REPEATED, ONE_IDEOGRAPH, TWO_LETTERS,
            TWO_HIRAGANA, GRAM_DEMAND, MIN_PREFIX_CHARS, MIN_ROOT_CHARS,
        },
        rank::{COVERAGE, SYNONYM, EVIDENCE_PER_MISS, AMPLE_EVIDENCE, BRIEF_QUERY, CONTENDER, TAIL},
        tally::{SATURATION, SURE},
        text::{MAX_WORD_CHARS},
        typos::{MIN_CHARS, LONG_WORD_CHARS},
    ];
    all.insert("MAX_QUERY_CHARS", MAX_QUERY_CHARS as f32);
    all
}

fn stems<'a>(index: &Index, words: impl Iterator<Item = &'a str>) -> Option<Vec<String>> {
    let mut families = BTreeMap::new();
    for word in words {
        let stem = index.vernacular.stem(word)?;
        if stem != word {
            let family = families.entry(stem.clone()).or_insert(stem);
            family.extend([" ", word]);
        }
    }
    Some(families.into_values().collect())
}
