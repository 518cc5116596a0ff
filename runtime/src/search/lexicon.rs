//! The indexed words, and their forms.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::typos::{Speller, WordId};
use super::{Vernacular, english};

/// The words that share a stem.
#[derive(Default)]
pub(super) struct Family {
    pub forms: Vec<WordId>,
    /// The other verbs for the same operation, as "remove" is for "delete".
    pub synonyms: Vec<WordId>,
    /// The stem is one of the commonest in English.
    pub is_common: bool,
}

pub(super) struct Lexicon {
    words: Vec<Box<str>>,
    /// Each word's [`opening`], which is quicker to search than the words.
    openings: Vec<u64>,
    ids: FxHashMap<Box<str>, WordId>,
    families: Vec<Family>,
    family_of_word: Vec<usize>,
    family_of_stem: FxHashMap<Box<str>, usize>,
    /// The words by their stems in the second language.
    local_families: FxHashMap<String, Vec<WordId>>,
    speller: Speller,
}

impl Lexicon {
    /// `words` must be sorted and distinct.
    pub(super) fn new(words: Vec<Box<str>>, vernacular: &Vernacular) -> Self {
        // The first family stays empty: it stands for every stem that is not known.
        let mut family_of_stem = FxHashMap::<Box<str>, usize>::default();
        let mut number = |stem: &str| {
            let next = family_of_stem.len() + 1;
            *family_of_stem.entry(stem.into()).or_insert(next)
        };
        let family_of_word = Vec::from_iter(words.iter().map(|word| number(&english::stem(word))));
        let common = Vec::from_iter(english::common_stems().map(&mut number));
        let operations: Vec<Vec<usize>> = english::operations()
            .map(|stems| stems.iter().map(|stem| number(stem)).collect())
            .collect();

        let mut families = Vec::from_iter((0..=family_of_stem.len()).map(|_| Family::default()));
        for (id, &family) in family_of_word.iter().enumerate() {
            families[family].forms.push(id);
        }
        for family in common {
            families[family].is_common = true;
        }
        for verbs in &operations {
            for &verb in verbs {
                let others = verbs.iter().filter(|&&other| other != verb);
                families[verb].synonyms =
                    others.flat_map(|&other| &families[other].forms).copied().collect();
            }
        }
        let mut local_families = FxHashMap::<_, Vec<_>>::default();
        for (id, stem) in
            words.iter().enumerate().filter_map(|(id, it)| Some((id, vernacular.stem(it)?)))
        {
            local_families.entry(stem).or_default().push(id);
        }
        Self {
            local_families,
            openings: words.iter().map(|word| opening(word, 0)).collect(),
            ids: words.iter().cloned().zip(0..).collect(),
            speller: Speller::new(&words),
            words,
            families,
            family_of_word,
            family_of_stem,
        }
    }

    pub(super) fn id(&self, word: &str) -> Option<WordId> {
        self.ids.get(word).copied()
    }

    pub(super) fn word(&self, id: WordId) -> &str {
        &self.words[id]
    }

    pub(super) fn family(&self, id: WordId) -> &Family {
        &self.families[self.family_of_word[id]]
    }

    /// The family of a word that need not be indexed, at the cost of stemming it.
    pub(super) fn family_by_stem(&self, word: &str) -> &Family {
        &self.families[self.family_of_stem.get(&*english::stem(word)).map_or(0, |&family| family)]
    }

    pub(super) fn local_forms(&self, stem: &str) -> &[WordId] {
        self.local_families.get(stem).map_or(&[], Vec::as_slice)
    }

    pub(super) fn starting_with(&self, prefix: &str) -> Range<WordId> {
        let (lowest, highest) = (opening(prefix, 0), opening(prefix, u8::MAX));
        let start = self.openings.partition_point(|&opening| opening < lowest);
        let count =
            self.openings[start..].iter().take_while(|&&opening| opening <= highest).count();
        let words = &self.words[start..start + count];
        if prefix.len() <= size_of::<u64>() {
            return start..start + count;
        }
        let before = words.partition_point(|word| &**word < prefix);
        let count = words[before..].partition_point(|word| word.starts_with(prefix));
        start + before..start + before + count
    }

    /// The words that `typed` may be a slip for, each with the number of edits between them.
    pub(super) fn corrections(&self, typed: &str) -> Vec<(WordId, usize)> {
        self.speller.corrections(typed, &self.words)
    }
}

/// The first eight bytes of `word`, padded, as a number that sorts as the word does.
fn opening(word: &str, padding: u8) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| {
        word.as_bytes().get(at).copied().unwrap_or(padding)
    }))
}
