//! What is wrong in ways that only poise's commands can be.

use super::conditions::discords_alone;
use super::definition::{Definition, Gates};
use crate::{Entry, Restriction};

/// With no prefix, poise takes a mention of the bot for one.
pub(super) const MENTION: &str = "@bot ";

/// `entry` does not have the restrictions of the gates yet.
pub(super) fn faults(
    definition: &Definition,
    entry: &Entry,
    has_prefix: bool,
    gates: Gates,
    registered: Gates,
) -> impl Iterator<Item = String> + use<> {
    let subject = entry.subject();
    let (is_parent, runs) = (!definition.subcommands.is_empty(), !entry.invocations.is_empty());
    let by_mention = !has_prefix && definition.text;
    let unenforced = discords_alone(gates, registered);
    let is_unguarded =
        unenforced.bits() != 0 && !gates.owners_only && entry.restrictions.is_empty();
    let faults = [
        (!is_parent && !runs).then(|| {
            format!(
                "nobody can reach {subject}; make it a `prefix_command`, or make it and all \
                     its parents `slash_command`s"
            )
        }),
        (by_mention && !definition.slash && definition.menu.is_none()).then(|| {
            format!(
                "{subject} is a text command and no prefix was given, so it is shown as \
                     `{MENTION}{}`; give the prefix to `.poise(..)` or `.poise_prefix(..)`",
                entry.name
            )
        }),
        (definition.menu.is_some() && entry.name != definition.name).then(|| {
            format!(
                "poise runs a menu item only at the top level, and {subject} is a subcommand; \
                     make the item a command of its own"
            )
        }),
        (gates.guild_only && gates.dm_only).then(|| {
            format!(
                "{subject} is both `guild_only` and `dm_only`, counting its parents, so it \
                     can run nowhere; remove one"
            )
        }),
        (by_mention && is_unguarded).then(|| {
            format!(
                "{subject} {} only in Discord's menus, and anyone can run it as `{MENTION}{}`; \
                     add `required_permissions`, or remove `prefix_command`",
                Restriction::requires(unenforced),
                entry.name
            )
        }),
    ];
    faults.into_iter().flatten()
}
