//! The guide's answer, as Markdown that also reads well as plain text.

use super::budget::Budget;
use super::guide::{Guide, GuideKind, Listing};
use super::outline::{self, Depth, section};
use super::pages::pages;
use crate::access::reasons;
use crate::base::text::{counted, listed};
use crate::entry::group::Group;
use crate::entry::param::{Param, ParamKind, plain};
use crate::entry::{Entry, EntryKind};
use std::collections::HashMap;
use std::fmt;

const SHORTENED: &str =
    "This answer was shortened to save room; ask about one name or group for more.";

/// A topic is printed as far as it is searched.
const MAX_TOPIC_CHARS: usize = crate::search::MAX_FIELD_CHARS;
/// With less room than this, its first paragraph stands for it.
const MIN_TOPIC_CHARS: usize = 500;

/// How much to say of each match.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Everything, with each topic up to this many characters.
    Full(usize),
    Summaries,
    Names,
}

impl fmt::Display for Guide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self.kind {
            GuideKind::Matches => self.matches(Detail::Full(MAX_TOPIC_CHARS)),
            _ => self.everything(Depth::Described),
        })
    }
}

impl Guide {
    pub(crate) fn within(&self, budget: &Budget) -> String {
        match self.kind {
            GuideKind::Matches => {
                let longest = self.topics.iter().map(|topic| topic.text.len()).max().unwrap_or(0);
                let lengths = std::iter::successors(Some(longest.min(MAX_TOPIC_CHARS)), |length| {
                    Some(length * 2 / 3).filter(|length| *length >= MIN_TOPIC_CHARS)
                });
                let details = lengths.map(Detail::Full).chain([Detail::Summaries, Detail::Names]);
                budget.fit(details.map(|detail| self.matches(detail)))
            }
            _ => {
                let depths = [Depth::Described, Depth::Names]
                    .into_iter()
                    .chain(Depth::counts(self.groups.len()));
                budget.fit(depths.map(|depth| self.everything(depth)))
            }
        }
    }

    fn everything(&self, depth: Depth) -> String {
        let mut blocks = Vec::new();
        if self.kind == GuideKind::NoMatch {
            blocks.push(format!("Nothing matches {}. Here is all that I have.", self.asked));
        }
        block(&mut blocks, "## What I can see", self.senses.clone());
        let summaries: HashMap<&str, &str> =
            self.groups.iter().map(|group| (group.name(), group.summary())).collect();
        let summary = |group: &str| summaries.get(group).copied().unwrap_or_default();
        for (heading, listings) in
            [("## Commands", &self.commands), ("## Abilities", &self.abilities)]
        {
            let lines = if depth == Depth::Described {
                let groups = listings.chunk_by(|a, b| a.entry.group == b.entry.group);
                let lines = |members: &[Listing]| {
                    let group = members[0].entry.group();
                    [title(group, summary(group))]
                        .into_iter()
                        .chain(members.iter().map(headline))
                        .collect::<Vec<_>>()
                };
                groups.flat_map(lines).collect()
            } else {
                let usable = listings.iter().filter(|listing| listing.unavailable.is_none());
                outline::lines(
                    &usable.map(|listing| &*listing.entry).collect::<Vec<_>>(),
                    depth,
                    summary,
                )
            };
            block(&mut blocks, heading, lines);
        }
        if depth != Depth::Described {
            let all = self
                .commands
                .iter()
                .chain(&self.abilities)
                .map(|listing| (&*listing.entry, listing.unavailable.as_deref()));
            block(
                &mut blocks,
                "## Unavailable",
                outline::withheld(&all.collect::<Vec<_>>(), depth),
            );
        }
        let titles = match depth {
            Depth::Counts(shown) if self.topics.len() > shown => {
                vec![counted(self.topics.len(), "topic")]
            }
            _ => self.topics.iter().map(|topic| format!("- {}", topic.title)).collect(),
        };
        block(&mut blocks, "## Topics", titles);
        if blocks.len() == usize::from(self.kind == GuideKind::NoMatch) {
            blocks.push("I have no commands or abilities here.".to_owned());
        }
        blocks.extend((depth != Depth::Described).then(|| SHORTENED.to_owned()));
        blocks.join("\n\n")
    }

    fn matches(&self, detail: Detail) -> String {
        let mut blocks = Vec::new();
        let is_full = matches!(detail, Detail::Full(_));
        let has_commands =
            |group: &Group| self.commands.iter().any(|listing| listing.entry.group == group.name);
        let lists = [
            ("## Commands", &self.commands, self.more_commands),
            ("## Abilities", &self.abilities, self.more_abilities),
        ];
        for (heading, listings, more) in lists {
            let mut lines = Vec::new();
            for group in &self.groups {
                let members: Vec<&Listing> =
                    listings.iter().filter(|listing| listing.entry.group == group.name).collect();
                let Some(first) = members.first() else { continue };
                lines.push(title(
                    &group.name,
                    if detail == Detail::Names { "" } else { &group.summary },
                ));
                let notes_belong_here =
                    first.entry.kind == EntryKind::Command || !has_commands(group);
                lines.extend(members.into_iter().flat_map(|listing| entry_lines(listing, detail)));
                if is_full && notes_belong_here && !group.notes.is_empty() {
                    lines.push(format!("Notes: {}", group.notes));
                }
            }
            lines.extend((more > 0).then(|| format!("…and {more} more.")));
            block(&mut blocks, heading, lines);
        }
        let after_entries = blocks.len();
        for topic in &self.topics {
            let text = match detail {
                Detail::Full(length) => excerpt(&topic.text, length),
                Detail::Summaries => {
                    excerpt(&crate::rules::split_description(&topic.text).0, MIN_TOPIC_CHARS)
                }
                Detail::Names => "(a topic)".to_owned(),
            };
            block(&mut blocks, &format!("## {}", topic.title), vec![text]);
        }
        blocks.extend(
            (self.more_topics > 0)
                .then(|| format!("…and {}.", counted(self.more_topics, "more topic"))),
        );
        block(&mut blocks, "## What I can see", self.senses.clone());
        if !self.entry_leads {
            blocks.rotate_left(after_entries);
        }
        blocks.extend((!is_full).then(|| SHORTENED.to_owned()));
        blocks.join("\n\n")
    }
}

