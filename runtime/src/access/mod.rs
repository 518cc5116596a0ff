//! The one access check. Every description and every dispatch reads its result.

pub(crate) mod switch;

use crate::base::context::Context;
use crate::catalog::Catalog;
use crate::entry::restriction::{Restriction, Rule};
use crate::entry::topic::Topic;
use crate::entry::{Entry, EntryKind};
use crate::settings::resolved::Resolved;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use switch::Switch;

/// How an entry stands for one caller. The first that applies wins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Status {
    /// With the host's reason, if it gave one.
    Off(Option<String>),
    /// With the reason that it is restricted, if it is.
    Hidden(Option<String>),
    Restricted(String),
    /// Meant for another agent.
    Elsewhere,
    Available,
}

impl Status {
    /// Why dispatch refuses the entry; `None` if it runs.
    pub(crate) fn refusal(&self) -> Option<&str> {
        match self {
            Self::Off(reason) => Some(reason.as_deref().unwrap_or("it is switched off")),
            Self::Hidden(reason) => reason.as_deref(),
            Self::Restricted(reason) => Some(reason),
            Self::Elsewhere => Some("another agent does this"),
            Self::Available => None,
        }
    }

    pub(crate) fn is_in_guide(&self) -> bool {
        !matches!(self, Self::Off(None) | Self::Hidden(_))
    }
}

/// All that sets one view apart from another. Views that agree on this share a [`Scene`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Standpoint {
    /// The outcome of each of the catalog's tests.
    passed: Vec<bool>,
    agent: Option<String>,
    switches: Vec<Switch>,
}

impl Standpoint {
    pub(crate) fn new(catalog: &Catalog, context: &Context, switches: &[Switch]) -> Self {
        Self {
            passed: catalog.tests.iter().map(|test| passes(test, context)).collect(),
            agent: context.agent().map(str::to_owned),
            switches: switches.to_vec(),
        }
    }

    /// That of a caller who meets every restriction: what the bot offers as a whole.
    pub(crate) fn unrestricted(catalog: &Catalog) -> Self {
        Self { passed: vec![true; catalog.tests.len()], ..Self::default() }
    }
}

pub(crate) fn passes(restriction: &Restriction, context: &Context) -> bool {
    let caller = context.caller();
    match &restriction.0 {
        Rule::GuildOnly => caller.guild().is_some(),
        Rule::DmOnly => caller.guild().is_none(),
        Rule::OwnerOnly => caller.is_owner(),
        Rule::Requires(needed) => caller.permissions().allows(*needed),
        Rule::Roles(roles) => roles.iter().any(|role| caller.roles().contains(role)),
        Rule::Check { test, .. } => {
            catch_unwind(AssertUnwindSafe(|| test(context))).unwrap_or(false)
        }
        Rule::Condition { .. } => true,
    }
}

/// The bot from one standpoint.
pub(crate) struct Scene {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) settings: Arc<Resolved>,
    /// One for each of the catalog's entries.
    pub(crate) statuses: Vec<Status>,
}

impl Scene {
    /// `switches` are those of the whole bot.
    pub(crate) fn new(
        catalog: Arc<Catalog>,
        settings: Arc<Resolved>,
        switches: &[Switch],
        from: &Standpoint,
    ) -> Self {
        let status = |(entry, guards): (&Arc<Entry>, &Vec<(usize, usize)>)| {
            let disabled = entry.kind == EntryKind::Attachment
                && settings.kinds.get(&entry.name).is_none_or(|kind| !kind.enabled);
            let mut off = switches
                .iter()
                .chain(&from.switches)
                .filter(|switch| switch.covers(entry))
                .peekable();
            if disabled || off.peek().is_some() {
                return Status::Off(
                    off.find_map(|switch| switch.reason.clone()).filter(|_| !entry.hidden),
                );
            }
            let unmet = guards
                .iter()
                .filter(|(_, test)| !from.passed[*test])
                .map(|(at, _)| &entry.restrictions[*at]);
            let for_another = from
                .agent
                .as_ref()
                .is_some_and(|agent| !entry.agents.is_empty() && !entry.agents.contains(agent));
            match reasons(unmet) {
                reason if entry.hidden => Status::Hidden(reason),
                Some(reason) => Status::Restricted(reason),
                None if for_another => Status::Elsewhere,
                None => Status::Available,
            }
        };
        let statuses = catalog.entries.iter().zip(&catalog.guards).map(status).collect();
        Self { catalog, settings, statuses }
    }

    pub(crate) fn entries(
        &self,
        kind: EntryKind,
    ) -> impl Iterator<Item = (&Arc<Entry>, &Status)> + Clone {
        let range = self.catalog.range(kind);
        self.catalog.entries[range.clone()].iter().zip(&self.statuses[range])
    }

    pub(crate) fn available(&self, kind: EntryKind) -> impl Iterator<Item = &Arc<Entry>> + Clone {
        self.entries(kind)
            .filter(|(_, status)| **status == Status::Available)
            .map(|(entry, _)| entry)
    }

    /// The available entries of every kind.
    pub(crate) fn offered(&self) -> Vec<&Entry> {
        let entries = self.catalog.entries.iter().zip(&self.statuses);
        entries
            .filter(|(_, status)| **status == Status::Available)
            .map(|(entry, _)| &**entry)
            .collect()
    }

    /// Whether the tool list has this tool.
    pub(crate) fn lists_tool(&self, name: &str) -> bool {
        self.tool_status(name) == Some(&Status::Available)
    }

    pub(crate) fn tool_status(&self, name: &str) -> Option<&Status> {
        self.catalog.tools.get(name).map(|at| &self.statuses[*at])
    }

    pub(crate) fn shows_topic(&self, topic: &Topic) -> bool {
        let status = topic.tool.and_then(|tool| self.tool_status(tool));
        !matches!(status, Some(Status::Off(_) | Status::Hidden(_)))
    }
}

/// Restrictions as one phrase, each said once; `None` for none.
pub(crate) fn reasons<'a>(restrictions: impl Iterator<Item = &'a Restriction>) -> Option<String> {
    let mut reasons: Vec<String> = Vec::new();
    for reason in restrictions.map(ToString::to_string) {
        if !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    (!reasons.is_empty()).then(|| reasons.join("; "))
}
