//! Entries that have been added to a running bot, and are not in a snapshot yet.
//!
//! Making a snapshot takes time for every entry, so a loop of additions would take the square of
//! that. Instead, new entries are tried in a bot that has no others, and their names are looked up
//! among those that are taken. One snapshot is made when the bot is next used.

use super::blueprint::Blueprint;
use super::snapshot::Snapshot;
use crate::catalog::Catalog;
use crate::entry::{Entry, EntryKind};
use std::collections::HashSet;
use std::sync::Arc;

pub(super) struct Additions {
    pub(super) entries: Vec<Arc<Entry>>,
    /// The bot without the host's commands and tools, and what it has all the same.
    bare: Blueprint,
    built_in: Census,
    taken: Census,
}

struct Census {
    /// All that reaches an entry, less the commands that answer a question.
    names: HashSet<(EntryKind, String)>,
    entries: usize,
    /// The names of those commands, which come with the first entry that asks.
    verdicts: HashSet<(EntryKind, String)>,
}

impl Additions {
    pub(super) fn to(snapshot: &Snapshot) -> Option<Self> {
        let mut bare = snapshot.blueprint.clone();
        bare.parts.entries.retain(|entry| entry.kind == EntryKind::Attachment);
        let built_in = Census::of_bot(bare.clone())?;
        Some(Self { entries: Vec::new(), bare, built_in, taken: Census::of(&snapshot.catalog) })
    }

    /// Takes the entries if they are sound, and change nothing else in the bot. Otherwise only a
    /// whole snapshot can tell what is wrong, if anything.
    pub(super) fn accept(&mut self, entries: &[Arc<Entry>]) -> bool {
        // The settings are read against all the kinds together.
        if entries.iter().any(|entry| entry.kind == EntryKind::Attachment) {
            return false;
        }
        let mut trial = self.bare.clone();
        trial.parts.entries.extend_from_slice(entries);
        let Some(trial) = Census::of_bot(trial) else { return false };
        let Census { names: taken, verdicts, .. } = &mut self.taken;
        let names = Vec::from_iter(trial.names.difference(&self.built_in.names).cloned());
        // The count is off where a built-in entry has given way to the host's own of that name.
        let is_apart = trial.entries == self.built_in.entries + entries.len()
            && trial.verdicts.is_subset(verdicts)
            && names.iter().all(|name| !taken.contains(name) && !verdicts.contains(name));
        if is_apart {
            taken.extend(names);
            self.entries.extend_from_slice(entries);
        }
        is_apart
    }
}

impl Census {
    fn of_bot(blueprint: Blueprint) -> Option<Self> {
        Some(Self::of(&Snapshot::new(blueprint, |_| Vec::new()).ok()?.catalog))
    }

    fn of(catalog: &Catalog) -> Self {
        let mut census = Self { names: HashSet::new(), entries: 0, verdicts: HashSet::new() };
        for (name, at) in catalog.tools.iter().chain(&catalog.commands).chain(&catalog.untyped) {
            let Entry { kind, approves, .. } = &*catalog.entries[*at];
            let names = if approves.is_some() { &mut census.verdicts } else { &mut census.names };
            names.insert((*kind, name.clone()));
        }
        census.entries = catalog.entries.iter().filter(|it| it.approves.is_none()).count();
        census
    }
}
