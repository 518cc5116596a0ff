//! Turns the statics of the included modules into entries and groups.

use crate::entry::arg::Variant;
use crate::entry::call::Handler;
use crate::entry::group::Group;
use crate::entry::linked::{self, Body, Item, Kind, Module, Opt, Rule, items};
use crate::entry::membership::Membership;
use crate::entry::param::{Offered, Param};
use crate::entry::restriction::Restriction;
use crate::entry::{Entry, EntryKind, Signature};
use crate::schema;
use crate::text::{listed, strings};
use crate::value::button::Button;
use crate::value::permissions::Permissions;
use crate::value::problem::{Code, Location, Problem};
use schemars::{Schema, SchemaGenerator};
use selfknow_common::rules;
use serde_json::Value;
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
    for group in items().unwrap_or_default().iter().filter(|item| matches!(item.body, Body::Group))
    {
        let siblings = collector.groups_in.entry(group.module).or_default();
        siblings.insert(siblings.partition_point(|sibling| sibling.name < group.name), group);
    }
    wanted.for_each(|item| collector.add(item));
    for item in std::mem::take(&mut collector.used_groups).into_values() {
        let group = collector.group(item);
        collector.collected.groups.push(group);
    }
    collector.collected
}

type TypeSchema = Result<(Arc<Value>, bool), String>;

#[derive(Default)]
struct Collector {
    groups_in: HashMap<&'static str, Vec<&'static Item>>,
    used_groups: BTreeMap<(&'static str, &'static str, u32), &'static Item>,
    /// Each type's schema without null, and whether it had null, by the address of its function.
    schemas: HashMap<usize, TypeSchema>,
    collected: Collected,
}

impl Collector {
    fn add(&mut self, item: &'static Item) {
        let (kind, params, needs, handler) = match item.body {
            Body::Group => return self.use_group(item),
            Body::Foreign(_) => (Kind::Command, &[][..], None, None),
            Body::Handler { kind, params, needs, adapter } => {
                (kind, params, Some(needs), Some(Handler::Linked(adapter)))
            }
        };
        let entry_kind = match kind {
            Kind::Command | Kind::CommandAndTool(_) => EntryKind::Command,
            Kind::Tool => EntryKind::Tool,
            Kind::Attachment => EntryKind::Attachment,
        };
        let mut entry = Entry::new(entry_kind, item.name.to_owned(), &joined(item.docs));
        entry.location = location(item);
        entry.signature = Arc::new(self.signature(params));
        (entry.needs, entry.handler) = (needs, handler);
        self.place(item, &mut entry);
        let mut entry = item.options.iter().fold(entry, apply);
        if let Kind::CommandAndTool(name) = kind {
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
                self.groups_in.get(id.module)?.iter().find(|group| group.name == id.name).copied()
            }
            _ => None,
        });
        let mut holders: Vec<&Item> = named.into_iter().collect();
        self.enclose(item, Some(item.module), &mut holders);
        entry.groups = label(item.module).map(Membership::label).unwrap_or_default();
        holders.iter().rev().for_each(|group| entry.groups.enter(group.name.to_owned()));
        holders.into_iter().for_each(|group| self.use_group(group));
    }

    fn use_group(&mut self, group: &'static Item) {
        if self.used_groups.insert((group.module, group.name, group.line), group).is_none() {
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
                group.options.iter().any(|option| !matches!(option, Opt::Keywords(_)))
            };
            if holders.iter().any(|holder| holder.module == module) {
                continue;
            } else if let [only] = groups[..] {
                holders.push(only);
            } else if holders.is_empty() || groups.iter().any(restricts) {
                let names: Vec<String> =
                    groups.iter().map(|group| format!("`{}`", group.name)).collect();
                let name_one = if matches!(item.body, Body::Group) {
                    ""
                } else {
                    "name one with `group = ..`, or "
                };
                self.collected.problems.push(location(item).problem(
                    Code::Module,
                    format!(
                        "module `{module}` has the groups {}, so it is unclear which holds `{}`; \
                     {name_one}give each group a module of its own",
                        listed(&names, "and"),
                        item.name,
                    ),
                ));
            }
        }
    }

    fn group(&mut self, item: &'static Item) -> Group {
        let mut group = Group::new(item.name, &joined(item.docs));
        group.location = location(item);
        group.above = self.above(item).iter().map(|group| group.name.to_owned()).collect();
        for option in item.options {
            match option {
                Opt::Hidden => group.hidden = true,
                Opt::Keywords(words) => group.keywords.extend(strings(words.iter().copied())),
                other => group.restrictions.extend(restriction(other)),
            }
        }
        group
    }

    fn signature(&mut self, params: &[linked::Param]) -> Signature {
        let mut signature = Signature::default();
        let mut flattened = None;
        for linked in params {
            let mut param = param(linked);
            match linked
                .ty
                .schema
                .map(|make| self.schemas.entry(make as usize).or_insert_with(|| type_schema(make)))
            {
                Some(Ok((base, _)))
                    if linked.rules.iter().any(|rule| matches!(rule, Rule::Flatten)) =>
                {
                    flattened = linked.ty.decoder.map(|decoder| (base.clone(), decoder));
                    continue;
                }
                Some(Ok((base, nullable))) => {
                    param = Param { required: param.required && !*nullable, ..param }
                        .typed(base.clone())
                }
                Some(Err(fault)) => signature.faults.push(fault.clone()),
                None => {}
            }
            // A bound that the type cannot reach must not be promised.
            if param.range != (None, None) {
                let (min, max) = param.enforced_range();
                param.range = (param.range.0.and(min), param.range.1.and(max));
            }
            signature.push(param);
        }
        flattened.into_iter().for_each(|(schema, decoder)| signature.flatten(schema, decoder));
        signature
    }
}

