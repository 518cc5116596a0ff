//! The one access check. Every description and every dispatch reads its result.

mod kinds;
mod route;
mod status;
pub(crate) mod switch;
pub(crate) mod talk;

pub(crate) use route::Route;
pub use status::Status;

use crate::catalog::Catalog;
use crate::entry::restriction::{Enforcer, Restriction, Rule};
use crate::entry::topic::Topic;
use crate::entry::{Entry, EntryKind};
use crate::settings::resolved::Resolved;
use crate::text::language::say;
use crate::text::one_line;
use crate::value::context::Context;
use status::Barrier;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use switch::Switch;
use talk::Talk;

/// Attached to the view of a caller for whom another framework skips every check.
#[cfg_attr(not(any(feature = "poise06", feature = "poise07")), allow(dead_code))]
pub(crate) struct SkipsChecks;

/// All that sets one view apart from another. Views that agree on this share a [`Scene`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Standpoint {
    /// The outcome of each of the catalog's tests.
    passed: Vec<bool>,
    agent: Option<String>,
    switches: Vec<Switch>,
    route: Option<Arc<Route>>,
    /// Whether nobody is there to approve a call.
    pub(crate) is_unattended: bool,
    /// Whether the model's own client asks about destructive tools.
    pub(crate) client_asks: bool,
    /// Whether only tools are served.
    pub(crate) has_no_chat: bool,
    skips_checks: bool,
    /// The place of the edition that the caller reads.
    pub(crate) edition: Option<usize>,
    /// The digest of the server's own settings.
    pub(crate) server: Option<u128>,
    pub(crate) talk: Option<Talk>,
}

impl Standpoint {
    pub(crate) fn new(
        catalog: &Catalog,
        context: &Context,
        switches: &[Switch],
        route: Option<Arc<Route>>,
    ) -> Self {
        Self {
            passed: catalog.tests.iter().map(|test| passes(test, context)).collect(),
            agent: context.agent().map(str::to_owned),
            switches: switches.to_vec(),
            route,
            skips_checks: context.get::<SkipsChecks>().is_some(),
            ..Self::default()
        }
    }

    /// That of a caller who meets every restriction: what the bot offers as a whole.
    pub(crate) fn unrestricted(catalog: &Catalog) -> Self {
        Self { passed: vec![true; catalog.tests.len()], ..Self::default() }
    }
}

fn passes(restriction: &Restriction, context: &Context) -> bool {
    let caller = context.caller();
    match &restriction.rule {
        Rule::GuildOnly => caller.guild().is_some(),
        Rule::DmOnly => caller.guild().is_none(),
        Rule::OwnerOnly => caller.is_owner(),
        Rule::Requires(needed) => match (restriction.enforcer, caller.guild()) {
            (Enforcer::Framework { in_dm }, None) => in_dm.allows(*needed),
            (Enforcer::Platform, None) => true,
            (Enforcer::DispatchInGroups, _) if !context.is_in_group() => true,
            _ => caller.permissions().allows(*needed),
        },
        Rule::Roles(roles) => roles.iter().any(|role| caller.roles().contains(role)),
        Rule::Check { test, .. } => {
            catch_unwind(AssertUnwindSafe(|| test(context))).unwrap_or(false)
        }
        Rule::Condition { .. } | Rule::Guard(_) => true,
    }
}

/// On another framework's command, ours are among that framework's checks.
fn is_skipped(restriction: &Restriction, entry: &Entry) -> bool {
    match restriction.enforcer {
        Enforcer::Dispatch => entry.is_adopted(),
        Enforcer::Framework { .. } => true,
        Enforcer::Platform | Enforcer::DispatchInGroups => false,
    }
}

/// The bot from one standpoint.
pub(crate) struct Scene {
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) settings: Arc<Resolved>,
    /// One for each of the catalog's entries.
    pub(crate) statuses: Vec<Status>,
    /// The way to the model, for the view of a turn.
    pub(crate) route: Option<Arc<Route>>,
    /// Whether the model's calls come through us together, as they do not over MCP or from rig.
    pub(crate) counts_calls: bool,
    /// For a bot that has a chat.
    pub(crate) talk: Option<Talk>,
}

