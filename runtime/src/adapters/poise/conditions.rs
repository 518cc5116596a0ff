//! What poise and Discord ask of whoever runs a command, as restrictions.

use super::definition::{Definition, Gates};
use crate::entry::restriction::Enforcer;
use crate::text::counted;
use crate::{Permissions, Restriction};
use serde_json::Value;
use std::time::Duration;

/// Whether Discord's own gates stand in the way. They never do for a text command.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Discord {
    Always,
    InItsMenus,
    Never,
}

/// Both sets of gates include those of the parents.
pub(super) fn restrictions(
    definition: &Definition,
    poise: Gates,
    registered: Gates,
    when: Discord,
) -> Vec<Restriction> {
    let discord = if when == Discord::Always { registered } else { Gates::default() };
    let both = poise.and(discord);
    let needs = |permissions: Permissions| {
        (permissions.bits() != 0).then(|| Restriction::requires(permissions))
    };
    let settled = [
        (both.guild_only.then(Restriction::guild_only), discord.guild_only),
        ((both.dm_only && !both.guild_only).then(Restriction::dm_only), discord.dm_only),
        (poise.owners_only.then(Restriction::owner_only), false),
        (needs(poise.permissions), false),
        (needs(discord.permissions), true),
    ];
    let settled = settled.into_iter().filter_map(|(restriction, is_discords)| match is_discords {
        true => Some(Restriction { enforcer: Enforcer::Platform, ..restriction? }),
        false => Some(poises(definition, restriction?)),
    });
    let described = [
        (both.dm_only && both.guild_only).then(|| Restriction::dm_only().to_string()),
        poise.nsfw_only.then(|| "age-restricted channels only".to_owned()),
        needs(poise.bot_permissions).map(|needs| format!("the bot {needs}")),
        needs(discords_alone(poise, registered))
            .filter(|_| when == Discord::InItsMenus)
            .map(|needs| format!("in Discord's menus, {needs} by default")),
    ];
    let cooldowns = definition.cooldowns.iter().filter(|(length, _)| !length.is_zero());
    let cooldowns = cooldowns.map(|(length, whom)| format!("once every {} {whom}", span(*length)));
    let described = described.into_iter().flatten().chain(cooldowns);
    settled.chain(described.map(|text| poises(definition, Restriction::described(&text)))).collect()
}

pub(super) fn poises(definition: &Definition, restriction: Restriction) -> Restriction {
    Restriction { enforcer: Enforcer::Framework { in_dm: definition.granted_in_dm }, ..restriction }
}

/// The permissions that Discord asks for, and poise does not.
pub(super) fn discords_alone(poise: Gates, registered: Gates) -> Permissions {
    Permissions::from_bits(registered.permissions.bits() & !poise.permissions.bits())
}

/// `registration` is that of the top-level command.
pub(super) fn registered_gates(registration: &Value) -> Gates {
    let permissions = registration["default_member_permissions"].as_str();
    let contexts = registration["contexts"].as_array().filter(|contexts| !contexts.is_empty());
    let is_guild = |context: &Value| *context == 0;
    Gates {
        guild_only: contexts
            .map_or(registration["dm_permission"] == false, |it| it.iter().all(is_guild)),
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
