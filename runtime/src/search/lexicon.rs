//! The indexed words, and which of them a typed word may mean.

use std::collections::HashMap;
use std::ops::Range;

use super::english;

/// A word's position in the sorted lexicon.
pub(super) type WordId = usize;

pub(super) struct Lexicon {
    words: Vec<Box<str>>,
    ids: HashMap<Box<str>, WordId>,
    /// The words that share a stem, and whether it is common in English.
    families: Vec<(Vec<WordId>, bool)>,
    family_of_word: Vec<usize>,
    family_of_stem: HashMap<Box<str>, usize>,
    /// For each length, the words that could be mistyped and the set of letters in each.
    spellings: Vec<Vec<(u32, WordId)>>,
}

impl Lexicon {
    /// `words` must be sorted and distinct.
    pub fn new(words: Vec<Box<str>>) -> Self {
        let mut families: Vec<(Vec<WordId>, bool)> = Vec::new();
        let mut family_of_word = Vec::with_capacity(words.len());
        let mut family_of_stem = HashMap::<Box<str>, usize>::new();
        let mut spellings: Vec<Vec<_>> = Vec::new();
        for (id, word) in words.iter().enumerate() {
            let family =
                *family_of_stem.entry(english::stem(word).into()).or_insert_with_key(|stem| {
                    families.push((Vec::new(), english::is_common(stem)));
                    families.len() - 1
                });
            families[family].0.push(id);
            family_of_word.push(family);
            if word.chars().all(char::is_alphabetic) {
                let length = word.chars().count();
                spellings.resize_with(spellings.len().max(length + 1), Vec::new);
                spellings[length].push((letters(word), id));
            }
        }
        let ids = words.iter().cloned().zip(0..).collect();
        Self { words, ids, families, family_of_word, family_of_stem, spellings }
    }

    pub fn id(&self, word: &str) -> Option<WordId> {
        self.ids.get(word).copied()
    }

    pub fn word(&self, id: WordId) -> &str {
        &self.words[id]
    }

    /// Every form of an indexed word, itself among them, and whether it is common in English.
    pub fn family(&self, id: WordId) -> (&[WordId], bool) {
        let (forms, is_common) = &self.families[self.family_of_word[id]];
        (forms, *is_common)
    }

    /// As [`family`](Self::family), for any word, at the cost of stemming it.
    pub fn forms(&self, word: &str) -> (&[WordId], bool) {
        let stem = english::stem(word);
        let family = self.family_of_stem.get(&*stem);
        (family.map_or(&[], |&family| &self.families[family].0), english::is_common(&stem))
    }

    pub fn starting_with(&self, prefix: &str) -> Range<WordId> {
        let start = self.words.partition_point(|word| &**word < prefix);
        let count = self.words[start..].iter().take_while(|word| word.starts_with(prefix)).count();
        start..start + count
    }

    /// The words that `typed` may be a slip for, each with the number of edits between them.
    pub fn corrections(&self, typed: &str) -> Vec<(WordId, usize)> {
        let length = typed.chars().count();
        let allowed = match length {
            0..=3 => return Vec::new(),
            4..=7 => 1,
            _ => 2,
        };
        let typed_letters = letters(typed);
        let similar = self.spellings.iter().skip(length - allowed).take(2 * allowed + 1).flatten();
        similar
            // An edit adds at most one letter and removes at most one: a cheap way to skip most words.
            .filter(|(letters, _)| {
                at_most(letters & !typed_letters, allowed)
                    && at_most(typed_letters & !letters, allowed)
            })
            .filter_map(|&(_, id)| Some((id, slips(typed, &self.words[id], allowed)?)))
            .collect()
    }
}

fn letters(word: &str) -> u32 {
    word.chars().fold(0, |set, c| set | 1 << (u32::from(c) % 32))
}

fn at_most(bits: u32, count: usize) -> bool {
    (0..count).fold(bits, |bits, _| bits & bits.wrapping_sub(1)) == 0
}

/// The edits from `typed` to `word`, if a slip of the fingers explains them better than chance.
fn slips(typed: &str, word: &str, allowed: usize) -> Option<usize> {
    let same_letters = letters(typed) == letters(word);
    // People seldom get the first letter wrong, and rhymes are many.
    let wrong_start = typed.chars().next() != word.chars().next() && !same_letters;
    let allowed = allowed - usize::from(wrong_start);
    // Among short words, a changed letter makes another word; a swap, a double or a gap does not.
    let (typed_length, length) = (typed.chars().count(), word.chars().count());
    if allowed == 0 || (length <= 4 && !same_letters) || (typed_length > length + 1 && length <= 6)
    {
        return None;
    }
    Some(strsim::osa_distance(typed, word)).filter(|edits| (1..=allowed).contains(edits))
}
