//! Turns a tree of poise commands into entries: one for each command that can be run.

use super::conditions::restrictions;
use super::linked::Registration;
use super::sketch::{Gates, Identity, Sketch, below};
use crate::entry::Origin;
use crate::entry::local::{Localisation, context};
use crate::text::one_line;
use crate::value::problem::{Code, Location, Problem};
use crate::{Entry, Group, Invocation, Param, Restriction};
use selfknow_common::rules;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

/// With no prefix, poise takes a mention of the bot for one.
const MENTION: &str = "@bot ";

/// What is known of a command that `#[selfknow::poise::command]` registered.
pub(super) struct Source {
    pub(super) registration: &'static Registration,
    /// Its group, keywords and location.
    pub(super) place: Entry,
}

pub(super) struct Describer<'a> {
    pub(super) prefix: Option<&'a str>,
    pub(super) sources: &'a HashMap<&'a Identity, Source>,
    pub(super) groups: &'a [Arc<Group>],
    /// The host's words for the checks of a command, by its whole name.
    pub(super) checks: &'a [(String, String, Location)],
    pub(super) described: Described,
}

#[derive(Default)]
pub(super) struct Described {
    pub(super) entries: Vec<Entry>,
    pub(super) findings: Vec<Problem>,
    /// The names of the commands that have checks.
    pub(super) checked: Vec<String>,
}

/// What a command takes from those above it.
struct Above<'a> {
    /// The name, aliases, group, visibility, location and checks.
    parent: &'a Entry,
    /// The words of the parents that have no entry in which to say them.
    context: &'a str,
    gates: Gates,
    slash: bool,
    registration: &'a Value,
}

