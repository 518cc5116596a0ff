//! Orders the documents that match, and decides whether any of them fits.

use std::cmp::Reverse;

use super::index::Index;
use super::query::VisibleIndex;
use super::tally::{Row, Tally};
use super::{Fit, Hit, MAX_QUERY_CHARS, Visible, text};

/// What matching the whole query adds, as a share of the score.
pub(super) const COVERAGE: f32 = 1.0;
/// What puts `remind cancel` ahead of `remind list` for "delete a reminder".
pub(super) const SYNONYM: f32 = 1.25;

/// The evidence that a document needs for each word of the query that it lacks, and at most.
pub(super) const EVIDENCE_PER_MISS: f32 = 0.85;
pub(super) const AMPLE_EVIDENCE: f32 = 0.9;
/// Past this many words a query is a message: most of it is context, and need not match.
pub(super) const BRIEF_QUERY: f32 = 3.0;
/// Something fits if a document that scores this share of the best does.
pub(super) const CONTENDER: f32 = 0.7;

/// A hit that scores less than this share of the best is noise.
pub(super) const TAIL: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Search,
    Complete,
    Related,
}

impl Index {
    /// The documents that answer `query`, best first; none if nothing fits.
    pub(crate) fn search(&self, query: &str, visible: &Visible) -> Vec<Hit> {
        self.rank(query, visible, Purpose::Search)
    }

    /// As [`search`](Self::search), for text that is still being typed. Names that start with it
    /// come first, so empty text lists every document.
    pub(crate) fn complete(&self, partial: &str, visible: &Visible) -> Vec<Hit> {
        self.rank(partial, visible, Purpose::Complete)
    }

    /// Every document that shares anything with `message`, best first.
    pub(crate) fn related(&self, message: &str, visible: &Visible) -> Vec<Hit> {
        self.rank(message, visible, Purpose::Related)
    }

    fn rank(&self, query: &str, visible: &Visible, purpose: Purpose) -> Vec<Hit> {
        let query = text::head(query.trim_start(), MAX_QUERY_CHARS);
        let unfinished = purpose == Purpose::Complete;
        let reader = VisibleIndex { index: self, visible };
        let normalized = text::normalize(query);
        let terms = reader.terms(&normalized, unfinished);
        let demand: f32 = terms.iter().map(|term| term.demand).sum();
        let named = self.names.find(query, &normalized, unfinished);
        if named.is_empty() && terms.iter().all(|term| term.meanings.is_empty()) {
            return Vec::new();
        }
        let mut tally = Tally::new(reader);
        for term in &terms {
            tally.add(term);
        }
        for term in &terms {
            tally.add_synonyms(term);
        }
        for (document, closeness) in named {
            if let Some(row) = tally.row(document) {
                row.name = row.name.max(Some(closeness));
            }
        }

        let mut rows = tally.rows;
        for row in &mut rows {
            row.score *= 1.0 + COVERAGE * (row.met / demand.max(1.0)).powi(2);
            row.score *= if row.has_synonym { SYNONYM } else { 1.0 };
        }
        let best = rows.iter().fold(0.0, |best, row| row.score.max(best));
        let fits = rows.iter().any(|row| row.score >= best * CONTENDER && fits(row, demand));
        // Notes that mention `/ban` must not bring a whole group along with it.
        let is_named = rows.iter().any(|row| row.name.is_some());
        let counts = |row: &Row| row.score >= best * TAIL && (row.is_beyond_notes || !is_named);
        let hit = |row: &Row| {
            let fit = match row.name {
                Some(_) => Fit::Name,
                None if fits && counts(row) => Fit::Match,
                None if purpose == Purpose::Related => Fit::Related,
                None => return None,
            };
            let tier = row.name.map_or(0, |closeness| closeness as u8);
            let score = row.score + (best + 1.0) * f32::from(tier);
            let coverage = if demand > 0.0 { row.met / demand } else { 0.0 };
            Some(Hit { document: row.document, score, coverage, fit })
        };
        let mut hits = Vec::with_capacity(rows.len());
        hits.extend(rows.iter().filter_map(hit));
        // Positive floats sort as their bits do.
        hits.sort_unstable_by_key(|hit| (Reverse(hit.score.to_bits()), hit.document));
        hits
    }
}

/// The more of the query a document leaves unexplained, the more telling the rest must be.
fn fits(row: &Row, demand: f32) -> bool {
    let needed = ((demand - row.met) * EVIDENCE_PER_MISS).min(AMPLE_EVIDENCE);
    row.evidence >= needed * (BRIEF_QUERY / demand).min(1.0)
}
