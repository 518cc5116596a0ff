//! Finds the indexed words that a mistyped one may be.

use rustc_hash::FxHashMap;

/// A word's position in the sorted lexicon.
pub(super) type WordId = usize;

/// A shorter word is one edit away from too many others.
pub(super) const MIN_CHARS: usize = 4;
/// From this length a word may hold two slips.
pub(super) const LONG_WORD_CHARS: usize = 8;

/// Words by their first letter, which people seldom get wrong, and their length.
pub(super) struct Speller(FxHashMap<(char, usize), Vec<(Letters, WordId)>>);

impl Speller {
    pub(super) fn new(words: &[Box<str>]) -> Self {
        let mut shelves = FxHashMap::<_, Vec<_>>::default();
        for (id, word) in words.iter().enumerate() {
            if let Some(first) =
                word.chars().next().filter(|_| word.chars().all(char::is_alphabetic))
            {
                shelves
                    .entry((first, word.chars().count()))
                    .or_default()
                    .push((Letters::of(word), id));
            }
        }
        Self(shelves)
    }

    pub(super) fn corrections(&self, typed: &str, words: &[Box<str>]) -> Vec<(WordId, usize)> {
        let typed_length = typed.chars().count();
        let mut chars = typed.chars();
        let (Some(first), Some(second), MIN_CHARS..) = (chars.next(), chars.next(), typed_length)
        else {
            return Vec::new();
        };
        let allowed = if typed_length < LONG_WORD_CHARS { 1 } else { 2 };
        let typed_letters = Letters::of(typed);
        let lengths = typed_length - allowed..=typed_length + allowed;
        let swapped_start = (second, typed_length);
        let mut found = Vec::new();
        for (start, length) in lengths.map(|length| (first, length)).chain([swapped_start]) {
            let allowed = if length < LONG_WORD_CHARS - 1 { 1 } else { allowed };
            // In a short word or at its start, a changed letter makes another word. A swapped or a
            // doubled one does not.
            let changes = if start != first || length <= MIN_CHARS { 0 } else { allowed };
            for &(letters, id) in self.0.get(&(start, length)).into_iter().flatten() {
                if letters.is_within(changes, typed_letters) {
                    found.extend(edits(typed, &words[id], allowed).map(|edits| (id, edits)));
                }
            }
        }
        found
    }
}

/// The set of letters in a word: a cheap way to rule out most words before counting edits.
#[derive(Clone, Copy)]
struct Letters(u32);

impl Letters {
    fn of(word: &str) -> Self {
        Self(word.chars().fold(0, |set, c| set | 1 << (u32::from(c) % 32)))
    }

    /// An edit adds at most one letter and removes at most one.
    fn is_within(self, edits: usize, other: Self) -> bool {
        [self.0 & !other.0, other.0 & !self.0]
            .iter()
            .all(|only| only.count_ones() as usize <= edits)
    }
}

fn edits(typed: &str, word: &str, allowed: usize) -> Option<usize> {
    // Two slips that both fall in the first three letters are more likely another word.
    let strays = typed.chars().take(3).filter(|&c| !word.chars().take(4).any(|other| other == c));
    if strays.count() > 1 {
        return None;
    }
    let same = typed.chars().zip(word.chars()).take_while(|(a, b)| a == b);
    let start: usize = same.map(|(c, _)| c.len_utf8()).sum();
    Some(strsim::osa_distance(&typed[start..], &word[start..]))
        .filter(|edits| (1..=allowed).contains(edits))
}