fn type_schema(make: fn(&mut SchemaGenerator) -> Schema) -> TypeSchema {
    let mut generator = SchemaGenerator::default();
    let mut root = make(&mut generator);
    root.insert("$defs".into(), generator.take_definitions(true).into());
    let mut schema = schema::inline(root.as_value())?;
    schema::tidy(&mut schema, true);
    let nullable = schema::strip_null(&mut schema);
    Ok((Arc::new(schema), nullable))
}

fn param(linked: &linked::Param) -> Param {
    let mut param = Param::new(linked.name, linked.ty.kind, &joined(linked.docs));
    (param.required, param.capacity) = (!linked.ty.optional, linked.ty.capacity);
    (param.decoder, param.parser) = (linked.ty.decoder, linked.ty.parser);
    for rule in linked.rules {
        match *rule {
            Rule::Default(make) => param = param.with_default(make()),
            Rule::DefaultText(text) => param = param.with_default(text),
            Rule::Min(min) => param.range.0 = Some(min),
            Rule::Max(max) => param.range.1 = Some(max),
            Rule::MinLength(min) => param.length.0 = Some(min),
            Rule::MaxLength(max) => param.length.1 = Some(max),
            Rule::TextChoice(text) => param = param.with_choices([text]),
            Rule::NumberChoice(number) => param = param.with_choices([schema::number(number)]),
            Rule::Label(label) => param
                .choices
                .last_mut()
                .into_iter()
                .for_each(|choice| choice.label = Some(label.to_owned())),
            Rule::Rest => param.rest = true,
            Rule::Autocomplete(suggest) => param = param.with_autocomplete(suggest),
            Rule::Flatten => {}
        }
    }
    if param.choices.is_empty() {
        let choice = |(name, label, docs): &Variant| Offered {
            summary: rules::split_description(&joined(docs)).0,
            ..Offered::new(Value::from(*name), (!label.is_empty()).then(|| (*label).to_owned()))
        };
        param.choices = linked.ty.choices.iter().map(choice).collect();
    }
    param
}

fn apply(entry: Entry, option: &Opt) -> Entry {
    match option {
        Opt::Hidden => entry.hidden(),
        Opt::ReadOnly => entry.read_only(),
        Opt::Destructive => entry.destructive(),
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

/// The label for entries in no group: `bot::music_tools` and `bot::music::tools` give `music`.
fn label(module: &str) -> Option<&str> {
    const ROLES: [&str; 6] = ["tools", "tool", "commands", "command", "handlers", "attachments"];
    let inside_crate = module.split_once("::").map_or("", |(_, path)| path);
    let mut names = inside_crate.rsplit("::").map(|name| name.trim_start_matches("r#"));
    let name = names.find(|name| !name.is_empty() && !ROLES.contains(name))?;
    let split =
        name.rsplit_once('_').filter(|(topic, role)| !topic.is_empty() && ROLES.contains(role));
    Some(split.map_or(name, |(topic, _)| topic))
}

fn parent(module: &str) -> Option<&str> {
    Some(module.rsplit_once("::")?.0)
}

fn location(item: &Item) -> Location {
    Location::source(item.file, item.line)
}

fn joined<'a>(lines: &[&'a str]) -> Cow<'a, str> {
    if let [only] = lines { Cow::Borrowed(only) } else { Cow::Owned(lines.join("\n")) }
}
