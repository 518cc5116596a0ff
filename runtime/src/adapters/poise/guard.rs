//! Enforces what the bot says of a command and poise knows nothing of: switches, and the
//! restrictions of groups and annotations. A command's own restrictions are left to poise and Discord.

use super::asker::Asker;
use crate::access::reasons;
use crate::bot::snapshot::Snapshot;
use crate::dispatch::execute::meet_conditions;
use crate::dispatch::refused;
use crate::entry::restriction::Enforcer;
use crate::{Bot, EntryKind, Error, Invocation, Restriction};
use std::mem::discriminant;

/// As a command's `custom_data`, it leads poise's plain function pointers to the bot.
pub(super) struct Link(pub(super) Bot);

/// Any text invocation, whatever its prefix.
pub(super) const TEXT: Invocation = Invocation::Prefix(String::new());

/// The place of a poise command's entry. Commands of different kinds may share a name, and one may
/// be reached in a way that is not described, such as by a mention.
fn find(snapshot: &Snapshot, name: &str, way: &Invocation) -> Option<usize> {
    let entries = &snapshot.catalog.entries;
    let commands = snapshot.catalog.range(EntryKind::Command);
    let named = commands.filter(|at| entries[*at].is_adopted() && entries[*at].name == name);
    named.min_by_key(|at| {
        let ways = &entries[*at].invocations;
        (!ways.contains(way), !ways.iter().any(|own| discriminant(own) == discriminant(way)))
    })
}

pub(super) fn is_off(snapshot: &Snapshot, name: &str, way: &Invocation) -> bool {
    find(snapshot, name, way).is_some_and(|at| snapshot.unrestricted().statuses[at].is_off())
}

pub(super) async fn admit(
    bot: &Bot,
    name: &str,
    way: &Invocation,
    asker: Asker<'_>,
) -> Result<(), Error> {
    let snapshot = bot.snapshot();
    let Some(at) = find(&snapshot, name, way) else { return Ok(()) };
    let is_off = snapshot.unrestricted().statuses[at].is_off();
    let is_ours = |restriction: &&Restriction| restriction.enforcer == Enforcer::Dispatch;
    let is_poises = snapshot.catalog.entries[at].restrictions.iter().all(|it| !is_ours(&it));
    // Making a caller can take requests to Discord, so it is done only where it matters.
    if is_off && snapshot.editions.0.is_empty() {
        return snapshot.unrestricted().admit(at).map(drop);
    } else if !is_off && is_poises && snapshot.blueprint.settings_for.is_none() {
        return Ok(());
    }
    let view = bot.view_on(snapshot.clone(), asker.caller(&snapshot).await);
    let (entry, status) = (&view.spoken().catalog.entries[at], &view.spoken().statuses[at]);
    if status.is_off() {
        return view.spoken().admit(at).map(drop);
    }
    let unmet = status.unmet().iter();
    match reasons(unmet.filter(is_ours)) {
        Some(reason) => Err(refused(entry, &reason)),
        None => meet_conditions(entry, &view.context).await,
    }
}
