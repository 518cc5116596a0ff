//! Counts a call against its entry's cooldowns.

use super::store::{AnyStore, Limit};
use crate::entry::guard::{Guard, Per};
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say};
use crate::text::order::Order;
use crate::value::caller::Caller;
use crate::value::error::Error;
use serde_json::json;
use std::time::Duration;

/// A use that has been counted.
pub(crate) struct Spent(Vec<Limit>);

pub(crate) async fn spend(
    store: &dyn AnyStore,
    entry: &Entry,
    caller: &Caller,
) -> Result<Spent, Error> {
    let limits = limits(entry, caller);
    let wait = if limits.is_empty() { Ok(None) } else { store.spend(&limits).await };
    let language = entry.language();
    let Some(wait) = wait.map_err(|cause| store_failed(language, cause))? else {
        return Ok(Spent(limits));
    };
    let rules = entry.guards().filter(|it| matches!(it, Guard::Cooldown { .. }));
    let rules = rules.map(|rule| rule.words(language)).collect::<Vec<_>>();
    let rules = rules.join(&say!(language, "{one}, and {next}", one = "", next = ""));
    // Rounded up, so that whoever waits as they are told finds room.
    let step = if wait.as_secs() < 600 { 1000 } else { 60_000 };
    let told = Duration::from_millis((wait.as_millis().div_ceil(step).max(1) * step) as u64);
    let (name, time) = (entry.label(), language.duration(told));
    let message =
        say!(language, "`{name}` can be used {rules}; try again in {time}.", name, rules, time);
    Err(Error::refused(message).with_retry_after(wait))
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

fn limits(entry: &Entry, caller: &Caller) -> Vec<Limit> {
    let (kind, name) = match (entry.kind, &entry.twin) {
        (EntryKind::Tool, Some(command)) => (EntryKind::Command, command),
        (kind, _) => (kind, &entry.name),
    };
    let limit = |guard| {
        let Guard::Cooldown { times, period, per } = guard else { return None };
        let whose = match (per, caller.guild(), caller.channel()) {
            (Per::Everyone, ..) => json!("everyone"),
            (Per::Channel, guild, Some(channel)) => json!(["channel", guild, channel]),
            (Per::Channel | Per::Server, Some(guild), _) => json!(["server", guild]),
            _ => json!(["person", caller.id()]),
        };
        let key = json!(["uses", kind.noun(), name, times, period.as_millis() as u64, whose]);
        Some(Limit { key: key.to_string(), times, period })
    };
    // A group and its entry may say the same, and that is one count.
    let mut limits: Vec<Limit> = entry.guards().filter_map(limit).collect();
    limits.order_by(|a, b| a.key.cmp(&b.key));
    limits.dedup();
    limits
}
