//! Gathers the listed and the registered commands when the bot is built.

use super::annotation::Annotation;
use super::definition::{Definition, Identity};
use super::describe::{Described, Describer, Source};
use super::linked::{Maker, Registration};
use super::roster::{Listed, Registered, Roster};
use crate::bot::builtin;
use crate::bot::extension::{Extension, ForeignItem, Installation};
use crate::catalog::collect::collect_items;
use crate::catalog::taken;
use crate::entry::linked::{Item, items};
use crate::text::suggestion;
use crate::value::problem::{Code, Location, Problem};
use crate::{Entry, EntryKind, Invocation};
use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// What the builder has been told about poise.
#[derive(Clone, Default)]
pub(super) struct PoiseCommands {
    pub(super) lists: Vec<Listed>,
    pub(super) prefix: Option<String>,
    /// A command's name, the words for its checks, and where they were given.
    pub(super) checks: Vec<(String, String, Location)>,
    /// One at most for each command.
    pub(super) annotations: Vec<Annotation>,
}

/// A `#[selfknow::poise::command]` anywhere in the program.
struct Linked {
    item: &'static Item,
    registration: &'static Registration,
    location: Location,
    identity: Identity,
    /// `None` for a generic function.
    definition: Option<Definition>,
}

impl Extension for PoiseCommands {
    fn install(&self, bot: &mut Installation) {
        let modules = bot.modules;
        let is_included = |item: &Item| modules.iter().any(|module| module.holds(item));
        let linked = linked();
        let included = || linked.iter().filter(|linked| is_included(linked.item));
        let listed = self.lists.iter();
        let mut trees: Vec<(&Definition, &Location)> = listed
            .flat_map(|list| list.definitions.iter().map(|top| (top, &list.location)))
            .collect();

        // Parents outside the included modules count too, or a subcommand would slip out of theirs.
        let definitions = linked.iter().flat_map(|linked| &linked.definition);
        let subcommands = definitions.flat_map(|definition| &definition.subcommands);
        let placed = identities(trees.iter().map(|(top, _)| *top).chain(subcommands));
        let mut registered = Vec::new();
        for Linked { registration, location, identity, definition, .. } in included() {
            if let (Some(make), Some(top), false) =
                (registration.make, definition, placed.contains(identity))
            {
                bot.problems.extend(clash(top, location, &trees));
                trees.push((top, location));
                registered.push(Registered { make, location: location.clone() });
            }
        }

        let used = identities(trees.iter().map(|(top, _)| *top));
        let sources = sources(linked.iter().filter(|it| used.contains(&it.identity)), bot);
        let mut describer = Describer {
            prefix: self.prefix.as_deref(),
            sources: &sources,
            groups: &bot.parts.groups,
            checks: &self.checks,
            annotations: &self.annotations,
            described: Described::default(),
        };
        trees.iter().for_each(|(top, location)| describer.add_tree(top, location));
        let Described { entries, mut findings, names, checked } = describer.described;
        findings.extend(included().filter(|it| !used.contains(&it.identity)).map(left_out));
        bot.problems
            .extend(self.stray_checks(&checked, &names).chain(self.stray_annotations(&names)));

        let has_slash = trees.iter().any(|(top, _)| !top.registration.is_null());
        let has_help = trees.iter().any(|(top, _)| top.name.eq_ignore_ascii_case("help"));
        bot.parts.entries.extend(entries.into_iter().map(Arc::new));
        let help = self.help(&bot.parts.entries, has_slash).filter(|_| !has_help);
        bot.parts.entries.extend(help.clone());
        bot.findings.extend(findings);
        bot.state.insert(Roster { lists: self.lists.clone(), registered, help });
    }
}

impl PoiseCommands {
    /// The built-in `/help`, which can now be typed after the prefix too.
    fn help(&self, own: &[Arc<Entry>], has_slash: bool) -> Option<Arc<Entry>> {
        let help = builtin::entries(own).into_iter().find(|it| it.kind == EntryKind::Command)?;
        let mut ways = vec![Invocation::Slash];
        ways.extend(self.prefix.clone().map(Invocation::Prefix));
        // A bot with only text commands may never register any with Discord.
        if !has_slash {
            ways.reverse();
        }
        Some(Arc::new(help.with_invocations(ways).adopted()))
    }

