//! What poise and Discord ask of whoever runs a command, as restrictions.

use super::sketch::{Gates, Sketch};
use crate::text::counted;
use crate::{Invocation, Permissions, Restriction};
use serde_json::Value;
use std::time::Duration;

/// `gates` include those of the parents, and `registration` is that of the top-level command.
pub(super) fn restrictions(
    sketch: &Sketch,
    mut gates: Gates,
    registration: &Value,
    invocations: &[Invocation],
) -> Vec<Restriction> {
    // What Discord enforces does not bind a text command.
    let discord = registered_gates(registration);
    let is_text = |way: &Invocation| matches!(way, Invocation::Prefix(_));
    if !invocations.iter().any(is_text) {
        gates = gates.and(discord);
    }
    let by_default = Permissions::from_bits(discord.permissions.bits() & !gates.permissions.bits());
    let needs = |permissions: Permissions| {
        (permissions.bits() != 0).then(|| Restriction::requires(permissions))
    };
    let settled = [
        gates.guild_only.then(Restriction::guild_only),
        (gates.dm_only && !gates.guild_only).then(Restriction::dm_only),
        gates.owners_only.then(Restriction::owner_only),
        needs(gates.permissions),
    ];
    let described = [
        (gates.dm_only && gates.guild_only).then(|| Restriction::dm_only().to_string()),
        gates.nsfw_only.then(|| "age-restricted channels only".to_owned()),
        needs(gates.bot_permissions).map(|needs| format!("the bot {needs}")),
        needs(by_default)
            .filter(|_| !invocations.iter().all(is_text))
            .map(|needs| format!("in Discord's menus, {needs} by default")),
    ];
    let cooldowns = sketch.cooldowns.iter().filter(|(length, _)| !length.is_zero());
    let cooldowns = cooldowns.map(|(length, whom)| format!("once every {} {whom}", span(*length)));
    let described = described.into_iter().flatten().chain(cooldowns);
    settled
        .into_iter()
        .flatten()
        .chain(described.map(|text| Restriction::described(&text)))
        .map(|restriction| Restriction { is_delegated: true, ..restriction })
        .collect()
}

fn registered_gates(registration: &Value) -> Gates {
    let permissions = registration["default_member_permissions"].as_str();
    let contexts = registration["contexts"].as_array().filter(|contexts| !contexts.is_empty());
    let is_guild = |context: &Value| *context == 0;
    Gates {
        guild_only: contexts.is_some_and(|contexts| contexts.iter().all(is_guild)),
        dm_only: contexts.is_some_and(|contexts| !contexts.iter().any(is_guild)),
        permissions: Permissions::from_bits(
            permissions.and_then(|bits| bits.parse().ok()).unwrap_or(0),
        ),
        ..Gates::default()
    }
}

/// A length of time in the largest unit that states it exactly.
fn span(length: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")];
    let exact =
        |(size, _): &(u64, _)| length.subsec_nanos() == 0 && length.as_secs().is_multiple_of(*size);
    match units.into_iter().find(exact) {
        Some((size, unit)) if length.as_secs() == size => unit.to_owned(),
        Some((size, unit)) => counted((length.as_secs() / size) as usize, unit),
        None => format!("{} seconds", length.as_secs_f64()),
    }
}
