//! What `Bot::check` finds: faults that need the whole bot in view, and do not stop it running.

use super::{Catalog, typed_form, validate};
use crate::base::problem::Problem;
use crate::base::text::suggestion;
use crate::entry::invocation::Invocation;
use crate::entry::param::plain;
use crate::entry::{Entry, EntryKind};
use crate::{rules, schema};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap};

const DISCORD_COMMANDS: usize = 100;
const DISCORD_MENU_ITEMS: usize = 15;
const DISCORD_TREE_TEXT: usize = 8000;
const TELEGRAM_COMMANDS: usize = 100;
const OPENAI_TOOLS: usize = 128;

/// `offered` are the entries that are neither hidden nor switched off.
pub(crate) fn review(catalog: &Catalog, offered: &[&Entry]) -> Vec<Problem> {
    let mut findings = Vec::new();
    for entry in &catalog.entries {
        let mut faults = if entry.foreign { validate::wording(entry) } else { Vec::new() };
        if entry.kind == EntryKind::Tool {
            schema_faults(entry, &mut faults);
        }
        findings.extend(faults.into_iter().map(|fault| entry.location.problem(fault)));
    }
    stale_mentions(catalog, &mut findings);
    shadowed_kinds(offered, &mut findings);
    command_trees(offered, &mut findings);
    counts(offered, &mut findings);
    findings
}

fn schema_faults(entry: &Entry, faults: &mut Vec<String>) {
    let subject = entry.subject();
    for param in entry.params() {
        let place = format!("parameter `{}` of {subject}", param.name);
        if param.derived {
            faults.extend(rules::tool_parameter_fault(&param.name));
            faults.extend(rules::description_fault(&place, &param.summary, &[&param.name]));
        }
        let wrappers = variant_wrappers(param.schema());
        schema::walk(&mut param.schema(), &mut |part| {
            if let Some(pattern) = part
                .get("pattern")
                .and_then(Value::as_str)
                .filter(|pattern| regex_lite::Regex::new(pattern).is_err())
            {
                faults.push(format!("{place} has the pattern {pattern:?}, which dispatch cannot enforce; use no look-around, back-reference or Unicode class"));
            }
            let is_tag = |field: &Value| {
                field.get("const").is_some()
                    || field["enum"].as_array().is_some_and(|values| values.len() == 1)
            };
            let fields = part.get("properties").and_then(Value::as_object).into_iter().flatten();
            for (name, field) in
                fields.filter(|(name, field)| !is_tag(field) && !wrappers.contains(*name))
            {
                let summary =
                    rules::split_description(field["description"].as_str().unwrap_or_default()).0;
                let fault = rules::description_fault(
                    &format_args!("field `{name}` in {place}"),
                    &summary,
                    &[name],
                );
                faults.extend(fault);
            }
        });
    }
}

/// The fields that serde makes up to hold a variant's data, on which nobody can put a comment.
fn variant_wrappers(mut schema: Value) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    schema::walk(&mut schema, &mut |part| {
        for variant in part.get("oneOf").and_then(Value::as_array).into_iter().flatten() {
            if let Some(fields) =
                variant["properties"].as_object().filter(|fields| fields.len() == 1)
            {
                names.extend(fields.keys().cloned());
            }
        }
    });
    names
}

fn stale_mentions(catalog: &Catalog, findings: &mut Vec<Problem>) {
    let groups = catalog
        .groups
        .values()
        .map(|group| (format!("{}\n{}", group.summary, group.notes), &group.location));
    let commands = catalog
        .of_kind(EntryKind::Command)
        .iter()
        .map(|entry| (entry.description(), &entry.location));
    let topics = catalog
        .topics
        .iter()
        .filter(|topic| topic.tool.is_none())
        .map(|topic| (topic.text.clone(), &topic.location));
    let limitations = catalog.limitations.iter().map(|(text, location)| (text.clone(), location));
    for (text, location) in groups.chain(commands).chain(topics).chain(limitations) {
        for mention in mentions(&text).filter(|mention| !exists(catalog, mention)) {
            let mend = suggestion(&mention, catalog.commands.keys().map(String::as_str));
            let mend = mend.unwrap_or_else(|| "correct the text, or add the command".to_owned());
            findings.push(
                location.problem(format!(
                    "the text mentions `{mention}`, which is not a command; {mend}"
                )),
            );
        }
    }
}

/// Each `/word` that is not part of a path or a fraction; in backticks, with the words after it.
fn mentions(text: &str) -> impl Iterator<Item = String> {
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    text.match_indices('/').filter_map(move |(at, _)| {
        let before = text[..at].chars().next_back().unwrap_or(' ');
        let rest = &text[at + 1..];
        let end = rest.find(|c| !(in_word(c) || (c == ' ' && before == '`'))).unwrap_or(rest.len());
        let after = &rest[end..];
        let is_path = after.starts_with('/')
            || after.strip_prefix('.').is_some_and(|after| after.starts_with(in_word));
        let stands_alone = before.is_whitespace() || "`(\"'“*".contains(before);
        (stands_alone && rest.starts_with(char::is_alphabetic) && !is_path)
            .then(|| typed_form(&text[at..=at + end]))
    })
}

