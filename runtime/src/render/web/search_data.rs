//! What the page's script searches: the guide's index of all that the page shows, and its facts.

use super::Version;
use super::html::anchor;
use super::places::{self, SENSES, SENSES_CARD, SKILLS};
use crate::access::Scene;
use crate::entry::EntryKind;
use crate::render::documents::{self, Found};
use crate::render::facts::fact;
use crate::render::finder::{BESIDE_A_FACT, BESIDE_A_TEXT};
use crate::render::reference::Reference;
use crate::render::senses::Voice;
use crate::search::Subject;
use crate::search::export::{Export, subjects};
use serde::Serialize;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Serialize)]
struct SearchData {
    #[serde(flatten)]
    export: Export,
    /// For each document, the ID of what shows it.
    places: Vec<String>,
    /// In each language.
    facts: Vec<Facts>,
}

#[derive(Default, Serialize)]
struct Facts {
    /// For each subject, the place of its sentence, or -1.
    places: Vec<isize>,
    /// Those on a format are cut in two where they name it, as dozens differ in nothing else.
    sentences: Vec<Vec<String>>,
}

/// JSON that can stand in a `<script>` element.
pub(super) fn json(source: &Scene, versions: &[&Version]) -> String {
    let (shown, places): (Vec<usize>, _) = shown_documents(source).into_iter().unzip();
    let indexes: Vec<_> = versions.iter().map(|it| &*it.index).collect();
    let mut export = Export::new(&indexes, &shown);
    export.constants.extend([("BESIDE_A_FACT", BESIDE_A_FACT), ("BESIDE_A_TEXT", BESIDE_A_TEXT)]);
    let facts = versions.iter().map(|it| Facts::new(&it.scene)).collect();
    let json = serde_json::to_string(&SearchData { export, places, facts });
    // With no `<`, no text can close the element or open a comment in it.
    json.unwrap_or_default().replace('<', "\\u003c")
}

/// Anyone can read the data, so it has only the documents that the page shows.
fn shown_documents(scene: &Scene) -> Vec<(usize, String)> {
    let (catalog, reference) = (&scene.catalog, Reference::new(scene));
    let listings = reference.chapters.iter().flat_map(|it| it.commands.iter().chain(&it.abilities));
    let entries: HashSet<_> = listings.map(|it| Arc::as_ptr(&it.entry)).collect();
    let topics: HashSet<_> = reference.topics.iter().map(Arc::as_ptr).collect();
    let twins = places::twins(&reference);
    let place = |document| match Found::new(catalog, document) {
        Found::Entry(at) => {
            let (entry, status) = (&catalog.entries[at], &scene.statuses[at]);
            if entry.kind == EntryKind::Attachment {
                return status.is_described().then(|| SENSES_CARD.to_owned());
            }
            let command = entry.twin().filter(|_| entry.kind == EntryKind::Tool);
            entries.contains(&Arc::as_ptr(entry)).then(|| match command {
                Some(command) if twins.contains(entry.name()) => anchor("command", command),
                _ => places::of_entry(entry),
            })
        }
        Found::Topic(at) => {
            let topic = &catalog.topics[at];
            let id = if topic.is_index { SKILLS.to_owned() } else { anchor("topic", &topic.title) };
            topics.contains(&Arc::as_ptr(topic)).then_some(id)
        }
        Found::Limitation(at) => Some(places::of_limitation(at)),
        Found::Senses => scene.settings.knows_senses().then(|| SENSES.to_owned()),
    };
    (0..documents::count(catalog)).filter_map(|at| Some((at, place(at)?))).collect()
}

impl Facts {
    fn new(scene: &Scene) -> Self {
        let mut facts = Self::default();
        for subject in subjects() {
            let place = fact(scene, subject, Voice::Own(scene)).map(|sentence| {
                let halves = match subject {
                    Subject::Format(extension, _) => sentence.split_once(&extension.to_uppercase()),
                    _ => None,
                };
                let parts = halves.map_or(vec![&*sentence], |(start, end)| vec![start, end]);
                facts.sentences.iter().position(|known| *known == parts).unwrap_or_else(|| {
                    facts.sentences.push(parts.into_iter().map(str::to_owned).collect());
                    facts.sentences.len() - 1
                })
            });
            facts.places.push(place.map_or(-1, usize::cast_signed));
        }
        facts
    }
}
