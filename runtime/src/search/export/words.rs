//! The indexed words of the documents that are shown, and where each stands.

use crate::search::Index;
use crate::search::index::Posting;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, HashMap};

/// The numbers of the shown documents, and after them those of their groups.
pub(super) struct Owners {
    documents: HashMap<usize, usize>,
    groups: HashMap<usize, usize>,
    pub(super) members: Vec<Vec<usize>>,
}

/// For each word, its postings. Each is a place among the [`Weights`], times the number of owners,
/// plus its owner.
pub(super) type PostingsByWord<'a> = BTreeMap<&'a str, Vec<usize>>;

impl Owners {
    pub(super) fn new(all_members: &[Vec<usize>], shown: &[usize]) -> Self {
        let documents: HashMap<usize, usize> = shown.iter().copied().zip(0..).collect();
        let renumbered = |members: &Vec<usize>| -> Vec<usize> {
            members.iter().filter_map(|member| documents.get(member).copied()).collect()
        };
        let mut groups = Vec::from_iter(all_members.iter().map(renumbered).zip(0..));
        groups.retain(|(members, _)| !members.is_empty());
        // The index has them in the order of their first members, which may be hidden.
        groups.sort_unstable();
        let (members, groups): (_, Vec<usize>) = groups.into_iter().unzip();
        Self { groups: groups.into_iter().zip(shown.len()..).collect(), documents, members }
    }

    pub(super) fn words<'a>(&self, index: &'a Index, weights: &mut Weights) -> PostingsByWord<'a> {
        let owners = self.documents.len() + self.groups.len();
        let words = index.postings.iter().enumerate().filter_map(|(id, postings)| {
            let own = postings.documents.iter().map(|it| (self.documents.get(&it.owner), it));
            let shared = postings.groups.iter().map(|it| (self.groups.get(&it.owner), it));
            let mut shown: Vec<_> =
                own.chain(shared).filter_map(|(owner, it)| Some((*owner?, it))).collect();
            shown.sort_unstable_by_key(|(owner, _)| *owner);
            let postings: Vec<_> =
                shown.into_iter().map(|(owner, it)| weights.place(it) * owners + owner).collect();
            (!postings.is_empty()).then(|| (index.lexicon.word(id), postings))
        });
        words.collect()
    }

    pub(super) fn names(&self, index: &Index) -> Vec<[String; 2]> {
        let mut all = vec![[const { Vec::new() }; 2]; self.documents.len()];
        for (document, name, is_alias) in index.names.written() {
            if let Some(names) = self.documents.get(&document).and_then(|at| all.get_mut(*at)) {
                names[usize::from(is_alias)].push(name);
            }
        }
        all.into_iter().map(|names| names.map(|it| it.join("\t"))).collect()
    }
}

/// Each distinct weight and evidence of a posting, in thousandths, and its reach, doubled and plus
/// one for a whole label. They are written in the order of their places, with commas between them.
#[derive(Default)]
pub(super) struct Weights(BTreeMap<[usize; 3], usize>);

impl Weights {
    fn place(&mut self, posting: &Posting) -> usize {
        let Posting { weight, evidence, reach, is_whole_label, .. } = *posting;
        let [weight, evidence] = [weight, evidence].map(|it| (it * 1000.0).round().max(1.0) as _);
        let next = self.0.len();
        *self
            .0
            .entry([weight, evidence, reach as usize * 2 + usize::from(is_whole_label)])
            .or_insert(next)
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = Vec::from_iter(&self.0);
        all.sort_unstable_by_key(|(_, place)| **place);
        let all: Vec<String> = all.into_iter().map(|(numbers, _)| packed(numbers)).collect();
        serializer.serialize_str(&all.join(","))
    }
}

/// Items such as `louder quieter:1z 4`, with commas between them: words, then the postings that
/// each of them has. They are most of the data, and as plain JSON they would take twice the room.
#[derive(Serialize)]
pub(super) struct PackedWords(String);

impl PackedWords {
    pub(super) fn new<'a>(words: impl Iterator<Item = (&'a &'a str, &'a Vec<usize>)>) -> Self {
        let mut alike = BTreeMap::<_, Vec<&str>>::new();
        for (word, postings) in words {
            alike.entry(postings).or_default().push(word);
        }
        let items = alike
            .into_iter()
            .map(|(postings, words)| format!("{}:{}", words.join(" "), packed(postings)));
        Self(items.collect::<Vec<_>>().join(","))
    }
}

/// In base 36, with spaces between them.
fn packed(numbers: &[usize]) -> String {
    let written = |number: &usize| {
        let rests = std::iter::successors(Some(*number), |it| Some(it / 36).filter(|it| *it > 0));
        let digits = Vec::from_iter(rests.filter_map(|it| char::from_digit((it % 36) as u32, 36)));
        digits.into_iter().rev().collect::<String>()
    };
    numbers.iter().map(written).collect::<Vec<_>>().join(" ")
}
