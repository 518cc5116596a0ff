//! Adds up what each term of a query says about each document.

use super::index::{Posting, Reach};
use super::names::Closeness;
use super::query::{Term, VisibleIndex};

/// BM25's `k1`: how soon more occurrences of a word stop adding to the score.
pub(super) const SATURATION: f32 = 1.2;

/// The confidence from which a match is as good as the word itself.
pub(super) const SURE: f32 = 0.8;

/// One document that matches something.
#[derive(Default)]
pub(super) struct Row {
    pub document: usize,
    pub score: f32,
    /// The demand of the terms that it matches.
    pub met: f32,
    /// How telling those matches are, where a unique word in a summary is 1.
    pub evidence: f32,
    /// How nearly the whole query is its name.
    pub name: Option<Closeness>,
    /// Its name has another verb for the operation that the query names.
    pub has_synonym: bool,
    /// It matches by more than the notes of its group, or the text of a topic.
    pub is_beyond_notes: bool,
    current: Match,
}

/// How one term matches one document.
#[derive(Default)]
struct Match {
    weight: f32,
    confidence: f32,
    evidence: f32,
    is_whole_label: bool,
}

pub(super) struct Tally<'a> {
    pub rows: Vec<Row>,
    reader: VisibleIndex<'a>,
    /// For each document, one more than its place in `rows`, or 0.
    places: Vec<u32>,
    /// The places of the rows that match the current term.
    matched: Vec<usize>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(reader: VisibleIndex<'a>) -> Self {
        Self {
            rows: Vec::with_capacity(16),
            reader,
            places: vec![0; reader.visible.documents.len()],
            matched: Vec::with_capacity(16),
        }
    }

    /// The row of a visible document, made on first use.
    pub(super) fn row(&mut self, document: usize) -> Option<&mut Row> {
        self.place(document).map(|place| &mut self.rows[place])
    }

    fn place(&mut self, document: usize) -> Option<usize> {
        if self.places[document] == 0 && self.reader.visible.documents[document] {
            self.rows.push(Row { document, ..Row::default() });
            self.places[document] = self.rows.len() as u32;
        }
        (self.places[document] as usize).checked_sub(1)
    }

    pub(super) fn add(&mut self, term: &Term) {
        let index = self.reader.index;
        for meaning in &term.meanings {
            let postings = index.postings[meaning.word].documents.iter();
            for posting in postings.filter(|posting| posting.reach >= meaning.reach) {
                self.note(posting.owner, posting, meaning.confidence);
            }
        }
        let documents = self.sure_matches();
        // A group's text is one use of the word, however many members share it.
        let mut groups = 0;
        for meaning in &term.meanings {
            let postings = index.postings[meaning.word].groups.iter();
            for posting in postings.filter(|posting| posting.reach >= meaning.reach) {
                let mut seen = false;
                for &member in &index.members[posting.owner] {
                    seen |= self.note(member, posting, meaning.confidence);
                }
                groups += usize::from(seen);
            }
        }
        if !self.matched.is_empty() {
            self.settle(term, documents, groups);
        }
    }

    /// Marks the rows that hold a synonym of the term in a name or a keyword. It makes no new row.
    pub(super) fn add_synonyms(&mut self, term: &Term) {
        let postings =
            term.synonyms.iter().flat_map(|&word| &self.reader.index.postings[word].documents);
        for posting in postings.filter(|posting| posting.reach == Reach::Label) {
            if let Some(place) = self.places[posting.owner].checked_sub(1) {
                self.rows[place as usize].has_synonym = true;
            }
        }
    }

    /// Scores the current term, which this many documents and groups use.
    fn settle(&mut self, term: &Term, documents: usize, groups: usize) {
        let rarity = self.rarity(documents + groups);
        // A word that many groups use is the setting of the bot, and not the subject of a query.
        let relative_rarity =
            self.rarity(documents + groups.saturating_mul(groups)) / self.rarity(1);
        for place in self.matched.drain(..) {
            let row = &mut self.rows[place];
            let found = std::mem::take(&mut row.current);
            let weight = found.weight / found.confidence;
            let strength = weight * (SATURATION + 1.0) / (weight + SATURATION);
            let worth = found.confidence
                * if found.is_whole_label { term.worth_as_label() } else { term.worth };
            row.score += worth * rarity * strength;
            row.met += term.demand;
            row.evidence += worth * (relative_rarity * found.evidence).sqrt();
        }
    }

    /// How many documents match the current term about as surely as any does. The longer words
    /// that it only starts must not make it look common.
    fn sure_matches(&self) -> usize {
        let confidences = self.matched.iter().map(|&place| self.rows[place].current.confidence);
        let surest = confidences.clone().fold(0.0, f32::max);
        confidences.filter(|&confidence| confidence >= surest * SURE).count()
    }

    /// Records a match if the document is visible, and tells whether it is.
    fn note(&mut self, document: usize, posting: &Posting, confidence: f32) -> bool {
        let Some(place) = self.place(document) else {
            return false;
        };
        self.rows[place].is_beyond_notes |= posting.reach > Reach::WholeWords;
        let found = &mut self.rows[place].current;
        if found.confidence == 0.0 {
            self.matched.push(place);
        }
        found.weight += posting.weight * confidence;
        found.confidence = found.confidence.max(confidence);
        found.evidence = found.evidence.max(posting.evidence);
        found.is_whole_label |= posting.is_whole_label && confidence > SURE;
        true
    }

    /// BM25's inverse document frequency.
    fn rarity(&self, uses: usize) -> f32 {
        let all = self.reader.visible.count;
        ((all as f32 + 1.0) / (uses.min(all) as f32 + 0.5)).ln()
    }
}
