//! Slack's limits on commands, and the restrictions that it cannot answer.

use super::{Catalog, too_many};
use crate::entry::restriction::{Restriction, Rule};
use crate::entry::{Entry, EntryKind};
use crate::text::listed;
use crate::text::order::inserted;
use crate::value::permissions::Permissions;
use crate::value::problem::{Code, Problem};
use std::collections::BTreeMap;

const MAX_COMMANDS: usize = 50;
/// With its slash.
const MAX_NAME: usize = 32;

/// Slack's own commands. It refuses a manifest that has one.
const RESERVED: [&str; 25] = [
    "/active",
    "/apps",
    "/archive",
    "/away",
    "/collapse",
    "/dm",
    "/dnd",
    "/expand",
    "/feed",
    "/invite",
    "/join",
    "/leave",
    "/me",
    "/msg",
    "/mute",
    "/open",
    "/pro",
    "/remind",
    "/remove",
    "/search",
    "/shortcuts",
    "/shrug",
    "/status",
    "/topic",
    "/who",
];

/// What a workspace's admins and owners have, and its members lack. The rest depends on the channel.
const OF_ADMINS: [Permissions; 12] = [
    Permissions::ADMINISTRATOR,
    Permissions::BAN_MEMBERS,
    Permissions::KICK_MEMBERS,
    Permissions::MANAGE_CHANNELS,
    Permissions::MANAGE_GUILD,
    Permissions::MANAGE_MESSAGES,
    Permissions::MANAGE_NICKNAMES,
    Permissions::MANAGE_ROLES,
    Permissions::MANAGE_THREADS,
    Permissions::MANAGE_WEBHOOKS,
    Permissions::MODERATE_MEMBERS,
    Permissions::VIEW_AUDIT_LOG,
];

const GATHER: &str = "put all commands under one with `Builder::slack_command`";

/// Slack registers only the first word of a command. This has each with the commands under it,
/// those of aliases and translations too, as the guide shows them.
pub(crate) fn first_words<'a>(
    catalog: &'a Catalog,
    offered: &[&'a Entry],
) -> BTreeMap<String, Vec<&'a Entry>> {
    let offered: BTreeMap<&str, &Entry> = inserted(
        offered.iter().filter(|it| it.kind == EntryKind::Command).map(|it| (it.name(), *it)),
    );
    let start = catalog.umbrella.as_deref().unwrap_or("/");
    let translated =
        catalog.translated_names.iter().map(|(name, at)| (format!("{start}{name}"), at));
    let mut words = BTreeMap::<String, Vec<&Entry>>::new();
    for (form, at) in catalog.commands.iter().map(|(form, at)| (form.clone(), at)).chain(translated)
    {
        let entry = offered.get(catalog.entries[*at].name()).filter(|it| it.handler.is_some());
        if let Some((entry, word)) =
            entry.zip(form.split(' ').next().filter(|it| it.starts_with('/')))
        {
            words.entry(word.to_owned()).or_default().push(entry);
        }
    }
    words
}

/// Why Slack would refuse the manifest.
pub(crate) fn faults(catalog: &Catalog, offered: &[&Entry]) -> Vec<Problem> {
    let words = first_words(catalog, offered);
    let of_names = words.iter().filter_map(|(word, entries)| {
        let message = format!("{}; rename it, or {GATHER}", name_fault(word)?);
        Some(entries.first()?.location.problem(Code::Slack, message))
    });
    let things = "commands, aliases and translated names";
    of_names
        .chain(too_many(Code::Slack, words.len(), things, "Slack", MAX_COMMANDS, GATHER))
        .collect()
}

pub(super) fn name_fault(word: &str) -> Option<String> {
    let is_spelled = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || "-_".contains(c);
    let fits =
        (2..=MAX_NAME).contains(&word.chars().count()) && word.chars().skip(1).all(is_spelled);
    match RESERVED.contains(&word) {
        true => Some(format!("`{word}` is one of Slack's own commands")),
        false if fits => None,
        false => Some(format!(
            "Slack refuses `{word}`: a name has 1 to {} small letters, digits, `-` and `_`",
            MAX_NAME - 1
        )),
    }
}

/// Those of the entries, and those on talking.
pub(crate) fn unanswerable(offered: &[&Entry], on_talking: &[Restriction]) -> Vec<Problem> {
    let owners = offered.iter().filter(|it| it.kind != EntryKind::Tool || it.twin.is_none());
    let of_entries = owners.flat_map(|entry| {
        let faults = entry.restrictions.iter().filter_map(restriction_fault);
        faults.map(|fault| {
            entry.location.problem(Code::Slack, format!("{} {fault}", entry.subject()))
        })
    });
    let of_chat = on_talking.iter().filter_map(restriction_fault);
    of_entries
        .chain(of_chat.map(|it| Problem::new(Code::Slack, format!("the chat {it}"))))
        .collect()
}

fn restriction_fault(restriction: &Restriction) -> Option<String> {
    let (needs, outcome) = match &restriction.rule {
        Rule::Roles(_) => ("a role".to_owned(), "everyone is refused"),
        Rule::Requires(needed) => {
            let known = OF_ADMINS.iter().fold(0, |all, it| all | it.bits());
            let unknown = Permissions::from_bits(needed.bits() & !known).titles();
            (
                listed(&Some(unknown).filter(|it| !it.is_empty())?, "and"),
                "only admins and owners pass",
            )
        }
        _ => return None,
    };
    Some(format!(
        "requires {needs}, which Slack cannot tell, so there {outcome}; use a `check` instead"
    ))
}
