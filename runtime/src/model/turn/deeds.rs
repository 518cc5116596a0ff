//! The turn's own account of what ran.

use super::Turn;
use crate::model::deeds::{Deed, Fate};
use crate::model::provider::ToolCall;
use crate::text::order::inserted;
use std::collections::BTreeSet;

/// Past the calls that may run, this many more show that some were dropped.
const MAX_PAST_LIMIT: usize = 200;

impl Turn {
    /// A tool that the bot does not have was meant to do something too.
    pub(super) fn may_change(&self, call: &ToolCall) -> bool {
        let scene = self.view.scene();
        let tool = scene.locate_tool(call.name()).map(|at| &scene.catalog.entries[at]);
        !self.is_search(call) && !tool.is_ok_and(|tool| tool.read_only)
    }

    pub(super) fn record(&mut self, call: &ToolCall, fate: Fate) {
        let mut deeds = std::mem::take(&mut self.state.deeds);
        self.add_deed(&mut deeds, call, fate);
        // The reply that was faulted knows nothing of this.
        self.state.faulted.take_if(|_| deeds.last().is_some_and(|it| it.step == self.state.steps));
        self.state.deeds = deeds;
    }

    fn add_deed(&self, deeds: &mut Vec<Deed>, call: &ToolCall, fate: Fate) {
        let (scene, may_change) = (self.view.scene(), self.may_change(call));
        let is_full = deeds.len() >= scene.catalog.bounds.max_calls.saturating_add(MAX_PAST_LIMIT);
        if (may_change || !deeds.is_empty()) && !(is_full && fate == Fate::Dropped) {
            let deed = Deed::new(scene, call, fate, self.state.steps);
            deed.mend(deeds, scene);
            deeds.extend(may_change.then_some(deed));
        }
    }

    /// With the calls that have no result yet, of which the first `under_way` count as begun.
    pub(super) fn deeds(&self, under_way: usize) -> Vec<Deed> {
        let (state, mut deeds) = (&self.state, self.state.deeds.clone());
        for (at, call) in state.open.iter().enumerate() {
            let fate = match &state.waiting {
                Some(_) => Fate::Waiting,
                None if at < under_way.max(state.is_calling.into()) => Fate::Unknown,
                None => Fate::Dropped,
            };
            self.add_deed(&mut deeds, call, fate);
        }
        deeds
    }

    /// The tools that have changed something, and may be named.
    pub(super) fn changes(&self) -> BTreeSet<String> {
        let is_named =
            |tool: &str| self.view.scene().catalog.tool(tool).is_some_and(|it| !it.hidden);
        let done = self.state.deeds.iter().filter(|it| it.fate == Fate::Done && is_named(&it.tool));
        inserted(done.map(|it| it.tool.clone()))
    }
}
