//! Turns the statics of the included modules into entries and groups.

use super::parameters::{Schemas, joined};
use crate::entry::adapter::Adapter;
use crate::entry::call::Handler;
use crate::entry::group::Group;
use crate::entry::linked::{Body, Item, Module, Opt, items};
use crate::entry::membership::Membership;
use crate::entry::restriction::Restriction;
use crate::entry::{Entry, EntryKind};
use crate::text::{listed, strings};
use crate::value::button::Button;
use crate::value::permissions::Permissions;
use crate::value::problem::{Code, Location, Problem};
use selfknow_common::packed::Field;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

#[derive(Default)]
pub(crate) struct Collected {
    pub(crate) entries: Vec<Entry>,
    pub(crate) groups: Vec<Group>,
    pub(crate) problems: Vec<Problem>,
}

impl Module {
    pub(crate) fn holds(self, item: &Item) -> bool {
        item.module
            .strip_prefix(self.path)
            .is_some_and(|below| below.is_empty() || below.starts_with("::"))
    }

    pub(crate) fn is_empty(self) -> bool {
        !items().unwrap_or_default().iter().any(|item| self.holds(item))
    }
}

pub(crate) fn included(modules: &[Module]) -> impl Iterator<Item = &'static Item> {
    items()
        .unwrap_or_default()
        .iter()
        .filter(|item| modules.iter().any(|module| module.holds(item)))
}

pub(crate) fn collect(modules: &[Module]) -> Collected {
    collect_items(included(modules).filter(|item| !matches!(item.body, Body::Foreign(_))))
}

/// A foreign item gives an entry with only its group, keywords and location, for its adapter to fill.
pub(crate) fn collect_items(wanted: impl Iterator<Item = &'static Item>) -> Collected {
    let mut collector = Collector::default();
    // Every linked group counts, so that including a submodule alone sheds no restriction.
    for group in items().unwrap_or_default().iter().filter(|item| item.is_group()) {
        let siblings = collector.groups_in.entry(group.module).or_default();
        siblings.insert(siblings.partition_point(|sibling| sibling.name() < group.name()), group);
    }
    wanted.for_each(|item| collector.add(item));
    for item in std::mem::take(&mut collector.used_groups).into_values() {
        let group = collector.group(item);
        collector.collected.groups.push(group);
    }
    collector.collected
}

#[derive(Default)]
struct Collector {
    groups_in: HashMap<&'static str, Vec<&'static Item>>,
    used_groups: BTreeMap<(&'static str, &'static str, u32), &'static Item>,
    schemas: Schemas,
    collected: Collected,
}

impl Collector {
    fn add(&mut self, item: &'static Item) {
        let entry_kind = match item.body {
            Body::Group(_) => return self.use_group(item),
            Body::Command(_) | Body::Foreign(_) => EntryKind::Command,
            Body::Tool(_) if item.field(Field::Attachment).is_some() => EntryKind::Attachment,
            Body::Tool(_) => EntryKind::Tool,
        };
        let mut entry = Entry::new(entry_kind, item.name().to_owned(), &docs(item));
        entry.location = item.location();
        if let Some(adapter) = Adapter::of(item) {
            let (types, needs) = adapter.describe();
            entry.signature = Arc::new(self.schemas.signature(item, types));
            (entry.needs, entry.handler) = (Some(needs), Some(Handler::Linked(adapter)));
            entry.asks = item.field(Field::Asks).is_some();
        }
        self.place(item, &mut entry);
        let mut entry = item.options.iter().fold(entry, apply);
        if let Some(name) = item.field(Field::AlsoTool) {
            let (aliases, invocations) = Default::default();
            let twin = Some(entry.name.clone());
            let tool = Entry {
                kind: EntryKind::Tool,
                name: name.to_owned(),
                aliases,
                invocations,
                twin,
                ..entry.clone()
            };
            self.collected.entries.push(tool);
            let (agents, toolbox, output_schema) = Default::default();
            entry = Entry { twin: Some(name.to_owned()), agents, toolbox, output_schema, ..entry };
        }
        self.collected.entries.push(if entry_kind == EntryKind::Attachment {
            entry.blocking()
        } else {
            entry
        });
    }

    /// Gives the entry its group, and the groups whose restrictions it takes on.
    fn place(&mut self, item: &Item, entry: &mut Entry) {
        let named = item.options.iter().find_map(|option| match option {
            Opt::Group(id) => {
                self.groups_in.get(id.module)?.iter().find(|group| group.name() == id.name).copied()
            }
            _ => None,
        });
        let mut holders: Vec<&Item> = named.into_iter().collect();
        self.enclose(item, Some(item.module), &mut holders);
        entry.groups = Membership::of_module(item.module);
        holders.iter().rev().for_each(|group| entry.groups.enter(group.name().to_owned()));
        holders.into_iter().for_each(|group| self.use_group(group));
    }

