//! Searches a catalog, showing only what one scene may see.

use crate::access::{Scene, Status};
use crate::catalog::Catalog;
use crate::entry::group::Group;
use crate::entry::param::plain;
use crate::entry::{Entry, EntryKind};
use crate::search::{Document, Hit, Index, Shared, Visible};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

/// What the lines on what the bot can and cannot see speak of.
const SENSES: &str = "see hear attachments images pictures photos videos sound audio voice PDFs \
                      stickers embeds reactions history";

/// Its documents are the catalog's entries, its topics, its limitations, and one for [`SENSES`].
pub(crate) fn index(catalog: &Catalog) -> Index {
    let groups: HashMap<&str, Rc<Shared>> =
        catalog.groups.values().map(|group| (group.name(), shared(group))).collect();
    let entries = catalog.entries.iter().map(|entry| {
        let group = groups.get(entry.group()).filter(|_| entry.kind != EntryKind::Attachment);
        document(entry, group.cloned().unwrap_or_default())
    });
    let topics = catalog.topics.iter().map(|topic| Document {
        names: vec![topic.title.clone()],
        keywords: topic.keywords.clone(),
        shared: Rc::new(Shared {
            notes: if topic.is_index { String::new() } else { topic.text.clone() },
            ..Shared::default()
        }),
        ..Document::default()
    });
    let limitations = catalog
        .limitations
        .iter()
        .map(|(text, _)| Document { summary: text.clone(), ..Document::default() });
    let senses = Document { summary: SENSES.to_owned(), ..Document::default() };
    Index::new(entries.chain(topics).chain(limitations).chain([senses]))
}

/// The bot's one index, with what each kind of search may find in one scene.
pub(crate) struct Finder {
    catalog: Arc<Catalog>,
    index: Arc<Index>,
    in_guide: Visible,
    /// As the guide, less what is switched off: only the guide can give the reason for that.
    searchable: Visible,
    completions: Visible,
    tools: Visible,
}

#[derive(Clone, Copy)]
pub(crate) enum Found {
    Entry(usize),
    Topic(usize),
    Limitation,
}

impl Found {
    fn new(catalog: &Catalog, document: usize) -> Self {
        match document.checked_sub(catalog.entries.len()) {
            None => Self::Entry(document),
            Some(topic) if topic < catalog.topics.len() => Self::Topic(topic),
            Some(_) => Self::Limitation,
        }
    }
}

impl Finder {
    pub(crate) fn new(index: Arc<Index>, scene: &Scene) -> Self {
        let Scene { catalog, statuses, .. } = scene;
        let documents = catalog.entries.len() + catalog.topics.len() + catalog.limitations.len();
        let visible = |entry: fn(&Entry, &Status) -> bool,
                       [topics, limitations, senses]: [bool; 3]| {
            let is_visible = |document| match Found::new(catalog, document) {
                Found::Entry(at) => entry(&catalog.entries[at], &statuses[at]),
                Found::Topic(at) => topics && scene.shows_topic(&catalog.topics[at]),
                Found::Limitation => limitations,
            };
            (0..documents).map(is_visible).chain([senses]).collect()
        };
        let knows_senses = scene.settings.knows_senses();
        Self {
            in_guide: visible(|_, status| status.is_described(), [true, true, knows_senses]),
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

    /// All that the guide may show for a topic, best first.
    pub(crate) fn for_guide(&self, topic: &str) -> Vec<Found> {
        let hits = self.index.search(topic, &self.in_guide);
        hits.into_iter().map(|hit| Found::new(&self.catalog, hit.document)).collect()
    }

    pub(crate) fn search(&self, query: &str) -> Vec<Arc<Entry>> {
        let hits = self.index.search(query, &self.searchable);
        let mut found = Vec::with_capacity(hits.len());
        found.extend(
            self.entries(hits).filter(|entry| entry.kind != EntryKind::Attachment).cloned(),
        );
        found
    }

    /// The commands and topics that go with half-typed text.
    pub(crate) fn complete(&self, partial: &str) -> Vec<String> {
        let name = |hit: Hit| match Found::new(&self.catalog, hit.document) {
            Found::Entry(at) => Some(self.catalog.entries[at].name.clone()),
            Found::Topic(at) => Some(self.catalog.topics[at].title.clone()),
            Found::Limitation => None,
        };
        self.index.complete(partial, &self.completions).into_iter().filter_map(name).collect()
    }

    /// The listed tools that have to do with a message, best first.
    pub(crate) fn tools_for(&self, message: &str) -> impl Iterator<Item = &Arc<Entry>> {
        self.entries(self.index.related(message, &self.tools))
    }

    fn entries(&self, hits: Vec<Hit>) -> impl Iterator<Item = &Arc<Entry>> {
        hits.into_iter().filter_map(|hit| self.catalog.entries.get(hit.document))
    }
}

fn is_on(status: &Status) -> bool {
    status.is_described() && !status.is_off()
}

fn shared(group: &Group) -> Rc<Shared> {
    Rc::new(Shared {
        labels: [&group.name].into_iter().chain(&group.keywords).cloned().collect(),
        summary: group.summary.clone(),
        notes: group.notes.clone(),
    })
}

fn document(entry: &Entry, shared: Rc<Shared>) -> Document {
    let params = entry.params().iter().filter(|_| entry.kind != EntryKind::Attachment);
    let values = params.clone().flat_map(|param| param.choices()).map(plain);
    let summaries = params.clone().flat_map(|param| &param.choices).map(|choice| choice.meaning());
    let sort = (entry.kind == EntryKind::Attachment).then(|| "attachment".to_owned());
    Document {
        names: [&entry.name].into_iter().chain(&entry.aliases).cloned().collect(),
        keywords: entry.keywords.iter().chain(&entry.extensions).cloned().chain(sort).collect(),
        summary: entry.summary.clone(),
        detail: entry.detail.clone(),
        parameters: params.map(|param| format!("{} {}\n", param.name, param.summary)).collect(),
        choices: values.chain(summaries).collect::<Vec<_>>().join("\n"),
        shared,
    }
}
