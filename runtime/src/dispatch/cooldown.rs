//! Counts a call against its entry's cooldowns.

use super::store::{AnyStore, Limit};
use crate::entry::guard::{Guard, Per};
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say};
use crate::text::order::Order;
use crate::value::caller::Caller;
use crate::value::error::Error;
use serde_json::{Value, json};
use std::time::Duration;

/// A use that has been counted.
pub(crate) struct Spent(Vec<Limit>);

pub(crate) async fn spend(
    store: &dyn AnyStore,
    entry: &Entry,
    caller: &Caller,
) -> Result<Spent, Error> {
    let (kind, name) = match (entry.kind, &entry.twin) {
        (EntryKind::Tool, Some(command)) => (EntryKind::Command, command),
        (kind, _) => (kind, &entry.name),
    };
    let (limits, language) =
        (limits([kind.noun(), name], entry.guards(), caller), entry.language());
    let wait = if limits.is_empty() { Ok(None) } else { store.spend(&limits).await };
    let Some(wait) = wait.map_err(|cause| store_failed(language, cause))? else {
        return Ok(Spent(limits));
    };
    let (name, rules, time) =
        (entry.label(), rules(entry.guards(), language), told(wait, language));
    let message =
        say!(language, "`{name}` can be used {rules}; try again in {time}.", name, rules, time);
    Err(Error::refused(message).with_retry_after(wait))
}

/// The cooldowns among these guards, as one phrase.
pub(crate) fn rules(guards: impl Iterator<Item = Guard>, language: &Language) -> String {
    let rules = guards.filter(|it| matches!(it, Guard::Cooldown { .. }));
    let rules = rules.map(|rule| rule.words(language)).collect::<Vec<_>>();
    rules.join(&say!(language, "{one}, and {next}", one = "", next = ""))
}

/// Rounded up, so that whoever waits as they are told finds room.
pub(crate) fn told(wait: Duration, language: &Language) -> String {
    let step = if wait.as_secs() < 600 { 1000 } else { 60_000 };
    language.duration(Duration::from_millis((wait.as_millis().div_ceil(step).max(1) * step) as u64))
}

impl Spent {
    /// If the store fails now, the use stays counted, which errs on the safe side.
    pub(crate) async fn refund(self, store: &dyn AnyStore) {
        if !self.0.is_empty() {
            let _ = store.refund(&self.0).await;
        }
    }
}

pub(crate) fn store_failed(
    language: &Language,
    cause: Box<dyn std::error::Error + Send + Sync>,
) -> Error {
    let message = say!(language, "That cannot run now, as the bot's store failed; try again.");
    Error::refused(message).with_source(cause).worth_retrying()
}

/// The counts that a use of the thing of this kind and name goes into.
pub(crate) fn limits(
    [kind, name]: [&str; 2],
    guards: impl Iterator<Item = Guard>,
    caller: &Caller,
) -> Vec<Limit> {
    let limit = |guard| {
        let Guard::Cooldown { times, period, per } = guard else { return None };
        let key = json!(["uses", kind, name, times, period.as_millis() as u64, whose(per, caller)]);
        Some(Limit { key: key.to_string(), times, period })
    };
    // A group and its entry may say the same, and that is one count.
    let mut limits: Vec<Limit> = guards.filter_map(limit).collect();
    limits.order_by(|a, b| a.key.cmp(&b.key));
    limits.dedup();
    limits
}

pub(crate) fn whose(per: Per, caller: &Caller) -> Value {
    match (per, caller.guild(), caller.channel()) {
        (Per::Everyone, ..) => json!("everyone"),
        (Per::Channel, guild, Some(channel)) => json!(["channel", guild, channel]),
        (Per::Channel | Per::Server, Some(guild), _) => json!(["server", guild]),
        _ => json!(["person", caller.id()]),
    }
}
