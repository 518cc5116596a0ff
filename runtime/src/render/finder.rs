//! Searches a catalog, showing only what one scene may see.

use crate::access::{Scene, Status};
use crate::catalog::Catalog;
use crate::entry::param::plain;
use crate::entry::{Entry, EntryKind};
use crate::search::{Document, Hit, Index};

/// The index's documents are the catalog's entries, then its topics, then its limitations.
pub(crate) struct Finder(Index);

#[derive(Clone, Copy)]
pub(crate) enum Found {
    Entry(usize),
    Topic(usize),
    Limitation,
}

impl Finder {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        let entries = catalog.entries.iter().map(|entry| document(catalog, entry));
        let topics = catalog.topics.iter().map(|topic| Document {
            names: vec![topic.title.clone()],
            keywords: topic.keywords.clone(),
            notes: if topic.is_index { String::new() } else { topic.text.clone() },
            ..Document::default()
        });
        let limitations = catalog
            .limitations
            .iter()
            .map(|(text, _)| Document { summary: text.clone(), ..Document::default() });
        Self(Index::new(entries.chain(topics).chain(limitations)))
    }

    /// All that the guide may show for a topic, best first.
    pub(crate) fn search(&self, scene: &Scene, query: &str) -> Vec<Found> {
        let (entries, topics) = (scene.catalog.entries.len(), scene.catalog.topics.len());
        let hits = self.0.search(query, &|at| match at.checked_sub(entries) {
            None => scene.statuses[at].is_in_guide(),
            Some(at) => scene.catalog.topics.get(at).is_none_or(|topic| scene.shows_topic(topic)),
        });
        let found = |Hit { document, .. }| match document.checked_sub(entries) {
            None => Found::Entry(document),
            Some(topic) if topic < topics => Found::Topic(topic),
            Some(_) => Found::Limitation,
        };
        hits.into_iter().map(found).collect()
    }

    /// The commands and topics that go with half-typed text.
    pub(crate) fn complete(&self, scene: &Scene, partial: &str) -> Vec<String> {
        let Catalog { entries, topics, .. } = &*scene.catalog;
        let name = |at: usize| match entries.get(at) {
            Some(entry) => (entry.kind == EntryKind::Command && scene.statuses[at].is_in_guide())
                .then_some(&entry.name),
            None => topics
                .get(at - entries.len())
                .filter(|topic| scene.shows_topic(topic))
                .map(|topic| &topic.title),
        };
        if partial.trim().trim_start_matches('/').is_empty() {
            return (0..entries.len() + topics.len()).filter_map(name).cloned().collect();
        }
        self.0
            .complete(partial, &|at| name(at).is_some())
            .into_iter()
            .filter_map(|hit| name(hit.document))
            .cloned()
            .collect()
    }

    /// The listed tools that have to do with a message, best first.
    pub(crate) fn tools_for(&self, scene: &Scene, message: &str) -> impl Iterator<Item = usize> {
        let tools = scene.catalog.range(EntryKind::Tool);
        let listed = |at: usize| tools.contains(&at) && scene.statuses[at] == Status::Available;
        self.0.related(message, &listed).into_iter().map(|hit| hit.document)
    }
}

fn document(catalog: &Catalog, entry: &Entry) -> Document {
    let params = entry.params().iter().filter(|_| entry.kind != EntryKind::Attachment);
    let values = params.clone().flat_map(|param| param.choices()).map(plain);
    let summaries =
        params.clone().flat_map(|param| &param.choices).map(|(_, summary)| summary.clone());
    let group = catalog.groups.get(&entry.group).filter(|_| entry.kind != EntryKind::Attachment);
    Document {
        names: [&entry.name].into_iter().chain(&entry.aliases).cloned().collect(),
        keywords: entry.keywords.iter().chain(&entry.extensions).cloned().collect(),
        summary: entry.summary.clone(),
        detail: entry.detail.clone(),
        parameters: params.map(|param| format!("{} {}\n", param.name, param.summary)).collect(),
        choices: values.chain(summaries).collect::<Vec<_>>().join("\n"),
        group: group.map(|group| group.name.clone()).unwrap_or_default(),
        group_summary: group
            .map(|group| format!("{}\n{}", group.summary, group.keywords.join("\n")))
            .unwrap_or_default(),
        notes: group.map(|group| group.notes.clone()).unwrap_or_default(),
    }
}
