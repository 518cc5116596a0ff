//! Commands as Discord arranges them, and the limits that bind them all together.

use super::edition::Editions;
use super::{Catalog, too_many};
use crate::entry::Entry;
use crate::entry::invocation::Invocation;
use crate::entry::param::{Param, plain};
use crate::text::clipped;
use crate::value::problem::{Code, Problem};
use selfknow_common::rules::{self, MAX_SUMMARY};
use serde_json::Value;
use std::collections::BTreeMap;

const MAX_COMMANDS: usize = 100;
const MAX_MENU_ITEMS: usize = 15;
pub(crate) const MAX_MENU_TITLE: usize = 32;
/// The characters in the names, descriptions and choices under one top-level command.
const MAX_TREE_TEXT: usize = 8000;

/// The locales that Discord has.
pub(crate) const LOCALES: [&str; 32] = [
    "bg", "cs", "da", "de", "el", "en-GB", "en-US", "es-419", "es-ES", "fi", "fr", "hi", "hr",
    "hu", "id", "it", "ja", "ko", "lt", "nl", "no", "pl", "pt-BR", "ro", "ru", "sv-SE", "th", "tr",
    "uk", "vi", "zh-CN", "zh-TW",
];

/// One word of a slash command's name, with the words that may follow it.
#[derive(Default)]
pub(crate) struct Node<'a> {
    /// The command whose name ends here.
    pub(crate) entry: Option<&'a Entry>,
    pub(crate) children: BTreeMap<&'a str, Node<'a>>,
}

impl<'a> Node<'a> {
    /// The nameless node above the slash commands among `entries`.
    pub(crate) fn root(entries: &[&'a Entry]) -> Self {
        let mut root = Self::default();
        for entry in entries.iter().filter(|entry| entry.is_slash()) {
            let words = entry.name.split(' ');
            words.fold(&mut root, |node, word| node.children.entry(word).or_default()).entry =
                Some(entry);
        }
        root
    }

    /// The commands that can be run at or below this node.
    pub(crate) fn leaves(&self) -> Vec<&'a Entry> {
        match self.children.is_empty() {
            true => self.entry.into_iter().collect(),
            false => self.children.values().flat_map(Self::leaves).collect(),
        }
    }

    /// Discord demands one of a parent too, which borrows it from the group of its name or else
    /// lists its subcommands.
    pub(crate) fn description(&self, word: &str, catalog: &Catalog) -> String {
        let of_group = || catalog.groups.get(word).map(|group| &group.summary);
        match self.entry.map(|entry| &entry.summary).or_else(of_group) {
            Some(summary) if !summary.is_empty() => clipped(summary, MAX_SUMMARY),
            _ => {
                let words = self.children.iter().map(|(word, child)| child.typed(word));
                clipped(&words.collect::<Vec<_>>().join(", "), MAX_SUMMARY)
            }
        }
    }

    /// Its word, in the language of its entries.
    pub(crate) fn typed<'w>(&self, word: &'w str) -> &'w str
    where
        'a: 'w,
    {
        let (mut node, mut depth) = (self, 0);
        while let (None, Some(child)) = (node.entry, node.children.values().next()) {
            (node, depth) = (child, depth + 1);
        }
        node.entry.and_then(|entry| entry.typed_name().rsplit(' ').nth(depth)).unwrap_or(word)
    }

    /// The length of each text at or below it.
    fn lengths(&self, word: &str, catalog: &Catalog) -> Vec<usize> {
        let params = self.entry.filter(|_| self.children.is_empty()).map_or(&[][..], Entry::params);
        let params = params.iter().flat_map(|param| {
            let choices = choices(param).flat_map(|(name, value)| [name, plain(value)]);
            [param.label().to_owned(), param.summary.clone()].into_iter().chain(choices)
        });
        let own = [self.typed(word).to_owned(), self.description(word, catalog)]
            .into_iter()
            .chain(params);
        let below = self.children.iter().flat_map(|(word, child)| child.lengths(word, catalog));
        own.map(|text| text.chars().count()).chain(below).collect()
    }

    fn size_fault(&self, word: &str, lengths: &[usize], counting: &str) -> Option<Problem> {
        let size = Some(lengths.iter().sum::<usize>()).filter(|size| *size > MAX_TREE_TEXT)?;
        Some(self.leaves().first()?.location.problem(Code::Discord, format!(
            "the names, descriptions and choices under `/{word}` have {size} characters{counting} \
             and Discord allows {MAX_TREE_TEXT}; shorten them, or split the command"
        )))
    }

    fn shape_faults(&self, path: &str, faults: &mut Vec<Problem>) {
        let count = self.children.len();
        faults.extend(
            rules::count_fault(&format_args!("`/{path}`"), count, "subcommands")
                .map(|fault| Problem::new(Code::Discord, fault)),
        );
        // Frameworks such as poise keep a parent's handler for text commands, and know not to
        // register it.
        if let Some(parent) = self.entry.filter(|entry| count > 0 && !entry.is_adopted()) {
            faults.push(parent.location.problem(
                Code::Discord,
                format!(
                    "`/{path}` has subcommands, so Discord cannot run it; make it one too, such as \
                 `/{path} show`"
                ),
            ));
        }
        for (word, child) in &self.children {
            child.shape_faults(&format!("{path} {word}"), faults);
        }
    }
}