impl Describer<'_> {
    pub(super) fn add_tree(&mut self, top: &Sketch, location: &Location) {
        let parent = &Entry { location: location.clone(), ..Entry::command("", "") };
        let (gates, registration) = (Gates::default(), &top.registration);
        self.add(top, &Above { parent, context: "", gates, slash: true, registration });
    }

    fn add(&mut self, sketch: &Sketch, above: &Above) {
        let parent = self.inherited(sketch, above.parent);
        let (gates, slash) = (above.gates.and(sketch.gates), above.slash && sketch.slash);
        let mut entry = Entry {
            summary: one_line(&sketch.description),
            detail: paragraphs(&sketch.help_text, above.context),
            invocations: self.invocations(sketch, slash),
            ..parent.clone()
        };
        let mut about_parents = above.context.to_owned();
        if entry.invocations.is_empty() && !sketch.subcommands.is_empty() {
            if !entry.summary.is_empty() {
                let about = paragraphs(&entry.summary, &entry.detail);
                about_parents = format!("About `{}`: {about}", entry.name);
            }
            // A mention can still run such a parent, so the guard must know of it.
            entry.hidden = true;
        }
        if entry.invocations.is_empty() && sketch.text {
            entry.invocations.push(Invocation::Prefix(MENTION.to_owned()));
        }
        if entry.invocations.is_empty() && !sketch.subcommands.is_empty() {
            let fault = rules::description_fault(&entry.subject(), &entry.summary, &[&entry.name]);
            self.described
                .findings
                .extend(fault.map(|fault| entry.location.problem(Code::Description, fault)));
        }
        let faults = self.faults(sketch, &entry, gates);
        self.described
            .findings
            .extend(faults.map(|fault| entry.location.problem(Code::Poise, fault)));

        if !entry.invocations.is_empty() {
            let own = restrictions(sketch, gates, above.registration, &entry.invocations);
            entry.restrictions.splice(..0, own);
            if !entry.invocations.iter().any(|way| matches!(way, Invocation::Prefix(_))) {
                entry.aliases.clear();
            }
            let params = self.params(sketch, entry.is_slash());
            self.described.entries.push(params.into_iter().fold(entry, Entry::with_param));
        }
        let above = Above { parent: &parent, context: &about_parents, gates, slash, ..*above };
        sketch.subcommands.iter().for_each(|subcommand| self.add(subcommand, &above));
    }

    /// The part of a command's entry that its subcommands take on.
    fn inherited(&mut self, sketch: &Sketch, parent: &Entry) -> Entry {
        let name = below(&parent.name, &sketch.name);
        let own_aliases = sketch.aliases.iter().map(|alias| below(&parent.name, alias));
        let through_parent = parent.aliases.iter().map(|alias| below(alias, &sketch.name));
        let mut entry = Entry {
            aliases: own_aliases.chain(through_parent).collect(),
            hidden: parent.hidden || sketch.hidden,
            origin: Origin::Adopted,
            name,
            ..parent.clone()
        };
        // A subcommand keeps its parent's, whose name is part of its own.
        let owner = format!("command {}", entry.name);
        entry.localisations.extend(sketch.localised.iter().map(|it| Localisation {
            locale: it.locale.clone(),
            context: context(&owner, it.param.as_deref(), it.field),
            source: one_line(&it.source),
            text: it.text.clone(),
        }));
        if let Some(Source { place, .. }) = self.sources.get(&sketch.identity) {
            // A subcommand stays beside its parent, unless a group that is new to it holds it.
            match place.groups.chosen() {
                [nearest, ..] if !entry.groups.chosen().contains(nearest) => {
                    let inwards = place.groups.chosen().iter().rev();
                    inwards.for_each(|group| entry.groups.enter(group.clone()));
                }
                [] if parent.name.is_empty() => entry.groups = place.groups.clone(),
                known => known.iter().for_each(|group| entry.groups.enclose(group)),
            }
            entry.keywords.extend(place.keywords.iter().cloned());
            entry.location = place.location.clone();
        }
        let category = one_line(&sketch.category);
        if !category.is_empty() {
            let folded = category.to_lowercase();
            let declared = self.groups.iter().find(|group| group.name.to_lowercase() == folded);
            entry = entry.with_group(declared.map_or(&category, |group| &group.name));
        }
        if let Some(Invocation::UserMenu(title) | Invocation::MessageMenu(title)) = &sketch.menu {
            entry.keywords.push(title.clone());
        }
        if sketch.has_checks {
            let words = self.checks.iter().filter(|(name, ..)| *name == entry.name);
            let mut words: Vec<&str> = words.map(|(_, words, _)| words.as_str()).collect();
            if words.is_empty() {
                words.push("has extra conditions");
            }
            let described =
                |words| Restriction { is_delegated: true, ..Restriction::described(words) };
            entry.restrictions.extend(words.into_iter().map(described));
            self.described.checked.push(entry.name.clone());
        }
        entry
    }

    fn invocations(&self, sketch: &Sketch, slash: bool) -> Vec<Invocation> {
        // Discord cannot run a slash command that has subcommands.
        let slash = slash && !sketch.subcommands.iter().any(|subcommand| subcommand.slash);
        let text = self.prefix.filter(|_| sketch.text);
        let text = text.map(|prefix| Invocation::Prefix(prefix.to_owned()));
        [slash.then_some(Invocation::Slash), text, sketch.menu.clone()]
            .into_iter()
            .flatten()
            .collect()
    }

    fn params(&self, sketch: &Sketch, slash: bool) -> Vec<Param> {
        let mut params = sketch.params.clone();
        let Some(source) = self.sources.get(&sketch.identity) else { return params };
        let written = source.registration.parameters;
        let place = |param: &Param| written.iter().position(|(name, _)| *name == param.name);
        for param in &mut params {
            param.detail = place(param).map(|at| written[at].1.to_owned()).unwrap_or_default();
        }
        // poise lists the required ones first, but reads typed text in the function's order.
        if !slash {
            params.sort_by_key(place);
        }
        params
    }

    /// What is wrong in ways that only poise's commands can be.
    fn faults(
        &self,
        sketch: &Sketch,
        entry: &Entry,
        gates: Gates,
    ) -> impl Iterator<Item = String> + use<> {
        let subject = entry.subject();
        let (is_parent, runs) = (!sketch.subcommands.is_empty(), !entry.invocations.is_empty());
        let needs_mention = self.prefix.is_none() && sketch.text && !sketch.slash;
        let faults = [
            (!is_parent && !runs).then(|| {
                format!(
                    "nobody can reach {subject}; make it a `prefix_command`, or make it and all \
                     its parents `slash_command`s"
                )
            }),
            (needs_mention && sketch.menu.is_none()).then(|| {
                format!(
                    "{subject} is a text command and no prefix was given, so it is shown as \
                     `{MENTION}{}`; give the prefix to `.poise(..)` or `.poise_prefix(..)`",
                    entry.name
                )
            }),
            (sketch.menu.is_some() && entry.name != sketch.name).then(|| {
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
        ];
        faults.into_iter().flatten()
    }
}

/// poise's help text keeps its line breaks, as bots lay out examples with them.
fn paragraphs(first: &str, second: &str) -> String {
    let text = format!("{}\n\n{second}", first.trim());
    text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
