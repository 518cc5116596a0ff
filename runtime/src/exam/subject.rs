//! The description that a case puts to the test.

use crate::access::Scene;
use crate::entry::{Entry, EntryKind};
use crate::text::{quoted, suggestion};
use crate::value::problem::Location;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subject {
    /// As a case's `about` has it.
    pub(super) name: String,
    pub(super) description: String,
    pub(super) location: Location,
    /// For a command or a tool, the labels under which the guide may list it.
    pub(super) labels: Vec<String>,
}

impl Subject {
    /// The halves of a `#[command(tool)]` have one description, and go by the tool's name.
    pub(super) fn of(scene: &Scene, entry: &Entry) -> Self {
        let twin = scene.twin(entry).map(|(twin, _)| twin);
        let named = twin.filter(|twin| twin.kind == EntryKind::Tool).unwrap_or(entry);
        let halves = [named].into_iter().chain(scene.twin(named).map(|(twin, _)| twin));
        Self {
            name: name_of(named),
            description: scene.settings.with_limits(named, &named.summary),
            location: named.location.clone(),
            labels: halves.filter(|it| it.kind != EntryKind::Attachment).map(name_of).collect(),
        }
    }

    /// They go by number, so that a case outlasts a change of their words.
    pub(super) fn limitations(scene: &Scene) -> impl Iterator<Item = Self> {
        (1..).zip(&scene.catalog.limitations).map(|(number, (text, location))| Self {
            name: format!("limitation {number}"),
            description: text.clone(),
            location: location.clone(),
            labels: Vec::new(),
        })
    }

    pub(super) fn named(scene: &Scene, name: &str) -> Result<Self, String> {
        let entries = &scene.catalog.entries;
        let entry = entries.iter().find(|entry| name_of(entry) == name);
        let found = entry.map(|entry| Self::of(scene, entry));
        found.or_else(|| Self::limitations(scene).find(|it| it.name == name)).ok_or_else(|| {
            let names = Vec::from_iter(entries.iter().map(|entry| name_of(entry)));
            let mend = suggestion(name, names.iter().map(String::as_str));
            let mend = mend.as_deref().unwrap_or("name a tool or a command, or leave `about` out");
            format!("the bot has nothing named {}; {mend}", quoted(name))
        })
    }
}

/// As in the source, whatever the caller's language. A kind may have the name of a tool.
pub(super) fn name_of(entry: &Entry) -> String {
    match entry.kind {
        EntryKind::Attachment => format!("{} attachments", entry.name),
        _ => entry.source().label(),
    }
}
