//! What `Bot::check` finds: faults that need the whole bot in view, and do not stop it running.

use super::{Catalog, agents, discord, telegram, too_many, typed_form, validate};
use crate::entry::{Entry, EntryKind, Origin};
use crate::schema;
use crate::text::suggestion;
use crate::value::problem::{Code, Location, Problem};
use selfknow_common::rules;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};

const OPENAI_TOOLS: usize = 128;

/// A chat platform whose limits [`Bot::check`](crate::Bot::check) knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// Discord.
    Discord,
    /// Telegram.
    Telegram,
    /// Slack. A bot is held to it only once it is named.
    Slack,
}

/// What the host says that the bot is held to.
#[derive(Clone, Default)]
pub(crate) struct Standards {
    /// `None` for Discord and Telegram.
    pub(crate) platforms: Option<Vec<Platform>>,
    /// The providers then judge the tools themselves. Until then, OpenAI's count stands for them.
    pub(crate) names_providers: bool,
}

impl Standards {
    pub(crate) fn include(&self, platform: Platform) -> bool {
        self.platforms.as_ref().map_or(platform != Platform::Slack, |all| all.contains(&platform))
    }
}

/// `offered` are the entries that are neither hidden nor switched off.
pub(crate) fn review(catalog: &Catalog, offered: &[&Entry], standards: &Standards) -> Vec<Problem> {
    let mut findings = catalog.clashes.clone();
    for entry in &catalog.entries {
        if entry.origin != Origin::Own {
            findings.extend(validate::wording(entry).into_iter().map(|it| naming(entry, it)));
        }
        if entry.kind == EntryKind::Tool {
            let mut faults = Vec::new();
            schema_faults(entry, &mut faults);
            findings.extend(
                faults.into_iter().map(|(code, fault)| entry.location.problem(code, fault)),
            );
        }
    }
    stale_mentions(catalog, &mut findings);
    shadowed_kinds(offered, &mut findings);
    findings.extend(discord::faults(catalog, offered));
    #[cfg(any(feature = "serenity012", feature = "poise06", feature = "poise07"))]
    findings.extend(discord::unreadable_permissions(catalog));
    findings.extend(telegram::faults(catalog, offered));
    findings.extend(tool_count(offered).filter(|_| !standards.names_providers));

    findings.retain(|finding| match finding.code {
        Code::Discord | Code::UnreadablePermission => standards.include(Platform::Discord),
        Code::Telegram => standards.include(Platform::Telegram),
        _ => true,
    });
    findings
}

/// Entries that came in one list share its place, so only the name tells which is at fault.
fn naming(entry: &Entry, finding: Problem) -> Problem {
    let subject = entry.subject().to_string();
    match entry.origin == Origin::Own || finding.message().contains(&subject) {
        true => finding,
        false => {
            entry.location.problem(finding.code, format!("{} (in {subject})", finding.message()))
        }
    }
}

fn schema_faults(entry: &Entry, faults: &mut Vec<(Code, String)>) {
    let (subject, unenforced) = (entry.subject(), entry.signature.unenforced.as_ref());
    faults.extend(unenforced.map(|it| {
        let fault = format!("{subject} is switched off, as dispatch cannot enforce {it}");
        (Code::UnenforcedPattern, fault)
    }));
    for param in entry.params() {
        let place = format!("parameter `{}` of {subject}", param.name);
        if param.derived {
            faults.extend(
                rules::tool_parameter_fault(&param.name).map(|fault| (Code::Provider, fault)),
            );
            faults.extend(
                rules::description_fault(&place, &param.summary, &[&param.name])
                    .map(|fault| (Code::Description, fault)),
            );
        }
        let wrappers = variant_wrappers(param.schema());
        schema::walk(&mut param.schema(), &mut |part| {
            let unreadable = schema::unreadable_pattern(part).filter(|_| unenforced.is_none());
            faults.extend(unreadable.map(|it| {
                let fault = format!("{place} takes no text, as dispatch cannot enforce {it}");
                (Code::UnenforcedPattern, fault)
            }));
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
                faults.extend(fault.map(|fault| (Code::Description, fault)));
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
    let topics = catalog
        .topics
        .iter()
        .filter(|topic| topic.tool.is_none())
        .map(|topic| (topic.text.clone(), &topic.location));
    let limitations = catalog.limitations.iter().map(|(text, location)| (text.clone(), location));
    for (text, location) in groups.chain(topics).chain(limitations) {
        findings.extend(stale(catalog, &text, location));
    }
    for entry in catalog.of_kind(EntryKind::Command) {
        let description = entry.description();
        findings.extend(stale(catalog, &description, &entry.location).map(|it| naming(entry, it)));
    }
}

fn stale(catalog: &Catalog, text: &str, location: &Location) -> impl Iterator<Item = Problem> {
    mentions(text).filter(|mention| !exists(catalog, mention)).map(|mention| {
        let mend = suggestion(&mention, catalog.commands.keys().map(String::as_str));
        let mend = mend.unwrap_or_else(|| "correct the text, or add the command".to_owned());
        location.problem(
            Code::UnknownCommand,
            format!("the text mentions `{mention}`, which is not a command; {mend}"),
        )
    })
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
    let mut starts = mention.match_indices(' ').map(|(at, _)| &mention[..at]);
    starts.any(|start| catalog.commands.contains_key(start))
        || super::starts_one(&catalog.commands, mention)
}

fn shadowed_kinds(offered: &[&Entry], findings: &mut Vec<Problem>) {
    let mut claimed: HashMap<&str, &Entry> = HashMap::new();
    for kind in
        offered.iter().filter(|entry| entry.kind == EntryKind::Attachment && !entry.gives_way)
    {
        for claim in kind.mime.iter().chain(&kind.extensions) {
            match claimed.get(claim.as_str()) {
                Some(first) if first.name != kind.name => findings.push(kind.location.problem(
                    Code::ShadowedKind,
                    format!(
                        "{} never opens `{claim}` files, as {} at {} takes them first; remove \
                         `{claim}` from one",
                        kind.subject(),
                        first.subject(),
                        first.location,
                    ),
                )),
                // A restricted kind leaves its files to the next one for some callers.
                None if kind.restrictions.is_empty() => drop(claimed.insert(claim, kind)),
                _ => {}
            }
        }
    }
}

fn tool_count(offered: &[&Entry]) -> Option<Problem> {
    let tools: Vec<_> =
        offered.iter().copied().filter(|entry| entry.kind == EntryKind::Tool).collect();
    let most = agents::shares(&tools).iter().map(Vec::len).max().unwrap_or(0);
    let mend = "share them among agents, or pick with `View::tools_for`";
    too_many(Code::Provider, most, "tools for one agent", "OpenAI", OPENAI_TOOLS, mend)
}
