//! What a reload changed.

use std::fmt;

use super::library::Library;
use super::skill::Skill;

/// The names of the skills that a reload added, removed and changed, each sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    added: Vec<String>,
    removed: Vec<String>,
    changed: Vec<String>,
}

impl Changes {
    pub(super) fn between(old: &Library, new: &Library) -> Self {
        let mut changes = Self::default();
        for skill in new.iter() {
            match old.get(skill.name()) {
                None => changes.added.push(skill.name().into()),
                Some(before) if differs(before, skill) => changes.changed.push(skill.name().into()),
                Some(_) => {}
            }
        }
        let gone = old.iter().map(Skill::name).filter(|name| new.get(name).is_none());
        changes.removed = gone.map(String::from).collect();
        changes
    }

    /// Skills that were not loaded before.
    pub fn added(&self) -> &[String] {
        &self.added
    }

    /// Skills that were deleted, no longer load, or are now withheld.
    pub fn removed(&self) -> &[String] {
        &self.removed
    }

    /// Skills that have moved, have another text, or have a file that was added, removed or saved
    /// again.
    pub fn changed(&self) -> &[String] {
        &self.changed
    }

    /// Whether the skills are as they were.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

fn differs(a: &Skill, b: &Skill) -> bool {
    a.text != b.text || a.path != b.path || a.files != b.files
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("no changes");
        }
        let lists =
            [("added", &self.added), ("removed", &self.removed), ("changed", &self.changed)];
        let lists = lists.iter().filter(|(_, names)| !names.is_empty());
        let parts: Vec<_> =
            lists.map(|(verb, names)| format!("{verb} {}", names.join(", "))).collect();
        f.write_str(&parts.join("; "))
    }
}
