//! What is searched of a catalog: its entries, its topics, its limitations, and one for [`SENSES`].

use crate::catalog::Catalog;
use crate::entry::group::Group;
use crate::entry::param::plain;
use crate::entry::{Entry, EntryKind};
use crate::search::{
    Document, Index, MAX_QUERY_CHARS, Shared, Subject, Vernacular, head, spelled_out,
};
use crate::text::language::SEARCH;
use crate::text::locale::Locale;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    Entry(usize),
    Topic(usize),
    Limitation(usize),
    Senses,
}

impl Found {
    pub(super) fn new(catalog: &Catalog, document: usize) -> Self {
        let (entries, topics) = (catalog.entries.len(), catalog.topics.len());
        match document {
            _ if document < entries => Self::Entry(document),
            _ if document < entries + topics => Self::Topic(document - entries),
            _ if document + 1 < count(catalog) => Self::Limitation(document - entries - topics),
            _ => Self::Senses,
        }
    }
}

pub(super) fn count(catalog: &Catalog) -> usize {
    catalog.entries.len() + catalog.topics.len() + catalog.limitations.len() + 1
}

/// What the lines on what the bot can and cannot see speak of.
const SENSES: &str = "see hear attachments images pictures photos videos sound audio voice PDFs \
                      stickers embeds reactions history";

/// With a translation, a document is found by its words in both languages.
pub(crate) fn index(source: &Catalog, translation: Option<(&Locale, &Catalog)>) -> Index {
    let Some((locale, local)) = translation else { return Index::new(documents(source)) };
    let vernacular =
        Vernacular::new(locale.language(), |key| local.language.find(SEARCH, key, None));
    Index::bilingual(documents(source).into_iter().zip(documents(local)), vernacular)
}

fn documents(catalog: &Catalog) -> Vec<Document> {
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
    let senses = catalog.language.text(SEARCH, SENSES).to_owned();
    let senses = Document { summary: senses, ..Document::default() };
    entries.chain(topics).chain(limitations).chain([senses]).collect()
}

/// What to embed for one document.
#[derive(Default)]
pub(crate) struct Texts {
    pub(crate) name: Option<String>,
    pub(crate) descriptions: Vec<String>,
}

impl Texts {
    fn named(name: &str, text: &str) -> Self {
        let filled = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        let text = head(text, MAX_QUERY_CHARS);
        // A name can say all, or be a brand that only blurs the description.
        let descriptions = [format!("{name}: {text}")].into_iter().chain(filled(text)).collect();
        Self { name: filled(name), descriptions }
    }

    fn unnamed(text: &str) -> Self {
        Self { name: None, descriptions: vec![head(text, MAX_QUERY_CHARS).to_owned()] }
    }

    fn of(entry: &Entry) -> Self {
        let labels = labels(entry);
        let mut texts = Self::named(&labels, format!("{} {}", entry.summary, entry.detail).trim());
        // Alone, a parameter such as "Item to buy" is near too much that the entry cannot do.
        let params = entry.params().iter().map(|it| format!(" {}: {}.", it.label(), it.summary));
        let usage: String = params.chain(entry.examples().map(|it| format!(" {it}"))).collect();
        if !usage.is_empty() {
            let text = format!("{labels}: {}{usage}", entry.summary);
            texts.descriptions.push(head(&text, MAX_QUERY_CHARS).to_owned());
        }
        texts
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(&self.descriptions).map(String::as_str)
    }
}

/// What to embed for each document, and then for each of [`Subject::ASKED`]. An embedder may be a
/// stranger's, so it gets nothing of a hidden entry.
pub(crate) fn texts(catalog: &Catalog) -> Vec<Texts> {
    let entries = catalog.entries.iter().map(|entry| {
        match entry.hidden || entry.kind == EntryKind::Attachment {
            true => Texts::default(),
            false => Texts::of(entry),
        }
    });
    let topics = catalog
        .topics
        .iter()
        .map(|it| Texts::named(&it.title, if it.is_index { "" } else { &it.text }));
    let limitations = catalog.limitations.iter().map(|(text, _)| Texts::unnamed(text));
    let subjects = Subject::ASKED.map(|(_, question)| Texts::unnamed(question));
    entries.chain(topics).chain(limitations).chain([Texts::default()]).chain(subjects).collect()
}

fn labels(entry: &Entry) -> String {
    [&[spelled_out(&entry.name)], &entry.keywords[..]].concat().join(", ")
}

fn shared(group: &Group) -> Rc<Shared> {
    Rc::new(Shared {
        labels: [&[group.title().to_owned()], &group.keywords[..]].concat(),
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
        names: [&[entry.typed_name().to_owned()], &entry.aliases[..]].concat(),
        keywords: entry.keywords.iter().chain(&entry.extensions).cloned().chain(sort).collect(),
        summary: entry.summary.clone(),
        detail: entry.detail.clone(),
        parameters: params.map(|param| format!("{} {}\n", param.label(), param.summary)).collect(),
        choices: values.chain(summaries).collect::<Vec<_>>().join("\n"),
        shared,
    }
}