impl Scene {
    /// `switches` are those of the whole bot, and of the server.
    pub(crate) fn new(
        catalog: Arc<Catalog>,
        settings: Arc<Resolved>,
        switches: &[Switch],
        from: &Standpoint,
    ) -> Self {
        let catalog = if from.client_asks { catalog.without_default_approval() } else { catalog };
        let (route, language) = (from.route.as_deref(), &catalog.language);
        let has_no_tools = route.is_some_and(|route| route.max_tools == 0);
        let talk = from.talk.clone().filter(|_| !from.has_no_chat);
        let settings = match &talk {
            Some(talk) => Arc::new(settings.in_chat(talk.terms().remembers, talk.traits)),
            None if from.has_no_chat => Arc::new(settings.without_chat()),
            None => settings,
        };
        let barrier = |entry: &Entry, guards: &[(usize, usize)]| {
            if from.has_no_chat && entry.kind != EntryKind::Tool {
                let reason = say!(language, "it is switched off");
                return Some(Barrier::Off { explaining: None, reason });
            }
            let disabled = entry.kind == EntryKind::Attachment
                && (settings.kinds.get(&entry.name).is_none_or(|kind| !kind.enabled)
                    || route.is_some_and(|route| !route.has_use_for(entry)));
            let switches = switches.iter().chain(&from.switches);
            let mut off = switches.filter(|switch| switch.covers(entry)).peekable();
            let outage = entry.outage.as_deref().map(|why| Switch::tool(&entry.name).because(why));
            if disabled || off.peek().is_some() || outage.is_some() {
                let explaining =
                    off.chain(&outage).find(|switch| switch.reason.is_some() && !entry.hidden);
                let reason = match explaining.and_then(|switch| switch.reason.as_ref()) {
                    Some(reason) => {
                        one_line(language.text("", reason).trim_end_matches(['.', '。']))
                    }
                    None => say!(language, "it is switched off"),
                };
                return Some(Barrier::Off { explaining: explaining.cloned(), reason });
            }
            let unmet = guards.iter().filter(|(_, test)| !from.passed[*test]);
            let unmet = unmet.map(|(at, _)| &entry.restrictions[*at]);
            let restrictions: Vec<_> =
                unmet.filter(|it| !(from.skips_checks && is_skipped(it, entry))).cloned().collect();
            match reasons(restrictions.iter()) {
                Some(reason) => Some(Barrier::Unmet { restrictions, reason }),
                None if from.is_unattended
                    && let Some(approval) = entry.approval() =>
                {
                    Some(Barrier::Unmet {
                        restrictions: vec![approval.clone()],
                        reason: say!(language, "it needs approval, and nobody can be asked here"),
                    })
                }
                None if has_no_tools && entry.kind == EntryKind::Tool => Some(Barrier::OtherAgent),
                None => from
                    .agent
                    .as_ref()
                    .filter(|agent| !entry.is_for(agent))
                    .map(|_| Barrier::OtherAgent),
            }
        };
        let status = |(entry, guards): (&Arc<Entry>, &Vec<_>)| Status {
            hidden: entry.hidden,
            barrier: barrier(entry, guards),
        };
        let statuses = catalog.entries.iter().zip(&catalog.guards).map(status).collect();
        let counts_calls = route.is_some() || !(from.has_no_chat || from.is_unattended);
        Self { catalog, settings, statuses, route: from.route.clone(), counts_calls, talk }
    }

    pub(crate) fn entries(
        &self,
        kind: EntryKind,
    ) -> impl Iterator<Item = (&Arc<Entry>, &Status)> + Clone {
        let range = self.catalog.range(kind);
        self.catalog.entries[range.clone()].iter().zip(&self.statuses[range])
    }

    pub(crate) fn available(&self, kind: EntryKind) -> impl Iterator<Item = &Arc<Entry>> + Clone {
        self.entries(kind).filter(|(_, status)| status.is_available()).map(|(entry, _)| entry)
    }

    /// The available entries of every kind.
    pub(crate) fn offered(&self) -> Vec<&Entry> {
        self.catalog.at(&self.offered_places())
    }

    /// Their places, which are the same in every language.
    pub(crate) fn offered_places(&self) -> Vec<usize> {
        (0..self.statuses.len()).filter(|at| self.statuses[*at].is_available()).collect()
    }

    /// Whether the tool list has this tool.
    pub(crate) fn lists_tool(&self, name: &str) -> bool {
        self.tool_status(name).is_some_and(Status::is_available)
    }

    pub(crate) fn tool_status(&self, name: &str) -> Option<&Status> {
        self.catalog.tools.get(name).map(|at| &self.statuses[*at])
    }

    /// The other half of a `#[command(tool)]`.
    pub(crate) fn twin(&self, entry: &Entry) -> Option<(&Entry, &Status)> {
        let name = entry.twin.as_ref()?;
        let kind = if entry.kind == EntryKind::Tool { EntryKind::Command } else { EntryKind::Tool };
        self.entries(kind).find(|(it, _)| it.name == *name).map(|(it, status)| (&**it, status))
    }

    /// A tool's material is for those who may use the tool.
    pub(crate) fn shows_topic(&self, topic: &Topic) -> bool {
        let status = topic.tool.and_then(|tool| self.tool_status(tool));
        status.is_none_or(|status| status.is_described() && status.unavailable().is_none())
    }
}

/// Restrictions as one phrase, each said once; `None` for none.
pub(crate) fn reasons<'a>(restrictions: impl Iterator<Item = &'a Restriction>) -> Option<String> {
    let reasons = each_reason(restrictions);
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

pub(crate) fn each_reason<'a>(restrictions: impl Iterator<Item = &'a Restriction>) -> Vec<String> {
    let mut reasons: Vec<String> = Vec::new();
    for reason in restrictions.map(ToString::to_string) {
        if !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    reasons
}