/// The text, or as many whole lines as fit in `length` characters and a word on the rest.
fn excerpt(text: &str, length: usize) -> String {
    match &pages(text, length)[..] {
        [start, _, ..] => format!("{start}\n(The rest of this topic was left out to save room.)"),
        _ => text.to_owned(),
    }
}

fn block(blocks: &mut Vec<String>, heading: &str, lines: Vec<String>) {
    let mut text = Vec::new();
    section(&mut text, heading, lines);
    blocks.extend((!text.is_empty()).then(|| text.join("\n")));
}

fn title(group: &str, summary: &str) -> String {
    if summary.is_empty() { format!("### {group}") } else { format!("### {group}: {summary}") }
}

fn headline(listing: &Listing) -> String {
    let entry = &listing.entry;
    let name = if entry.kind == EntryKind::Command { entry.usage() } else { entry.label() };
    let summary =
        if entry.summary.is_empty() { String::new() } else { format!(": {}", entry.summary) };
    format!("- `{name}`{summary}{}", unavailable(listing))
}

fn unavailable(listing: &Listing) -> String {
    listing
        .unavailable
        .as_ref()
        .map(|reason| format!(" (unavailable: {reason})"))
        .unwrap_or_default()
}

fn entry_lines(listing: &Listing, detail: Detail) -> Vec<String> {
    let entry = &listing.entry;
    let mut lines = match detail {
        Detail::Full(_) => return described(listing),
        Detail::Summaries => vec![headline(listing)],
        Detail::Names => vec![format!("- `{}`{}", entry.label(), unavailable(listing))],
    };
    lines.extend(restrictions(listing));
    lines
}

/// All that there is to say of one entry.
pub(super) fn described(listing: &Listing) -> Vec<String> {
    let entry = &listing.entry;
    let mut lines = vec![headline(listing)];
    lines.extend(entry.params().iter().map(param_line));
    lines.extend(other_forms(entry));
    lines.extend(restrictions(listing));
    lines.extend(
        entry
            .detail
            .lines()
            .map(|line| if line.is_empty() { String::new() } else { format!("  {line}") }),
    );
    lines
}

fn restrictions(listing: &Listing) -> Option<String> {
    let all = reasons(listing.entry.restrictions.iter())
        .filter(|all| Some(all) != listing.unavailable.as_ref())?;
    Some(format!("  - Restrictions: {all}."))
}

fn other_forms(entry: &Entry) -> Option<String> {
    let own = entry.invocations.iter().skip(1).map(|invocation| invocation.form(&entry.name));
    // Frameworks keep aliases for text commands, as Discord's menu has none.
    let typed = entry.invocations.iter().rfind(|invocation| invocation.prefix().is_some());
    let aliases = typed
        .into_iter()
        .flat_map(|invocation| entry.aliases.iter().map(|alias| invocation.form(alias)));
    let forms: Vec<String> = own.chain(aliases).map(|form| format!("`{form}`")).collect();
    (!forms.is_empty()).then(|| format!("  - Also: {}.", forms.join(", ")))
}

fn param_line(param: &Param) -> String {
    let ends = |(min, max): (Option<f64>, Option<f64>), unit: &str| match (min, max) {
        (Some(min), Some(max)) => Some(format!("{min} to {max}{unit}")),
        (Some(min), None) => Some(format!("at least {min}{unit}")),
        (None, max) => max.map(|max| format!("at most {max}{unit}")),
    };
    let kind = match param.kind {
        ParamKind::Json if param.is_list() => "list",
        ParamKind::Json => "JSON",
        ParamKind::Integer => "whole number",
        ParamKind::Boolean => "true or false",
        other => other.name(),
    };
    let choice = |(at, value): (usize, &serde_json::Value)| match param.choices.get(at) {
        Some((_, summary)) if !summary.is_empty() => {
            format!("`{}` ({})", plain(value), summary.trim_end_matches('.'))
        }
        _ => format!("`{}`", plain(value)),
    };
    let choices: Vec<String> = param.choices().into_iter().enumerate().map(choice).collect();
    let default = param.default_value().map(|default| match plain(default) {
        shown if shown.trim().is_empty() => "empty by default".to_owned(),
        shown => format!("default {shown}"),
    });
    let facts = [
        choices.is_empty().then(|| kind.to_owned()),
        ends(param.range, ""),
        ends(param.length, if param.is_list() { " items" } else { " characters" }),
        default.or_else(|| (!param.required).then(|| "optional".to_owned())),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let facts = if facts.is_empty() { facts } else { format!(" ({facts})") };
    let choices = if choices.is_empty() {
        String::new()
    } else {
        format!("One of {}.", listed(&choices, "or"))
    };
    let text =
        crate::base::text::one_line(&[param.summary.as_str(), &param.detail, &choices].join(" "));
    format!("  - `{}`{facts}{}{text}", param.name, if text.is_empty() { "" } else { ": " })
}
