//! Reads a query as terms: for each typed word, the indexed words that it may mean.

use crate::text::order::Order;
use std::borrow::Cow;

use super::index::{Index, Posting, Reach};
use super::lexicon::Family;
use super::text::{self, Run};
use super::typos::WordId;
use super::{Visible, english};

/// How sure we are that the typed word means the indexed one.
pub(super) const SAME: f32 = 1.0;
pub(super) const OTHER_FORM: f32 = 0.95;
pub(super) const PREFIX: f32 = 0.75;
pub(super) const SAME_ROOT: f32 = 0.5;
pub(super) const ONE_SLIP: f32 = 0.6;
pub(super) const TWO_SLIPS: f32 = 0.45;

/// What a word is worth, where an ordinary one is 1.
pub(super) const COMMON_WORD: f32 = 0.5;
pub(super) const STOP_WORD: f32 = 0.2;
pub(super) const SYMBOL: f32 = 0.5;
/// A number or one letter, and how much it tells against a document not to match it.
pub(super) const ARGUMENT: f32 = 0.4;
pub(super) const ARGUMENT_DEMAND: f32 = 0.1;
/// Each of the two words that were typed as one.
pub(super) const HALF: f32 = 0.5;
/// What each doubling of a word's count in the query adds.
pub(super) const REPEATED: f32 = 0.3;

/// What a piece of an unspaced run is worth, unless it is a pair with an ideograph or Hangul and no
/// hiragana: one character, a pair of letters, and a pair of hiragana.
pub(super) const ONE_IDEOGRAPH: f32 = 0.25;
pub(super) const TWO_LETTERS: f32 = 0.4;
pub(super) const TWO_HIRAGANA: f32 = 0.15;
/// The share of its worth by which a missing piece tells against a document.
pub(super) const GRAM_DEMAND: f32 = 0.15;

/// The fewest letters that are taken for the start of a word.
pub(super) const MIN_PREFIX_CHARS: usize = 3;
/// The fewest leading letters that two words must share to have the same root.
pub(super) const MIN_ROOT_CHARS: usize = 5;

/// One thing that the query asks for.
#[derive(Default)]
pub(super) struct Term<'a> {
    pub meanings: Vec<Meaning>,
    /// Words that do not make a match, but decide between those that others make.
    pub synonyms: &'a [WordId],
    /// What a match is worth, where an ordinary word is 1.
    pub worth: f32,
    /// How much it tells against a document not to match, where an ordinary word is 1.
    pub demand: f32,
}

impl Term<'_> {
    /// Even the commonest verb is the point of a query when it is a command's whole name.
    pub(super) fn worth_as_label(&self) -> f32 {
        self.worth.max((self.demand / COMMON_WORD).min(1.0))
    }
}

pub(super) struct Meaning {
    pub word: WordId,
    pub confidence: f32,
    /// It matches only in fields of at least this reach.
    pub reach: Reach,
}

/// The index as one caller sees it.
#[derive(Clone, Copy)]
pub(super) struct VisibleIndex<'a> {
    pub index: &'a Index,
    pub visible: &'a Visible,
}

