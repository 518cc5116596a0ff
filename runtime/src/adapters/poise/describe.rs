//! Turns a tree of poise commands into entries: one for each command that can be run.

use super::annotation::Annotation;
use super::conditions::{Discord, poises, registered_gates, restrictions};
use super::definition::{Definition, Gates, Identity, below};
use super::faults::{MENTION, faults};
use super::linked::Registration;
use super::text_form::TextForm;
use super::tool;
use crate::entry::Origin;
use crate::entry::local::{Localisation, context};
use crate::text::one_line;
use crate::value::problem::{Code, Location, Problem};
use crate::{Entry, Group, Invocation, Restriction};
use selfknow_common::rules;
use std::collections::HashMap;
use std::sync::Arc;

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
    pub(super) annotations: &'a [Annotation],
    pub(super) described: Described,
}

#[derive(Default)]
pub(super) struct Described {
    pub(super) entries: Vec<Entry>,
    pub(super) findings: Vec<Problem>,
    /// The whole name of every command.
    pub(super) names: Vec<String>,
    /// Those of the commands that have checks.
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
    /// Those of the top-level command in Discord.
    registered: Gates,
}

impl<'a> Describer<'a> {
    pub(super) fn add_tree(&mut self, top: &Definition, location: &Location) {
        let parent = &Entry { location: location.clone(), ..Entry::command("", "") };
        let (gates, registered) = (Gates::default(), registered_gates(&top.registration));
        self.add(top, &Above { parent, context: "", gates, slash: true, registered });
    }

    fn add(&mut self, definition: &Definition, above: &Above) {
        let parent = self.inherited(definition, above.parent);
        let (gates, slash) = (above.gates.and(definition.gates), above.slash && definition.slash);
        let mut entry = Entry {
            summary: one_line(&definition.description),
            detail: paragraphs(&definition.help_text, above.context),
            invocations: self.invocations(definition, slash),
            ..parent.clone()
        };
        let mut about_parents = above.context.to_owned();
        if entry.invocations.is_empty() && !definition.subcommands.is_empty() {
            if !entry.summary.is_empty() {
                let about = paragraphs(&entry.summary, &entry.detail);
                about_parents = format!("About `{}`: {about}", entry.name);
            }
            // A mention can still run such a parent, so the guard must know of it.
            entry.hidden = true;
        }
        if entry.invocations.is_empty() && definition.text {
            entry.invocations.push(Invocation::Prefix(MENTION.to_owned()));
        }
        if entry.invocations.is_empty() && !definition.subcommands.is_empty() {
            let fault = rules::description_fault(&entry.subject(), &entry.summary, &[&entry.name]);
            self.described
                .findings
                .extend(fault.map(|fault| entry.location.problem(Code::Description, fault)));
        }
        let faults = faults(definition, &entry, self.prefix.is_some(), gates, above.registered);
        self.described
            .findings
            .extend(faults.map(|fault| entry.location.problem(Code::Poise, fault)));
        self.described.names.push(entry.name.clone());
        self.finish(definition, entry, gates, above.registered);
        let above = Above { parent: &parent, context: &about_parents, gates, slash, ..*above };
        definition.subcommands.iter().for_each(|subcommand| self.add(subcommand, &above));
    }

    /// Gives the entry its arguments and its gates, and adds it, with its tool if it has one.
    fn finish(
        &mut self,
        definition: &Definition,
        mut entry: Entry,
        gates: Gates,
        registered: Gates,
    ) {
        let annotation = self.annotation(&entry.name);
        let form = self.text_form(definition, &entry, annotation);
        let is_text = |way: &&Invocation| matches!(way, Invocation::Prefix(_));
        let text_way = entry.invocations.iter().find(is_text).cloned();
        let wish = annotation.filter(|it| it.is_tool);
        let obstacle = tool::obstacle(definition, form.as_ref());
        self.described.findings.extend(wish.zip(obstacle.as_ref()).map(|(wish, why)| {
            wish.location.problem(Code::Poise, format!("{} is no tool, as {why}", entry.subject()))
        }));
        let Some(form) = form else { return };

        let params = match (entry.is_slash(), &text_way) {
            (true, _) => form.as_options(definition),
            (false, Some(_)) => form.params.clone(),
            // A menu item's one parameter is what it was opened on.
            (false, None) => Vec::new(),
        };
        entry = params.into_iter().fold(entry, Entry::with_param);
        entry.examples.extend(annotation.into_iter().flat_map(|it| it.examples.clone()));
        match &text_way {
            Some(_) => entry.text_usage = form.usage(),
            None => entry.aliases.clear(),
        }
        let with_gates = |when| {
            [restrictions(definition, gates, registered, when), entry.restrictions.clone()].concat()
        };
        let own = with_gates(match entry.invocations.iter().all(|way| is_text(&way)) {
            _ if !definition.text => Discord::Always,
            true => Discord::Never,
            false => Discord::InItsMenus,
        });
        if let (Some(wish), None) = (wish, obstacle) {
            self.described.findings.extend(tool::doubt(&form).map(|why| {
                let message = format!("a model's calls of {} may fail, as {why}", entry.subject());
                wish.location.problem(Code::Poise, message)
            }));
            // A model must not be the way around what Discord keeps a person from.
            let mut restrictions = with_gates(Discord::Always);
            restrictions.extend(wish.confirms.then(Restriction::confirm));
            let way = text_way.unwrap_or_else(|| Invocation::Prefix(MENTION.to_owned()));
            let typed = Entry { text_usage: form.usage(), ..entry.clone() };
            let tool = tool::tool(&typed, &way, form, restrictions);
            entry.twin = Some(tool.name.clone());
            self.described.entries.push(tool);
        }
        self.described.entries.push(Entry { restrictions: own, ..entry });
    }

