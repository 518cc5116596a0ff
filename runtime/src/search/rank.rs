//! Scores documents for a query's terms, and decides whether any of them fits.

use super::index::{Index, Posting};
use super::query::{Reader, Term};
use super::{Hit, MAX_QUERY_CHARS, text};

/// BM25's `k1`: how soon more occurrences of a word stop adding to the score.
const SATURATION: f32 = 1.2;

/// What matching the whole query adds, as a share of the score.
const COVERAGE: f32 = 1.0;

/// The evidence that a document needs for each word of the query that it lacks, and at most.
const EVIDENCE_PER_MISS: f32 = 0.85;
const AMPLE_EVIDENCE: f32 = 0.9;
/// Past this many words a query is a message: most of it is context, and need not match.
const BRIEF_QUERY: f32 = 3.0;
/// Something fits if a document that scores this share of the best does.
const CONTENDER: f32 = 0.7;

/// A hit that scores less than this share of the best is noise.
const TAIL: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Search,
    Complete,
    Related,
}

impl Index {
    /// The documents that answer `query`, best first; none if nothing fits.
    pub(crate) fn search(&self, query: &str, visible: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        self.rank(query, visible, Purpose::Search)
    }

    /// As [`search`](Self::search), for text that is still being typed. Names that start with it
    /// come first, so empty text lists every document.
    pub(crate) fn complete(&self, partial: &str, visible: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        self.rank(partial, visible, Purpose::Complete)
    }

    /// Every document that shares anything with `message`, best first.
    pub(crate) fn related(&self, message: &str, visible: &dyn Fn(usize) -> bool) -> Vec<Hit> {
        self.rank(message, visible, Purpose::Related)
    }

    fn rank(&self, query: &str, visible: &dyn Fn(usize) -> bool, purpose: Purpose) -> Vec<Hit> {
        let query = text::head(query.trim_start(), MAX_QUERY_CHARS);
        let visible: Vec<bool> = (0..self.len).map(visible).collect();
        let reader = Reader { index: self, visible: &visible };
        let terms = reader.terms(query, purpose == Purpose::Complete);
        let mut tally = Tally::new(reader);
        for term in &terms {
            tally.add(term);
        }

        let mut named = self.names.find(query, purpose == Purpose::Complete);
        named.retain(|&(document, _)| visible[document]);
        let demand: f32 = terms.iter().map(|term| term.demand).sum();
        for row in tally.rows.iter_mut().filter(|row| row.score > 0.0) {
            row.score *= 1.0 + COVERAGE * (row.met / demand.max(1.0)).powi(2);
        }
        let best = tally.rows.iter().fold(0.0, |best, row| row.score.max(best));
        let floor = match purpose {
            Purpose::Related => 0.0,
            _ if tally.rows.iter().any(|row| row.score >= best * CONTENDER && row.fits(demand)) => {
                best * TAIL
            }
            _ if named.is_empty() => return Vec::new(),
            _ => f32::INFINITY,
        };

        let mut scores: Vec<f32> =
            tally.rows.iter().map(|row| if row.score >= floor { row.score } else { 0.0 }).collect();
        for (document, closeness) in named {
            let score = tally.rows[document].score + (best + 1.0) * f32::from(closeness as u8);
            scores[document] = scores[document].max(score);
        }
        let hits = scores.into_iter().enumerate().map(|(document, score)| Hit { document, score });
        let mut hits: Vec<Hit> = hits.filter(|hit| hit.score > 0.0).collect();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits
    }
}

/// What the terms so far say about one document.
#[derive(Clone, Copy, Default)]
struct Row {
    score: f32,
    /// The demand of the terms that it matches.
    met: f32,
    /// How telling those matches are, where a unique word in a summary is 1.
    evidence: f32,
}

