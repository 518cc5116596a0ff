//! Where each thing stands on the page. The IDs are the same in every language, and the script
//! tells by their first word what they hold.

use super::html::anchor;
use crate::entry::{Entry, EntryKind};
use crate::render::reference::Reference;
use std::collections::HashSet;

pub(super) const SENSES: &str = "senses";
/// The card in that section, which tells of each kind of attachment.
pub(super) const SENSES_CARD: &str = "attachments";
pub(super) const SKILLS: &str = "skills";

pub(super) fn of_entry(entry: &Entry) -> String {
    anchor(if entry.kind == EntryKind::Command { "command" } else { "ability" }, &entry.name)
}

pub(super) fn of_limitation(at: usize) -> String {
    format!("limitation-{}", at + 1)
}

/// The tools that their commands' cards stand for. To a person, the two are one thing.
pub(super) fn twins(reference: &Reference) -> HashSet<&str> {
    let chapters = || reference.chapters.iter();
    let tools: HashSet<&str> =
        chapters().flat_map(|it| &it.abilities).map(|it| it.entry.name()).collect();
    let twins = chapters().flat_map(|it| &it.commands).filter_map(|it| it.entry.twin());
    twins.filter(|tool| tools.contains(tool)).collect()
}
