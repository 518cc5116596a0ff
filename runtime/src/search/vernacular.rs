//! What the search knows of a second language. The words come from that language's PO files.

use super::MAX_QUERY_CHARS;
use super::subject::Subject;
use super::text::{self, Run};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// The source texts of the lists that a translation gives, with commas between the items.
const STOP_WORDS: &str = "the, a, how, can, I, you, please";
const PERCEIVING: &str = "see, hear, read, open";
const ASKED: [(Subject, &str); 3] = [
    (Subject::Overview, "what can you do, list of commands"),
    (Subject::History, "how many messages, how far back, chat history"),
    (Subject::FileSize, "file size, how large a file"),
];
const SEEN: [(Subject, &str); 5] = [
    (Subject::VoiceMessages, "voice message, audio file"),
    (Subject::Sort("video/"), "video"),
    (Subject::Sort("image/"), "image, picture, photo, screenshot"),
    (Subject::Sort("application/pdf"), "PDF"),
    (Subject::Files, "attachment, file"),
];

#[derive(Default)]
pub(crate) struct Vernacular {
    algorithm: Option<Algorithm>,
    stop_words: FxHashSet<String>,
    perceiving: Vec<String>,
    asked: [Vec<String>; ASKED.len()],
    seen: [Vec<String>; SEEN.len()],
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
            perceiving: list(PERCEIVING),
            asked: ASKED.map(|(_, source)| list(source)),
            seen: SEEN.map(|(_, source)| list(source)),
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

    /// What a question in this language asks of the bot itself, if anything.
    pub(super) fn subject(&self, question: &str) -> Option<Subject> {
        if self.perceiving.is_empty() {
            return None;
        }
        let question = spaced(text::head(question, MAX_QUERY_CHARS));
        let longest = |phrases: &[String]| {
            phrases.iter().filter(|phrase| question.contains(*phrase)).map(String::len).max()
        };
        let asked = ASKED.iter().zip(&self.asked).find(|((subject, _), phrases)| {
            // "What can you do with music?" is about music.
            let least = if *subject == Subject::Overview { question.len() * 3 / 5 } else { 0 };
            longest(phrases).is_some_and(|length| length >= least)
        });
        let seen = || {
            longest(&self.perceiving)?;
            SEEN.iter().zip(&self.seen).find(|(_, phrases)| longest(phrases).is_some())
        };
        asked.or_else(seen).map(|((subject, _), _)| *subject)
    }
}

/// Folded, with a space before each word that is written with one, so that a phrase is found at
/// the start of a word and with any ending.
fn spaced(text: &str) -> String {
    let word = |run| match run {
        Run::Word(word) => format!(" {}", text::fold(word)),
        Run::Unspaced(run) => text::fold(run).into_owned(),
        Run::Symbol(_) => String::new(),
    };
    text::runs(&text::normalize(text)).map(word).collect()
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