impl<'a> VisibleIndex<'a> {
    /// Reads normalized text. With `unfinished`, the last word may be the start of any word.
    pub(super) fn terms(self, query: &str, unfinished: bool) -> Vec<Term<'a>> {
        let mut terms = Vec::with_capacity(8);
        let mut words: Vec<Cow<str>> = Vec::with_capacity(8);
        let mut grams = Vec::new();
        for run in text::runs(query) {
            match run {
                Run::Word(word) => {
                    let (whole, parts) = (text::fold(word), text::parts(word));
                    if parts.is_empty() || self.knows(&self.forms(&whole).0) {
                        words.push(whole);
                    } else {
                        words.extend(parts.into_iter().map(text::fold));
                    }
                }
                Run::Unspaced(run) => {
                    grams.extend(text::grams(run).map(|gram| (gram, gram == run)))
                }
                Run::Symbol(symbol) => {
                    terms.push(Term {
                        meanings: self.exactly(symbol, Reach::Loose),
                        worth: SYMBOL,
                        demand: 0.0,
                        ..Term::default()
                    });
                }
            }
        }
        self.add_words(&words, unfinished, &mut terms);
        grams.order();
        grams.dedup();
        terms.extend(grams.into_iter().map(|(gram, alone)| self.gram(gram, alone)));
        terms
    }

    fn add_words(self, words: &[Cow<str>], unfinished: bool, terms: &mut Vec<Term<'a>>) {
        let mut joined = String::with_capacity(32);
        let mut compound = None;
        for (at, word) in words.iter().enumerate() {
            // "slow mode" means `slowmode`: each half then matches the compound.
            let with_previous = compound;
            compound = words.get(at + 1).and_then(|next| {
                joined.clear();
                joined.extend([&**word, next]);
                self.index.lexicon.id(&joined)
            });
            if words[..at].contains(word) {
                continue;
            }
            let mut term = self.word(word, unfinished && at + 1 == words.len());
            let count = words[at..].iter().filter(|&other| other == word).count();
            term.worth *= 1.0 + REPEATED * count.ilog2() as f32;
            let compounds = with_previous.into_iter().chain(compound);
            term.meanings.extend(compounds.map(|word| Meaning {
                word,
                confidence: OTHER_FORM,
                reach: Reach::Loose,
            }));
            if term.demand > 0.0
                && !self.knows(&term.meanings)
                && let Some(halves) = self.halves(word)
            {
                terms.extend(halves);
            } else {
                terms.push(term);
            }
        }
    }

    fn word(self, word: &str, unfinished: bool) -> Term<'a> {
        if !unfinished && (english::is_stop_word(word) || self.index.vernacular.is_stop_word(word))
        {
            return Term {
                meanings: self.exactly(word, Reach::Label),
                worth: STOP_WORD,
                demand: 0.0,
                ..Term::default()
            };
        }
        let (mut meanings, family) = self.forms(word);
        let length = word.chars().count();
        if !unfinished && (length == 1 || word.starts_with(char::is_numeric)) {
            // Most likely an argument, as in "skip 3".
            return Term { meanings, worth: ARGUMENT, demand: ARGUMENT_DEMAND, ..Term::default() };
        }
        let known = self.knows(&meanings);
        self.add_prefixes(word, unfinished, &mut meanings);
        if !known {
            self.add_corrections(word, &mut meanings);
        }
        let worth = if family.is_common { COMMON_WORD } else { 1.0 };
        Term { meanings, synonyms: &family.synonyms, worth, demand: worth }
    }

    /// Half the pairs of an unspaced run straddle two words, so a miss says little.
    fn gram(self, gram: &str, alone: bool) -> Term<'a> {
        let worth =
            match (gram.chars().count(), gram.chars().filter(|&c| text::is_hiragana(c)).count()) {
                _ if alone => 1.0,
                (1, _) => ONE_IDEOGRAPH,
                (_, 0) if gram.chars().any(|c| text::is_ideograph(c) || c >= '\u{ac00}') => 1.0,
                (_, 0 | 1) => TWO_LETTERS,
                _ => TWO_HIRAGANA,
            };
        let meanings = self.exactly(&text::fold(gram), Reach::WholeWords);
        let demand = if alone { 1.0 } else { worth * GRAM_DEMAND };
        Term { meanings, worth, demand, ..Term::default() }
    }

    /// "websearch" as two known words.
    fn halves(self, word: &str) -> Option<[Term<'a>; 2]> {
        word.char_indices().skip(3).find_map(|(at, _)| {
            let (first, second) = word.split_at(at);
            self.index.lexicon.id(first)?;
            let halves = [first, second].map(|half| Term {
                meanings: self.exactly(half, Reach::Label),
                worth: HALF,
                demand: 1.0,
                ..Term::default()
            });
            (second.len() >= 3 && halves.iter().all(|half| self.knows(&half.meanings)))
                .then_some(halves)
        })
    }

    fn exactly(self, word: &str, reach: Reach) -> Vec<Meaning> {
        Vec::from_iter(self.index.lexicon.id(word).map(|word| Meaning {
            word,
            confidence: SAME,
            reach,
        }))
    }

    /// The indexed forms of `word`, and their family.
    fn forms(self, word: &str) -> (Vec<Meaning>, &'a Family) {
        let lexicon = &self.index.lexicon;
        let same = lexicon.id(word);
        let family = same.map_or_else(|| lexicon.family_by_stem(word), |id| lexicon.family(id));
        let meaning = |&word| Meaning {
            word,
            confidence: if Some(word) == same { SAME } else { OTHER_FORM },
            reach: Reach::WholeWords,
        };
        let local = self.index.vernacular.stem(word).map_or(&[][..], |it| lexicon.local_forms(&it));
        let local = local.iter().filter(|form| !family.forms.contains(form));
        (family.forms.iter().chain(local).map(meaning).collect(), family)
    }

    /// Adds the words that `word` starts, and those that part from it only in their endings.
    fn add_prefixes(self, word: &str, unfinished: bool, meanings: &mut Vec<Meaning>) {
        let length = word.chars().count();
        if length < MIN_PREFIX_CHARS && !unfinished {
            return;
        }
        // A letter or two start a word in almost any description.
        let reach = if length < MIN_PREFIX_CHARS { Reach::Label } else { Reach::Loose };
        let forms = meanings.len();
        for id in self.index.lexicon.starting_with(text::head(word, MIN_ROOT_CHARS)) {
            let other = self.index.lexicon.word(id);
            let shared = word.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
            let other_length = other.chars().count();
            let confidence = if shared == length {
                PREFIX * (0.5 + 0.5 * length as f32 / other_length as f32)
            } else if shared + 2 >= length.min(other_length)
                && shared * 2 >= length.max(other_length)
            {
                SAME_ROOT
            } else {
                continue;
            };
            if meanings[..forms].iter().all(|form| form.word != id) {
                meanings.push(Meaning { word: id, confidence, reach });
            }
        }
    }

    /// Adds the nearest words that the caller can see, and their forms.
    fn add_corrections(self, word: &str, meanings: &mut Vec<Meaning>) {
        let mut corrections = self.index.lexicon.corrections(word);
        corrections.retain(|&(id, _)| self.sees(id, Reach::Loose));
        let Some(fewest) = corrections.iter().map(|&(_, edits)| edits).min() else {
            return;
        };
        let confidence = if fewest == 1 { ONE_SLIP } else { TWO_SLIPS };
        for (id, _) in corrections.into_iter().filter(|&(_, edits)| edits == fewest) {
            meanings.extend(self.index.lexicon.family(id).forms.iter().map(|&word| Meaning {
                word,
                confidence: confidence * if word == id { SAME } else { OTHER_FORM },
                reach: Reach::Loose,
            }));
        }
        meanings.order_by(|a, b| a.word.cmp(&b.word).then(b.confidence.total_cmp(&a.confidence)));
        meanings.dedup_by_key(|meaning| meaning.word);
    }

    fn knows(self, meanings: &[Meaning]) -> bool {
        meanings.iter().any(|meaning| self.sees(meaning.word, meaning.reach))
    }

    fn sees(self, word: WordId, reach: Reach) -> bool {
        let postings = &self.index.postings[word];
        let any_member = |group: &Posting| {
            self.index.members[group.owner].iter().any(|&member| self.visible.documents[member])
        };
        postings
            .documents
            .iter()
            .any(|posting| posting.reach >= reach && self.visible.documents[posting.owner])
            || postings.groups.iter().any(|posting| posting.reach >= reach && any_member(posting))
    }
}
