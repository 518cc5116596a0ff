//! What the search knows of a second language. The words come from that language's PO files.

use super::subject::Phrases;
use super::text::{self, spaced};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// The source text of a list that a translation gives, with commas between the items.
const STOP_WORDS: &str = "the, a, how, can, I, you, please";

#[derive(Default)]
pub(crate) struct Vernacular {
    algorithm: Option<Algorithm>,
    pub(super) stop_words: FxHashSet<String>,
    pub(super) phrases: Phrases,
}

impl Vernacular {
    /// `translate` gives each list in that language.
    pub(crate) fn new<'a>(language: &str, translate: impl Fn(&str) -> Option<&'a str>) -> Self {
        let list = |source: &str| -> Vec<String> {
            let items = translate(source).unwrap_or_default().split([',', '，', '、']);
            items.map(spaced).filter(|item| !item.is_empty()).collect()
        };
        Self {
            algorithm: algorithm(language),
            stop_words: list(STOP_WORDS).iter().map(|word| word.trim().to_owned()).collect(),
            phrases: Phrases::new(list),
        }
    }

    pub(super) fn is_stop_word(&self, word: &str) -> bool {
        self.stop_words.contains(word)
    }

    /// `None` if the language has no stemmer. The word has lost its accents, and the endings that
    /// a stemmer knows by theirs get them back.
    pub(super) fn stem(&self, word: &str) -> Option<String> {
        let algorithm = self.algorithm?;
        let word = match (algorithm, word.strip_suffix('и'), word.strip_suffix("cion")) {
            (Algorithm::Russian, Some(start), _) if start.ends_with(|c| "аеиоуыюя".contains(c)) =>
            {
                format!("{start}й")
            }
            (Algorithm::Russian, ..) => word.replace("аите", "айте").replace("уите", "уйте"),
            (Algorithm::Spanish, _, Some(start)) => format!("{start}ción"),
            _ => word.to_owned(),
        };
        Some(text::normalize(&Stemmer::create(algorithm).stem(&word)).into_owned())
    }
}

fn algorithm(language: &str) -> Option<Algorithm> {
    Some(match language {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nb" => Algorithm::Norwegian,
        "nl" => Algorithm::Dutch,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