/// A mention may name a command and go on to its arguments, or name only a parent.
fn exists(catalog: &Catalog, mention: &str) -> bool {
    let mut starts = mention.match_indices(' ').map(|(at, _)| &mention[..at]).chain([mention]);
    let parent = format!("{mention} ");
    starts.any(|start| catalog.commands.contains_key(start))
        || catalog
            .commands
            .range(parent.clone()..)
            .next()
            .is_some_and(|(form, _)| form.starts_with(&parent))
}

fn shadowed_kinds(offered: &[&Entry], findings: &mut Vec<Problem>) {
    let mut claimed: HashMap<&str, &Entry> = HashMap::new();
    for kind in
        offered.iter().filter(|entry| entry.kind == EntryKind::Attachment && !entry.gives_way)
    {
        for claim in kind.mime.iter().chain(&kind.extensions) {
            match claimed.get(claim.as_str()) {
                Some(first) if first.name != kind.name => findings.push(kind.location.problem(format!(
                    "{} never opens `{claim}` files, as {} at {} takes them first; remove `{claim}` from one",
                    kind.subject(),
                    first.subject(),
                    first.location,
                ))),
                // A restricted kind leaves its files to the next one for some callers.
                None if kind.restrictions.is_empty() => drop(claimed.insert(claim, kind)),
                _ => {}
            }
        }
    }
}

fn command_trees(offered: &[&Entry], findings: &mut Vec<Problem>) {
    let slash = offered.iter().filter(|entry| entry.is_slash());
    let mut children: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut trees: BTreeMap<&str, (&Entry, usize)> = BTreeMap::new();
    for entry in slash.clone() {
        for (at, _) in entry.name.match_indices(' ') {
            children
                .entry(&entry.name[..at])
                .or_default()
                .extend(entry.name[at + 1..].split(' ').next());
        }
        let params = entry.params().iter().flat_map(|param| {
            let choices = param.choices.iter().flat_map(|(value, summary)| {
                [plain(value), if summary.is_empty() { plain(value) } else { summary.clone() }]
            });
            [param.name.clone(), param.summary.clone()].into_iter().chain(choices)
        });
        let texts = [entry.name.clone(), entry.summary.clone()].into_iter().chain(params);
        let top = entry.name.split(' ').next().unwrap_or_default();
        trees.entry(top).or_insert((entry, 0)).1 +=
            texts.map(|text| text.chars().count()).sum::<usize>();
    }
    // Frameworks such as poise keep a parent's handler for text commands, and know not to register it.
    for parent in slash.filter(|entry| !entry.foreign && children.contains_key(entry.name.as_str()))
    {
        let name = &parent.name;
        findings.push(parent.location.problem(format!("`/{name}` has subcommands, so Discord cannot run it; make it one too, such as `/{name} show`")));
    }
    for (parent, names) in children {
        findings.extend(
            rules::count_fault(&format_args!("`/{parent}`"), names.len(), "subcommands")
                .map(Problem::new),
        );
    }
    for (top, (entry, size)) in trees.into_iter().filter(|(_, (_, size))| *size > DISCORD_TREE_TEXT)
    {
        findings.push(entry.location.problem(format!(
            "the names, descriptions and choices under `/{top}` have {size} characters and Discord allows {DISCORD_TREE_TEXT}; shorten them, or split the command"
        )));
    }
}

fn counts(offered: &[&Entry], findings: &mut Vec<Problem>) {
    let with = |test: fn(&Invocation) -> bool| {
        offered.iter().filter(move |entry| entry.invocations.iter().any(test))
    };
    let slash = with(|invocation| *invocation == Invocation::Slash);
    let top_level: BTreeSet<_> = slash.clone().map(|entry| entry.name.split(' ').next()).collect();
    let tools: Vec<_> = offered.iter().filter(|entry| entry.kind == EntryKind::Tool).collect();
    let agents: BTreeSet<&String> = tools.iter().flat_map(|tool| &tool.agents).collect();
    let tools_for = |agent: &String| {
        tools.iter().filter(|tool| tool.agents.is_empty() || tool.agents.contains(agent)).count()
    };
    let most_tools = agents.into_iter().map(tools_for).max().unwrap_or(tools.len());
    let limits = [
        (
            top_level.len(),
            "top-level slash commands",
            "Discord",
            DISCORD_COMMANDS,
            "gather some as subcommands",
        ),
        (
            slash.filter(|entry| !entry.foreign).count(),
            "commands",
            "Telegram's menu",
            TELEGRAM_COMMANDS,
            "hide some there",
        ),
        (
            with(|i| matches!(i, Invocation::UserMenu(_))).count(),
            "user menu items",
            "Discord",
            DISCORD_MENU_ITEMS,
            "remove some",
        ),
        (
            with(|i| matches!(i, Invocation::MessageMenu(_))).count(),
            "message menu items",
            "Discord",
            DISCORD_MENU_ITEMS,
            "remove some",
        ),
        (
            most_tools,
            "tools for one agent",
            "OpenAI",
            OPENAI_TOOLS,
            "share them among agents, or pick with `View::tools_for`",
        ),
    ];
    for (count, things, platform, limit, mend) in
        limits.into_iter().filter(|(count, _, _, limit, _)| count > limit)
    {
        findings.push(Problem::new(format!(
            "the bot has {count} {things} and {platform} takes {limit}; {mend}"
        )));
    }
}
