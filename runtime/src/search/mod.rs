//! Ranks documents for what a person or a model typed: by its words and, given vectors, its meaning.
//!
//! The score is BM25F: a word counts for more the rarer it is and the more prominent the field that
//! holds it. Every statistic is taken at query time over the visible documents alone, so a search
//! gives exactly what it would give if the others had never been indexed.
//!
//! The web page's script takes the same steps on what `export` gives it. A change to a number or a
//! list reaches it by itself; make a change to the steps in `render/web/script` too.

mod english;
#[cfg(feature = "web")]
pub(crate) mod export;
mod han;
mod index;
mod lexicon;
mod meaning;
mod names;
mod query;
mod rank;
mod subject;
mod tally;
mod text;
mod typos;
mod vernacular;

#[cfg(test)]
mod tests;

use std::rc::Rc;

pub(crate) use index::Index;
pub(crate) use meaning::{Meaning, Nearness, Space, Vector, YARDSTICKS};
pub(crate) use subject::Subject;
pub(crate) use text::{head, spelled_out};
pub(crate) use vernacular::Vernacular;

/// A query is read up to this many characters.
pub(crate) const MAX_QUERY_CHARS: usize = 1_000;

/// Each field of a document is indexed up to this many characters.
pub(crate) const MAX_FIELD_CHARS: usize = 20_000;

/// The searchable text of one command, tool or topic.
#[derive(Default)]
pub(crate) struct Document {
    /// The name, then its aliases, with no slash.
    pub names: Vec<String>,
    pub keywords: Vec<String>,
    pub summary: String,
    pub detail: String,
    /// The parameters' names and descriptions.
    pub parameters: String,
    pub choices: String,
    pub shared: Rc<Shared>,
}

/// The text of a group. It is indexed once, however many documents point to it.
#[derive(Default)]
pub(crate) struct Shared {
    /// The name, then the keywords.
    pub labels: Vec<String>,
    pub summary: String,
    /// Matched by whole words and their forms, never by a prefix or a typo.
    pub notes: String,
}

/// Which documents a search may find. Made once, it spares each query a pass over them all.
pub(crate) struct Visible {
    documents: Vec<bool>,
    count: usize,
}

impl Visible {
    fn has(&self, document: usize) -> bool {
        self.documents.get(document) == Some(&true)
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.documents.len()).filter(|document| self.documents[*document])
    }
}

impl FromIterator<bool> for Visible {
    /// Takes one answer for each document of the index.
    fn from_iter<I: IntoIterator<Item = bool>>(documents: I) -> Self {
        let documents = Vec::from_iter(documents);
        Self { count: documents.iter().filter(|&&visible| visible).count(), documents }
    }
}

/// A document that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hit {
    /// Its position among the documents given to [`Index::new`].
    pub document: usize,
    /// Positive, and comparable only with the other scores of the same query.
    pub score: f32,
    /// The share of the query that it explains, from 0 to 1.
    pub coverage: f32,
    pub fit: Fit,
}

/// How well a document answers a query, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It has something to do with the query, but is no answer.
    Related,
    /// Worth offering to someone who searches, when there is nothing else to say.
    LongShot,
    /// It may be what was meant.
    Guess,
    Match,
    /// The query is its name.
    Name,
}