    /// `None` for a command that only leads to its subcommands.
    fn text_form(
        &mut self,
        definition: &Definition,
        entry: &Entry,
        annotation: Option<&Annotation>,
    ) -> Option<TextForm> {
        let written = self.sources.get(&definition.identity).map(|it| it.registration.parameters);
        let mut form = TextForm::new(definition, written);
        if let Some(Annotation { usage, examples, location, .. }) = annotation {
            let fault = match usage {
                Some(_) if !definition.text => {
                    Some("is for a text command, which this is not".to_owned())
                }
                Some(line) => form.take_usage(line, &entry.name),
                None => None,
            };
            let subject = entry.subject();
            let faults = [
                fault.map(|fault| format!("the usage of {subject} {fault}")),
                (entry.invocations.is_empty() && !examples.is_empty()).then(|| {
                    format!("{subject} does not run, so give the example to a subcommand")
                }),
            ];
            self.described
                .findings
                .extend(faults.into_iter().flatten().map(|it| location.problem(Code::Poise, it)));
        }
        (!entry.invocations.is_empty()).then_some(form)
    }

    fn annotation(&self, name: &str) -> Option<&'a Annotation> {
        self.annotations.iter().find(|it| it.command == name)
    }

    /// The part of a command's entry that its subcommands take on.
    fn inherited(&mut self, definition: &Definition, parent: &Entry) -> Entry {
        let name = below(&parent.name, &definition.name);
        let own_aliases = definition.aliases.iter().map(|alias| below(&parent.name, alias));
        let through_parent = parent.aliases.iter().map(|alias| below(alias, &definition.name));
        let mut entry = Entry {
            aliases: own_aliases.chain(through_parent).collect(),
            hidden: parent.hidden || definition.hidden,
            origin: Origin::Adopted,
            name,
            ..parent.clone()
        };
        // A subcommand keeps its parent's, whose name is part of its own.
        let owner = format!("command {}", entry.name);
        entry.localisations.extend(definition.localised.iter().map(|it| Localisation {
            locale: it.locale.clone(),
            context: context(&owner, it.param.as_deref(), it.field),
            source: one_line(&it.source),
            text: it.text.clone(),
        }));
        if let Some(Source { place, .. }) = self.sources.get(&definition.identity) {
            // A subcommand stays beside its parent, unless a group that is new to it holds it.
            match place.groups.chosen() {
                [nearest, ..] if !entry.groups.chosen().contains(nearest) => {
                    let inwards = place.groups.chosen().iter().rev();
                    inwards.for_each(|group| entry.groups.enter(group.clone()));
                }
                [] if parent.name.is_empty() => entry.groups = place.groups.clone(),
                known => known.iter().for_each(|group| entry.groups.enclose(group)),
            }
            entry.groups.take_module_of(&place.groups);
            entry.keywords.extend(place.keywords.iter().cloned());
            entry.location = place.location.clone();
        }
        let category = one_line(&definition.category);
        if !category.is_empty() {
            let folded = category.to_lowercase();
            let declared = self.groups.iter().find(|group| group.name.to_lowercase() == folded);
            entry = entry.with_group(declared.map_or(&category, |group| &group.name));
        }
        if let Some(Invocation::UserMenu(title) | Invocation::MessageMenu(title)) = &definition.menu
        {
            entry.keywords.push(title.clone());
        }
        let annotation = self.annotation(&entry.name);
        let restrictions = annotation.map_or(&[][..], |it| &it.restrictions);
        entry.keywords.extend(annotation.into_iter().flat_map(|it| it.keywords.clone()));
        entry.restrictions.extend_from_slice(restrictions);
        if definition.has_checks {
            let words = self.checks.iter().filter(|(name, ..)| *name == entry.name);
            let mut words: Vec<&str> = words.map(|(_, words, _)| words.as_str()).collect();
            if words.is_empty() && restrictions.is_empty() {
                words.push("has extra conditions");
            }
            let described = |words| poises(definition, Restriction::described(words));
            entry.restrictions.extend(words.into_iter().map(described));
            self.described.checked.push(entry.name.clone());
        }
        entry
    }

    fn invocations(&self, definition: &Definition, slash: bool) -> Vec<Invocation> {
        // Discord cannot run a slash command that has subcommands.
        let slash = slash && !definition.subcommands.iter().any(|subcommand| subcommand.slash);
        let text = self.prefix.filter(|_| definition.text);
        let text = text.map(|prefix| Invocation::Prefix(prefix.to_owned()));
        [slash.then_some(Invocation::Slash), text, definition.menu.clone()]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// poise's help text keeps its line breaks, as bots lay out examples with them.
fn paragraphs(first: &str, second: &str) -> String {
    let text = format!("{}\n\n{second}", first.trim());
    text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
