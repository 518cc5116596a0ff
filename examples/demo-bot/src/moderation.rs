//! Restrictions, on the group and on its entries.

use crate::shared::{Shared, numbered, say};
use selfknow::{Channel, Role, User, View, command, group};
use std::collections::{HashMap, HashSet};

/// Keep the server friendly.
///
/// Warnings never expire, and `/warnings` lists them. A ban lasts until `/unban`.
#[group(guild_only)]
struct Moderation;

#[derive(Default)]
pub struct Records {
    banned: Shared<HashSet<User>>,
    warnings: Shared<HashMap<User, Vec<String>>>,
    roles: Shared<HashSet<(User, Role)>>,
    slowed: Shared<HashMap<Channel, u32>>,
}

/// Ban a member from the server.
#[command(requires(BAN_MEMBERS))]
fn ban(
    records: &Records,
    view: &View,
    /// Who to ban.
    member: User,
    /// Why, for the record.
    reason: Option<&str>,
) -> Result<String, String> {
    if !records.banned.lock().insert(member.clone()) {
        return Err(say!(view, "{member} is already banned.", member));
    }
    let reason = reason.map_or_else(|| say!(view, "no reason given"), str::to_owned);
    Ok(say!(view, "Banned {member}: {reason}", member, reason))
}

/// Let a banned person come back.
#[command(requires(BAN_MEMBERS))]
fn unban(
    records: &Records,
    view: &View,
    /// Whose ban to lift.
    member: User,
) -> Result<String, String> {
    if !records.banned.lock().remove(&member) {
        return Err(say!(view, "{member} is not banned.", member));
    }
    Ok(say!(view, "{member} may come back.", member))
}

/// Put a warning on a member's record.
#[command(tool = "warn_member", requires(MODERATE_MEMBERS))]
fn warn(
    records: &Records,
    view: &View,
    /// Who to warn.
    member: User,
    /// What they did.
    reason: String,
) -> String {
    let mut all = records.warnings.lock();
    let own = all.entry(member.clone()).or_default();
    own.push(reason);
    let number = own.len();
    say!(view, "Warning {number} for {member}.", number, member)
}

/// List a member's warnings.
#[command(requires(MODERATE_MEMBERS))]
fn warnings(
    records: &Records,
    view: &View,
    /// Whose record to show.
    member: User,
) -> String {
    numbered(
        records.warnings.lock().get(&member).into_iter().flatten(),
        &say!(view, "No warnings."),
    )
}

/// Give a member a role.
#[command(requires(MANAGE_ROLES))]
fn promote(
    records: &Records,
    view: &View,
    /// Who gets it.
    member: User,
    /// The role to give.
    role: Role,
) -> String {
    let is_new = records.roles.lock().insert((member.clone(), role.clone()));
    match is_new {
        true => say!(view, "{member} now has the role {role}.", member, role),
        false => say!(view, "{member} already has the role {role}.", member, role),
    }
}

/// Make people wait between messages in a channel.
#[command(requires(MANAGE_CHANNELS))]
fn slowmode(
    records: &Records,
    view: &View,
    /// The channel to slow down.
    channel: Channel,
    /// The wait; 0 turns it off.
    #[choices(0, 5, 30, 60, 300)]
    seconds: u32,
) -> String {
    let before = records.slowed.lock().insert(channel.clone(), seconds).unwrap_or(0);
    say!(view, "The wait in #{channel} is {seconds} s, from {before} s.", channel, seconds, before)
}
