//! The bot's agents, and the tools that are kept for some of them.

use crate::entry::{Entry, EntryKind};
use crate::text::order::inserted;
use crate::text::{listed, same_name, suggestion};
use crate::value::problem::{Code, Location, Problem};
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct Agents {
    pub(crate) declared: Vec<String>,
    pub(crate) reservations: Vec<Reservation>,
}

#[derive(Clone)]
pub(crate) struct Reservation {
    pub(crate) agents: Vec<String>,
    pub(crate) picks: Arc<dyn Fn(&Entry) -> bool + Send + Sync>,
    pub(crate) location: Location,
}

impl Agents {
    /// Gives the reserved tools their agents, and returns the findings for `check()`.
    pub(crate) fn assign(&self, entries: &mut [Arc<Entry>]) -> Vec<Problem> {
        let mut findings = Vec::new();
        let mut is_used = vec![false; self.reservations.len()];
        for tool in entries.iter_mut().filter(|entry| entry.kind == EntryKind::Tool) {
            findings.extend(self.undeclared(&tool.agents, &tool.location));
            let mut agents = BTreeSet::new();
            for (reservation, is_used) in self.reservations.iter().zip(&mut is_used) {
                if tool.agents.is_empty() && (reservation.picks)(tool) {
                    agents.extend(reservation.agents.iter().cloned());
                    *is_used = true;
                }
            }
            if !agents.is_empty() {
                Arc::make_mut(tool).agents.extend(agents);
            }
        }
        for (Reservation { agents, location, .. }, is_used) in self.reservations.iter().zip(is_used)
        {
            findings.extend(self.undeclared(agents, location));
            let message =
                "this picks no tool that is for all agents, so nothing is reserved; check the test";
            findings.extend((!is_used).then(|| location.problem(Code::UnusedReservation, message)));
        }
        findings
    }

    fn undeclared(&self, names: &[String], location: &Location) -> Vec<Problem> {
        let is_declared = |name: &&String| {
            self.declared.is_empty() || self.declared.iter().any(|it| same_name(it, name))
        };
        let problem = |name: &String| {
            let mend = suggestion(name, self.declared.iter().map(String::as_str));
            let mend =
                mend.unwrap_or_else(|| format!("the agents are {}", listed(&self.declared, "and")));
            location.problem(Code::UnknownAgent, format!("no agent `{name}` is declared; {mend}"))
        };
        names.iter().filter(|name| !is_declared(name)).map(problem).collect()
    }
}

/// The tools of each agent that any of them names; with no such agent, all of them.
pub(crate) fn shares<T: Clone + Deref<Target = Entry>>(tools: &[T]) -> Vec<Vec<T>> {
    let agents: BTreeSet<&String> = inserted(tools.iter().flat_map(|tool| &tool.agents));
    let share = |agent: &&String| tools.iter().filter(|tool| tool.is_for(agent)).cloned().collect();
    if agents.is_empty() { vec![tools.to_vec()] } else { agents.iter().map(share).collect() }
}