/// Each choice as the menu names it, with its value.
pub(crate) fn choices(param: &Param) -> impl Iterator<Item = (String, &Value)> {
    param.choices.iter().map(|choice| {
        let name = choice.label.clone().unwrap_or_else(|| plain(&choice.value));
        match choice.summary.as_str() {
            "" => (name, &choice.value),
            summary => (clipped(&format!("{name}: {summary}"), MAX_SUMMARY), &choice.value),
        }
    })
}

/// serenity drops the permissions that it does not know, so only administrators would have them.
#[cfg(any(feature = "serenity012", feature = "poise06", feature = "poise07"))]
pub(super) fn unreadable_permissions(catalog: &Catalog) -> impl Iterator<Item = Problem> {
    use crate::entry::restriction::Rule;
    use crate::value::permissions::Permissions;
    let known = serenity::all::Permissions::all().bits();
    let commands = catalog
        .entries
        .iter()
        .filter(|entry| entry.kind != crate::EntryKind::Tool || entry.twin.is_none());
    commands.flat_map(move |entry| {
        entry.restrictions.iter().filter_map(move |restriction| {
            let Rule::Requires(needed) = restriction.rule else { return None };
            let lost = Permissions::from_bits(needed.bits() & !known).titles();
            (!lost.is_empty()).then(|| {
                entry.location.problem(Code::UnreadablePermission, format!(
                    "{} requires {}, which serenity cannot read, so on Discord only administrators \
                     can use it; require another permission or a role",
                    entry.subject(),
                    crate::text::listed(&lost, "and")
                ))
            })
        })
    })
}

/// The commands that their translations take past Discord's limit. `places` are the entries'.
pub(crate) fn translated_faults(
    source: &Catalog,
    editions: &Editions,
    places: &[usize],
) -> Vec<Problem> {
    let local = LOCALES.iter().filter_map(|locale| editions.for_people(locale, source));
    let trees: Vec<_> = local.map(|it| (Node::root(&it.at(places)), it)).collect();
    let fault = |(word, node): (&&str, &Node)| {
        let mut longest = node.lengths(word, source);
        // What is too long as it was written has been reported.
        node.size_fault(word, &longest, "").is_none().then_some(())?;
        for (tree, catalog) in &trees {
            let lengths = tree.children.get(word)?.lengths(word, catalog);
            longest.iter_mut().zip(lengths).for_each(|(most, it)| *most = it.max(*most));
        }
        node.size_fault(word, &longest, ", each in its longest language,")
    };
    Node::root(&source.at(places)).children.iter().filter_map(fault).collect()
}

/// Why Discord would refuse these entries, or leave one out of reach.
pub(crate) fn faults(catalog: &Catalog, offered: &[&Entry]) -> Vec<Problem> {
    let mut faults = Vec::from_iter(catalog.umbrella_fault(Code::Discord));
    let root = Node::root(offered);
    for (word, node) in &root.children {
        node.shape_faults(word, &mut faults);
        faults.extend(node.size_fault(word, &node.lengths(word, catalog), ""));
    }
    let (count, mend) = (root.children.len(), "gather some as subcommands");
    faults.extend(too_many(
        Code::Discord,
        count,
        "top-level slash commands",
        "Discord",
        MAX_COMMANDS,
        mend,
    ));

    let (mut on_users, mut on_messages) = (0, 0);
    for entry in offered {
        for invocation in &entry.invocations {
            let (title, count) = match invocation {
                Invocation::UserMenu(title) => (title, &mut on_users),
                Invocation::MessageMenu(title) => (title, &mut on_messages),
                Invocation::Slash | Invocation::Prefix(_) => continue,
            };
            *count += 1;
            if !(1..=MAX_MENU_TITLE).contains(&title.trim().chars().count())
                || title.trim() != title
            {
                faults.push(entry.location.problem(
                    Code::Discord,
                    format!(
                        "Discord refuses the menu title {title:?}; use 1 to {MAX_MENU_TITLE} \
                     characters, with no space at either end"
                    ),
                ));
            }
        }
    }
    for (count, things) in [(on_users, "user menu items"), (on_messages, "message menu items")] {
        faults.extend(too_many(
            Code::Discord,
            count,
            things,
            "Discord",
            MAX_MENU_ITEMS,
            "remove some",
        ));
    }
    faults
}
