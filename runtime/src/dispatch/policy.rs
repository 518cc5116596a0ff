//! What the host has laid over all of a bot's entries.

use super::middleware::Middleware;
use super::observe::{Observer, UsageObserver};
use super::shares::Shares;
use super::store::{AnyStore, MemoryStore};
use crate::entry::guard::Guard;
use crate::entry::restriction::Restriction;
use crate::entry::{Entry, EntryKind};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

pub(crate) type Picks = Arc<dyn Fn(&Entry) -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Policy {
    pub(crate) store: Arc<dyn AnyStore>,
    pub(crate) approval_time: Duration,
    /// The tools that need approval, beyond those that say so.
    pub(crate) confirmed: Vec<Picks>,
    /// The destructive tools that need none.
    pub(crate) unasked: Vec<Picks>,
    /// The entries whose errors are shown, whatever their type.
    pub(crate) outspoken: Vec<Picks>,
    pub(crate) shares: Arc<Shares>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) observers: Arc<[Observer]>,
    pub(crate) usage_observers: Vec<UsageObserver>,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub(crate) picks: Picks,
    pub(crate) condition: Option<Restriction>,
    pub(crate) middleware: Middleware,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            store: Arc::new(MemoryStore::default()),
            approval_time: Duration::from_secs(10 * 60),
            confirmed: Vec::new(),
            unasked: Vec::new(),
            outspoken: Vec::new(),
            shares: Arc::default(),
            layers: Vec::new(),
            observers: Arc::default(),
            usage_observers: Vec::new(),
        }
    }
}

impl Policy {
    /// Writes it into the entries, from which both the words and dispatch are read.
    pub(crate) fn apply(&self, entries: &mut [Arc<Entry>]) {
        for picks in &self.confirmed {
            let is_open =
                |it: &Entry| it.kind == EntryKind::Tool && it.approval().is_none() && picks(it);
            for entry in picked(entries, is_open) {
                entry.restrictions.push(Restriction::guard(Guard::ConfirmForModels));
            }
        }
        for (at, layer) in self.layers.iter().enumerate() {
            // Another framework's commands never come this way.
            for entry in
                picked(entries, |it| !it.is_adopted() && it.approves.is_none() && (layer.picks)(it))
            {
                entry.layers.push(at);
                entry.restrictions.extend(layer.condition.clone());
            }
        }
        for picks in &self.outspoken {
            picked(entries, &**picks).for_each(|entry| entry.shows_errors = true);
        }
        if entries.iter().any(|entry| self.needs_default_approval(entry)) {
            // It comes last, so that lifting it moves no other restriction.
            for entry in picked(entries, |it| self.needs_default_approval(it)) {
                entry.restrictions.push(Restriction::guard(Guard::ConfirmByDefault));
            }
        }
    }

    pub(crate) fn needs_default_approval(&self, entry: &Entry) -> bool {
        entry.destructive
            && entry.kind == EntryKind::Tool
            && entry.handler.is_some()
            && !entry.is_confined
            && entry.approval().is_none()
            && !self.unasked.iter().any(|picks| picks(entry))
    }
}

/// With the other half of each `#[command(tool)]`, unless another framework runs that.
fn picked(
    entries: &mut [Arc<Entry>],
    picks: impl Fn(&Entry) -> bool,
) -> impl Iterator<Item = &mut Entry> {
    let chosen: Vec<bool> = entries.iter().map(|entry| picks(entry)).collect();
    let halves = entries.iter().zip(&chosen).filter(|(_, is_chosen)| **is_chosen);
    let twins: HashSet<_> =
        halves.filter_map(|(it, _)| Some((it.kind != EntryKind::Tool, it.twin.clone()?))).collect();
    let is_twin = move |it: &Entry| {
        it.twin.is_some()
            && !it.is_adopted()
            && twins.contains(&(it.kind == EntryKind::Tool, it.name.clone()))
    };
    let all = entries.iter_mut().zip(chosen);
    all.filter(move |(entry, is_chosen)| *is_chosen || is_twin(entry))
        .map(|(entry, _)| Arc::make_mut(entry))
}
