//! Searches a catalog, showing only what one scene may see.

use super::documents::{self, Found};
use crate::access::{Scene, Status};
use crate::catalog::Catalog;
use crate::entry::{Entry, EntryKind};
use crate::search::{Fit, Hit, Index, Nearness, Subject, Visible};
use std::sync::Arc;

/// The nearness from which a question is taken for one about the bot itself.
const SAME_QUESTION: f32 = 0.6;

/// The share of such a question that an entry must explain, to stand beside the fact.
pub(super) const BESIDE_A_FACT: f32 = 0.7;

/// The same, to stand beside a better match that is no command or tool.
pub(super) const BESIDE_A_TEXT: f32 = 0.5;

/// The share of a message that a limitation must explain, to be worth a reminder.
const TOUCHED: f32 = 0.24;

/// People are shown only the guesses that score this share of the best.
const SHOWN_GUESS: f32 = 0.75;

/// Some text, with its meaning if an embedder gave one.
pub(crate) struct Query<'a> {
    pub(crate) text: &'a str,
    pub(crate) nearness: Option<Nearness>,
}

impl<'a> Query<'a> {
    pub(crate) fn words(text: &'a str) -> Self {
        Self { text, nearness: None }
    }
}

/// The bot's one index, with what each kind of search may find in one scene.
pub(crate) struct Finder {
    catalog: Arc<Catalog>,
    index: Arc<Index>,
    in_guide: Visible,
    /// The guide's commands and tools alone.
    abilities: Visible,
    /// As the guide, less what is switched off: only the guide can give the reason for that.
    searchable: Visible,
    completions: Visible,
    tools: Visible,
}

impl Finder {
    pub(crate) fn new(index: Arc<Index>, scene: &Scene) -> Self {
        let Scene { catalog, statuses, .. } = scene;
        let visible = |entry: fn(&Entry, &Status) -> bool,
                       [topics, limitations, senses]: [bool; 3]| {
            let is_visible = |document| match Found::new(catalog, document) {
                Found::Entry(at) => entry(&catalog.entries[at], &statuses[at]),
                Found::Topic(at) => topics && scene.shows_topic(&catalog.topics[at]),
                Found::Limitation(_) => limitations,
                Found::Senses => senses,
            };
            (0..documents::count(catalog)).map(is_visible).collect()
        };
        let knows_senses = scene.settings.knows_senses();
        Self {
            in_guide: visible(|_, status| status.is_described(), [true, true, knows_senses]),
            abilities: visible(
                |entry, status| entry.kind != EntryKind::Attachment && status.is_described(),
                [false; 3],
            ),
            searchable: visible(|_, status| is_on(status), [true, true, false]),
            completions: visible(
                |entry, status| entry.kind == EntryKind::Command && is_on(status),
                [true, false, false],
            ),
            tools: visible(
                |entry, status| entry.kind == EntryKind::Tool && status.is_available(),
                [false; 3],
            ),
            catalog: catalog.clone(),
            index,
        }
    }

    /// What the query asks of the bot itself, if anything.
    pub(super) fn subject(&self, query: &Query) -> Option<Subject> {
        self.index.subject(query.text).or_else(|| {
            let nearness = query.nearness.as_ref()?;
            let least = nearness.best(&self.in_guide).unwrap_or_default().max(SAME_QUESTION);
            let all = Subject::ASKED.iter().zip(documents::count(&self.catalog)..);
            let near = all.filter_map(|((subject, _), at)| Some((*subject, nearness.of(at)?)));
            Some(near.filter(|(_, it)| *it > least).max_by(|a, b| a.1.total_cmp(&b.1))?.0)
        })
    }

    /// All that the guide may show, best first. `has_fact` is whether a fact answers all of it.
    pub(super) fn for_guide(&self, query: &Query, has_fact: bool) -> Vec<(Found, Hit)> {
        let is_ability = |hit: &Hit| {
            self.catalog
                .entries
                .get(hit.document)
                .is_some_and(|it| it.kind != EntryKind::Attachment)
        };
        let mut hits = self.answers(query, &self.in_guide);
        let least = hits.first().map_or(0.0, |best| best.score * SHOWN_GUESS);
        hits.retain(|hit| hit.fit >= Fit::Match || hit.score >= least);
        // A word that names a kind of file must not drown the tool that makes such files.
        if hits.first().is_some_and(|best| !is_ability(best)) {
            let mut more = self.index.search(query.text, &self.abilities);
            more.retain(|more| hits.iter().all(|hit| hit.document != more.document));
            hits.extend(more.into_iter().filter(|hit| has_fact || hit.coverage >= BESIDE_A_TEXT));
        }
        let is_strong = |hit: &Hit| hit.fit == Fit::Name || hit.coverage > BESIDE_A_FACT;
        hits.retain(|hit| !has_fact || is_strong(hit) || !is_ability(hit));
        hits.into_iter().map(|hit| (Found::new(&self.catalog, hit.document), hit)).collect()
    }

    /// The limitations that have anything to do with a message, best first.
    pub(super) fn limitations(&self, message: &Query) -> Vec<Found> {
        if self.catalog.limitations.is_empty() {
            return Vec::new();
        }
        let hits = self.related(message, &self.in_guide).into_iter();
        let found = hits
            .filter(|hit| hit.coverage >= TOUCHED)
            .map(|hit| Found::new(&self.catalog, hit.document));
        found.filter(|found| matches!(found, Found::Limitation(_))).collect()
    }

    pub(crate) fn search(&self, query: &Query) -> Vec<Arc<Entry>> {
        let hits = self.answers(query, &self.searchable);
        let mut found = Vec::with_capacity(hits.len());
        found.extend(
            self.entries(hits).filter(|entry| entry.kind != EntryKind::Attachment).cloned(),
        );
        found
    }

    /// The commands and topics that go with half-typed text.
    pub(crate) fn complete(&self, partial: &str) -> Vec<String> {
        let name = |hit: Hit| match Found::new(&self.catalog, hit.document) {
            Found::Entry(at) => Some(self.catalog.entries[at].typed_name().to_owned()),
            Found::Topic(at) => Some(self.catalog.topics[at].title.clone()),
            Found::Limitation(_) | Found::Senses => None,
        };
        self.index.complete(partial, &self.completions).into_iter().filter_map(name).collect()
    }

    /// The listed tools that have to do with a message, best first.
    pub(crate) fn tools_for(&self, message: &Query) -> impl Iterator<Item = &Arc<Entry>> + use<'_> {
        self.entries(self.related(message, &self.tools))
    }

    fn answers(&self, query: &Query, visible: &Visible) -> Vec<Hit> {
        if query.nearness.is_none() {
            return self.index.search(query.text, visible);
        }
        self.related(query, visible).into_iter().filter(|hit| hit.fit > Fit::Related).collect()
    }

    fn related(&self, query: &Query, visible: &Visible) -> Vec<Hit> {
        let by_words = self.index.related(query.text, visible);
        match &query.nearness {
            Some(nearness) => nearness.join(by_words, visible),
            None => by_words,
        }
    }

    fn entries(&self, hits: Vec<Hit>) -> impl Iterator<Item = &Arc<Entry>> {
        hits.into_iter().filter_map(|hit| self.catalog.entries.get(hit.document))
    }
}

fn is_on(status: &Status) -> bool {
    status.is_described() && !status.is_off()
}