impl Row {
    /// The more of the query a document leaves unexplained, the more telling the rest must be.
    fn fits(&self, demand: f32) -> bool {
        let unmet = demand - self.met;
        let needed =
            (unmet * EVIDENCE_PER_MISS).min(AMPLE_EVIDENCE) * (BRIEF_QUERY / demand).min(1.0);
        self.score > 0.0 && self.evidence >= needed
    }
}

/// How one term matches one document.
#[derive(Clone, Copy, Default)]
struct Match {
    weight: f32,
    confidence: f32,
    evidence: f32,
    named: bool,
}

struct Tally<'a> {
    reader: Reader<'a>,
    visible_count: usize,
    rows: Vec<Row>,
    /// The current term's matches, and the documents that have one.
    matches: Vec<Match>,
    matched: Vec<usize>,
}

impl<'a> Tally<'a> {
    fn new(reader: Reader<'a>) -> Self {
        Self {
            reader,
            visible_count: reader.visible.iter().filter(|&&visible| visible).count(),
            rows: vec![Row::default(); reader.visible.len()],
            matches: vec![Match::default(); reader.visible.len()],
            matched: Vec::new(),
        }
    }

    fn add(&mut self, term: &Term) {
        let index = self.reader.index;
        for meaning in &term.meanings {
            let postings = index.postings[meaning.word].documents.iter();
            for posting in postings.filter(|posting| posting.reach >= meaning.reach) {
                self.note(posting.owner, posting, meaning.confidence);
            }
        }
        // A group's text is one use of the word, however many members share it.
        let documents = self.uses();
        let mut groups = 0;
        for meaning in &term.meanings {
            let postings = index.postings[meaning.word].groups.iter();
            for posting in postings.filter(|posting| posting.reach >= meaning.reach) {
                let members = index.members[posting.owner].iter();
                let seen = members.fold(false, |seen, &member| {
                    self.note(member, posting, meaning.confidence) | seen
                });
                groups += usize::from(seen);
            }
        }
        if self.matched.is_empty() {
            return;
        }

        let rarity = self.rarity(documents + groups);
        // A word that many groups use is the setting of the bot, and not the subject of a query.
        let relative_rarity = self.rarity(documents + groups * groups) / self.rarity(1);
        for document in self.matched.drain(..) {
            let found = std::mem::take(&mut self.matches[document]);
            let weight = found.weight / found.confidence;
            let strength = found.confidence * weight * (SATURATION + 1.0) / (weight + SATURATION);
            let row = &mut self.rows[document];
            // Even the commonest verb is the point of the query when it is a command's whole name.
            let worth =
                if found.named { term.worth.max((2.0 * term.demand).min(1.0)) } else { term.worth };
            row.score += worth * rarity * strength;
            row.met += term.demand;
            row.evidence += worth * found.confidence * (relative_rarity * found.evidence).sqrt();
        }
    }

    /// The documents that match the current term about as surely as any does. Those that it only
    /// starts must not make a word look common.
    fn uses(&self) -> usize {
        let confidences = self.matched.iter().map(|&document| self.matches[document].confidence);
        let surest = confidences.clone().fold(0.0, f32::max);
        confidences.filter(|&confidence| confidence >= surest * 0.8).count()
    }

    /// Records a match unless the document is invisible, and tells which.
    fn note(&mut self, document: usize, posting: &Posting, confidence: f32) -> bool {
        if !self.reader.visible[document] {
            return false;
        }
        let found = &mut self.matches[document];
        if found.confidence == 0.0 {
            self.matched.push(document);
        }
        found.weight += posting.weight * confidence;
        found.confidence = found.confidence.max(confidence);
        found.evidence = found.evidence.max(posting.evidence);
        found.named |= posting.is_whole_label && confidence > 0.8;
        true
    }

    /// BM25's inverse document frequency.
    fn rarity(&self, uses: usize) -> f32 {
        let (all, uses) = (self.visible_count as f32, uses.min(self.visible_count) as f32);
        ((all + 1.0) / (uses + 0.5)).ln()
    }
}