    fn use_group(&mut self, group: &'static Item) {
        if self.used_groups.insert((group.module, group.name(), group.line()), group).is_none() {
            let above = self.above(group);
            above.into_iter().for_each(|group| self.use_group(group));
        }
    }

    fn above(&mut self, group: &'static Item) -> Vec<&'static Item> {
        let mut holders = vec![group];
        self.enclose(group, parent(group.module), &mut holders);
        holders.split_off(1)
    }

    /// Adds the groups of `module` and of each module above it, nearest first.
    fn enclose(&mut self, item: &Item, module: Option<&str>, holders: &mut Vec<&'static Item>) {
        for module in std::iter::successors(module, |module| parent(module)) {
            let Some(groups) = self.groups_in.get(module) else { continue };
            let restricts = |group: &&Item| {
                group
                    .options
                    .iter()
                    .any(|option| !matches!(option, Opt::Keywords(_) | Opt::Docs(_)))
            };
            if holders.iter().any(|holder| holder.module == module) {
                continue;
            } else if let [only] = groups[..] {
                holders.push(only);
            } else if holders.is_empty() || groups.iter().any(restricts) {
                let names: Vec<String> =
                    groups.iter().map(|group| format!("`{}`", group.name())).collect();
                let name_one = if item.is_group() { "" } else { "name one with `group = ..`, or " };
                self.collected.problems.push(item.location().problem(
                    Code::Module,
                    format!(
                        "module `{module}` has the groups {}, so it is unclear which holds `{}`; \
                     {name_one}give each group a module of its own",
                        listed(&names, "and"),
                        item.name(),
                    ),
                ));
            }
        }
    }

    fn group(&mut self, item: &'static Item) -> Group {
        let mut group = Group::new(item.name(), &docs(item));
        (group.location, group.is_linked) = (item.location(), true);
        group.above = self.above(item).iter().map(|group| group.name().to_owned()).collect();
        for option in item.options {
            match option {
                Opt::Hidden => group.hidden = true,
                Opt::Keywords(words) => group.keywords.extend(strings(words.iter().copied())),
                other => group.restrictions.extend(restriction(other)),
            }
        }
        group
    }
}

fn apply(entry: Entry, option: &Opt) -> Entry {
    match option {
        Opt::Hidden => entry.hidden(),
        Opt::ReadOnly => entry.read_only(),
        Opt::Destructive => entry.destructive(),
        Opt::NoReceipt => entry.without_receipt(),
        Opt::Blocking => entry.blocking(),
        Opt::PassesOn => entry.passes_on(),
        Opt::Buttons(all) => all
            .iter()
            .map(|(label, line)| Button::new(label, *line))
            .fold(entry, Entry::with_button),
        Opt::Example(text, file, line) => {
            entry.with_example_at(text, Location::source(file, *line))
        }
        Opt::Output(schema) => Entry { output_schema: Some(*schema), ..entry },
        Opt::Toolbox => entry.toolbox(),
        Opt::Aliases(names) => entry.with_aliases(names.iter().copied()),
        Opt::Keywords(words) => entry.with_keywords(words.iter().copied()),
        Opt::Agents(agents) => entry.with_agents(agents.iter().copied()),
        Opt::Mime(patterns) => entry.with_mime(patterns.iter().copied()),
        Opt::Extensions(extensions) => entry.with_extensions(extensions.iter().copied()),
        other => restriction(other).into_iter().fold(entry, Entry::with_restriction),
    }
}

fn restriction(option: &Opt) -> Option<Restriction> {
    Some(match *option {
        Opt::GuildOnly => Restriction::guild_only(),
        Opt::DmOnly => Restriction::dm_only(),
        Opt::OwnerOnly => Restriction::owner_only(),
        Opt::Requires(bits) => Restriction::requires(Permissions::from_bits(bits)),
        Opt::Roles(roles) => Restriction::roles(roles.iter().copied()),
        Opt::Check(function, description) => Restriction::check_with(function, description),
        Opt::AsyncCheck(function, description) => Restriction::async_check(function, description),
        Opt::Confirm => Restriction::confirm(),
        Opt::Cooldown(times, period, per) => {
            Restriction::cooldown(times, Duration::from_millis(period), per)
        }
        Opt::Timeout(limit) => Restriction::timeout(Duration::from_millis(limit)),
        _ => return None,
    })
}

fn parent(module: &str) -> Option<&str> {
    Some(module.rsplit_once("::")?.0)
}

fn docs(item: &Item) -> Cow<'static, str> {
    let computed = |option: &Opt| if let Opt::Docs(it) = option { Some(joined(it)) } else { None };
    let literal = item.field(Field::Docs).map(Cow::Borrowed);
    literal.or_else(|| item.options.iter().find_map(computed)).unwrap_or_default()
}