    fn stray_annotations(&self, names: &[String]) -> impl Iterator<Item = Problem> {
        let stray = self.annotations.iter().filter(|it| !it.may_be_absent);
        let stray = stray.filter(|it| !names.contains(&it.command));
        stray.map(|Annotation { command, location, .. }| {
            let mend = suggestion(command, names.iter().map(String::as_str));
            let mend = mend
                .as_deref()
                .unwrap_or("give its whole name, with no prefix, or add `if_present()`");
            location.problem(
                Code::UnknownName,
                format!("there is no poise command `{command}` to annotate; {mend}"),
            )
        })
    }

    fn stray_checks(&self, checked: &[String], names: &[String]) -> impl Iterator<Item = Problem> {
        let is_excused = move |name: &String| {
            !names.contains(name)
                && self.annotations.iter().any(|it| it.may_be_absent && it.command == *name)
        };
        let stray =
            self.checks.iter().filter(move |(it, ..)| !checked.contains(it) && !is_excused(it));
        stray.map(|(name, _, location)| {
            let mend = suggestion(name, checked.iter().map(String::as_str));
            let mend = mend.as_deref().unwrap_or("name the command on which the check is written");
            location.problem(
                Code::UnknownName,
                format!("no poise command `{name}` has a `check` to describe; {mend}"),
            )
        })
    }
}

/// In an order that does not depend on the linker.
fn linked() -> Vec<Linked> {
    let read = |item: &'static Item| {
        let registration: &Registration =
            (ForeignItem::by(item)?.data as &dyn Any).downcast_ref()?;
        let definition = registration.make.map(|make| make().definition());
        let maker = Identity::Maker(Maker(item.module, item.name()));
        let identity = definition.as_ref().map_or(maker, |definition| definition.identity.clone());
        let location = item.location();
        Some(Linked { item, registration, location, identity, definition })
    };
    let mut linked: Vec<Linked> = items().unwrap_or_default().iter().filter_map(read).collect();
    linked.sort_by_key(|Linked { item, .. }| (item.module, item.line(), item.name()));
    linked
}

fn identities<'a>(tops: impl Iterator<Item = &'a Definition>) -> HashSet<&'a Identity> {
    tops.flat_map(Definition::family).map(|definition| &definition.identity).collect()
}

/// Finds each command's groups, and adds to the bot those that it does not have yet.
fn sources<'a>(
    linked: impl Iterator<Item = &'a Linked> + Clone,
    bot: &mut Installation,
) -> HashMap<&'a Identity, Source> {
    let collected = collect_items(linked.clone().map(|linked| linked.item));
    bot.problems.extend(collected.problems);
    for group in collected.groups {
        let groups = &mut bot.parts.groups;
        if !groups.iter().any(|own| (&own.name, &own.location) == (&group.name, &group.location)) {
            groups.push(Arc::new(group));
        }
    }
    let source = |(linked, place): (&'a Linked, Entry)| {
        (&linked.identity, Source { registration: linked.registration, place })
    };
    linked.zip(collected.entries).map(source).collect()
}

/// Of two commands with one name poise runs the first, and nobody chose the order of these.
fn clash(
    top: &Definition,
    location: &Location,
    earlier: &[(&Definition, &Location)],
) -> Option<Problem> {
    let is_text = |definition: &Definition| definition.family().iter().any(|member| member.text);
    let (_, first) = earlier.iter().find(|(other, _)| {
        let typed = || (top.slash && other.slash) || (is_text(top) && is_text(other));
        (other.name == top.name && typed()) || (top.menu.is_some() && top.menu == other.menu)
    })?;
    Some(taken(&format!("command `{}`", top.name), location, first))
}

fn left_out(Linked { item, location, definition, .. }: &Linked) -> Problem {
    let why = match definition {
        Some(_) => "it is a subcommand, and its parent is not; include the parent's module",
        None => {
            "it is generic, so it cannot register itself; list it in `.poise(..)` or under a parent"
        }
    };
    location.problem(Code::Poise, format!("`{}` is not part of the bot: {why}", item.name()))
}
