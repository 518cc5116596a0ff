//! How Telegram spells commands, and the limits that bind them all together.

use super::{Catalog, too_many};
use crate::entry::invocation::Invocation;
use crate::entry::{Entry, EntryKind};
use crate::text::keyboard::folded;
use crate::value::problem::{Code, Problem};
use std::collections::HashMap;

const MAX_COMMANDS: usize = 100;

/// Telegram has no subcommands, and ends a command at a hyphen.
pub(crate) fn spelling(name: &str) -> String {
    folded(name).replace([' ', '-'], "_")
}

/// Whether people reach it by typing `/name` on Telegram. Another framework's slash commands are
/// Discord's; what is read from teloxide has the prefix `/`.
pub(crate) fn is_typed(entry: &Entry) -> bool {
    entry.invocations.iter().any(|invocation| match invocation {
        Invocation::Slash => !entry.is_adopted(),
        other => other.prefix() == Some("/"),
    })
}

/// Every name and alias that can be typed, hidden or not, with its command.
pub(crate) fn names(catalog: &Catalog) -> impl Iterator<Item = (&str, &Entry)> {
    let commands = catalog.of_kind(EntryKind::Command).iter().filter(|entry| is_typed(entry));
    commands.flat_map(|entry| {
        [&entry.name].into_iter().chain(&entry.aliases).map(|name| (name.as_str(), &**entry))
    })
}

/// Spellings that cannot be read back, and a menu that is too long.
pub(crate) fn faults(catalog: &Catalog, offered: &[&Entry]) -> Vec<Problem> {
    let mut faults = Vec::from_iter(catalog.umbrella_fault(Code::Telegram));
    let mut spelled = HashMap::new();
    for (name, entry) in names(catalog) {
        let (first, owner) = *spelled.entry(spelling(name)).or_insert((name, entry));
        if !std::ptr::eq(owner, entry) {
            faults.push(entry.location.problem(
                Code::Telegram,
                format!(
                    "Telegram spells `/{name}` as `/{}`, as it does `/{first}` at {}; rename one",
                    spelling(name),
                    owner.location,
                ),
            ));
        }
    }
    let count = offered.iter().filter(|entry| is_typed(entry)).count();
    faults.extend(too_many(
        Code::Telegram,
        count,
        "commands",
        "Telegram's menu",
        MAX_COMMANDS,
        "hide some there",
    ));
    faults
}
