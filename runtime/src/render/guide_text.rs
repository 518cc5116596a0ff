//! The guide's answer, as Markdown that also reads well as plain text.

use super::budget::Budget;
use super::entry_text::{
    described, headline, headline_alone, restrictions, unavailable, without_detail,
};
use super::guide::{Guide, GuideKind, Lead, Listing};
use super::outline::{self, Depth, Remark, section};
use super::pages::pages;
use crate::entry::group::Group;
use crate::entry::{Entry, EntryKind};
use crate::text::language::{Language, say, say_n};
use std::collections::HashMap;
use std::fmt;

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
            GuideKind::Matches | GuideKind::Guess => self.matches(Detail::Full(MAX_TOPIC_CHARS)),
            _ => self.everything(Depth::Described),
        })
    }
}

impl Guide {
    pub(crate) fn within(&self, budget: &Budget) -> String {
        match self.kind {
            GuideKind::Matches | GuideKind::Guess => {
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
                    .chain(Depth::counts(self.groups.len(), budget.tokens));
                budget.fit(depths.map(|depth| self.everything(depth)))
            }
        }
    }

    fn shortened(&self) -> String {
        say!(
            self.language,
            "This answer was shortened to save room; ask about one name or group for more."
        )
    }

    fn everything(&self, depth: Depth) -> String {
        let (language, mut blocks) = (&self.language, Vec::new());
        if self.kind == GuideKind::NoMatch {
            blocks.push(say!(
                language,
                "Nothing matches {asked}. Here is all that I have.",
                asked = self.asked
            ));
        }
        block(&mut blocks, &say!(language, "What I can see"), self.senses.clone());
        let summaries: HashMap<&str, &str> =
            self.groups.iter().map(|group| (group.name(), group.summary())).collect();
        let summary = |group: &str| summaries.get(group).copied().unwrap_or_default();
        for (heading, listings) in [
            (say!(language, "Commands"), &self.commands),
            (say!(language, "Abilities"), &self.abilities),
        ] {
            let lines = if depth == Depth::Described {
                let groups = listings.chunk_by(|a, b| a.entry.group() == b.entry.group());
                let lines = |members: &[Listing]| {
                    let first = &members[0].entry;
                    [title(first.group_title(), summary(first.group()))]
                        .into_iter()
                        .chain(members.iter().map(|it| headline_alone(it) + &self.or_ask(it)))
                        .collect::<Vec<_>>()
                };
                groups.flat_map(lines).collect()
            } else {
                let usable = listings.iter().filter(|listing| listing.unavailable.is_none());
                outline::lines(
                    &usable.map(|listing| &*listing.entry).collect::<Vec<_>>(),
                    depth,
                    summary,
                    Entry::label,
                )
            };
            block(&mut blocks, &heading, lines);
        }
        if depth != Depth::Described {
            let all = self.commands.iter().chain(&self.abilities).map(|listing| Remark {
                entry: &listing.entry,
                reason: listing.unavailable.clone(),
                is_bare: false,
            });
            block(
                &mut blocks,
                &say!(language, "Unavailable"),
                outline::by_reason(&all.collect::<Vec<_>>(), depth),
            );
        }
        if depth == Depth::Described {
            block(&mut blocks, &say!(language, "Limits"), self.limits.clone());
        }
        let titles = match depth {
            Depth::Counts(shown) if self.topics.len() > shown => {
                vec![say_n!(language, "{n} topic", "{n} topics", self.topics.len())]
            }
            _ => self.topics.iter().map(|topic| format!("- {}", topic.title)).collect(),
        };
        block(&mut blocks, &say!(language, "Topics"), titles);
        if blocks.len() == usize::from(self.kind == GuideKind::NoMatch) {
            blocks.push(say!(language, "I have no commands or abilities here."));
        }
        blocks.extend((depth != Depth::Described).then(|| self.shortened()));
        blocks.join("\n\n")
    }

    fn matches(&self, detail: Detail) -> String {
        let (language, mut blocks) = (&self.language, Vec::new());
        let is_full = matches!(detail, Detail::Full(_));
        let has_commands =
            |group: &Group| self.commands.iter().any(|listing| listing.entry.group() == group.name);
        let lists = [
            (say!(language, "Commands"), &self.commands, self.more_commands),
            (say!(language, "Abilities"), &self.abilities, self.more_abilities),
        ];
        for (heading, listings, more) in lists {
            let mut lines = Vec::new();
            for group in &self.groups {
                let members: Vec<&Listing> =
                    listings.iter().filter(|listing| listing.entry.group() == group.name).collect();
                let Some(first) = members.first() else { continue };
                lines.push(title(
                    group.title(),
                    if detail == Detail::Names { "" } else { &group.summary },
                ));
                let notes_belong_here =
                    first.entry.kind == EntryKind::Command || !has_commands(group);
                lines.extend(members.into_iter().flat_map(|listing| {
                    let mut lines = self.entry_lines(listing, detail);
                    if let Some(first) = lines.first_mut() {
                        *first += &self.or_ask(listing);
                    }
                    lines
                }));
                if is_full && notes_belong_here && !group.notes.is_empty() {
                    lines.push(say!(language, "Notes: {notes}", notes = group.notes));
                }
            }
            lines.extend((more > 0).then(|| say!(language, "…and {more} more.", more)));
            block(&mut blocks, &heading, lines);
        }
        let after_entries = blocks.len();
        for topic in &self.topics {
            let text = match detail {
                Detail::Full(length) => excerpt(language, &topic.text, length),
                Detail::Summaries => excerpt(
                    language,
                    &selfknow_common::rules::split_description(&topic.text).0,
                    MIN_TOPIC_CHARS,
                ),
                Detail::Names => say!(language, "(a topic)"),
            };
            block(&mut blocks, &topic.title, vec![text]);
        }
        blocks.extend((self.more_topics > 0).then(|| {
            say_n!(language, "…and {n} more topic.", "…and {n} more topics.", self.more_topics)
        }));
        let before_senses = blocks.len();
        block(&mut blocks, &say!(language, "What I can see"), self.senses.clone());
        match self.lead {
            Lead::Entry => {}
            Lead::Topic => blocks.rotate_left(after_entries),
            Lead::Senses => blocks.rotate_left(before_senses),
        }
        if self.kind == GuideKind::Guess {
            blocks.insert(
                0,
                say!(
                    language,
                    "I am not sure what {asked} means. This is my best guess.",
                    asked = self.asked
                ),
            );
        }
        blocks.extend((!is_full).then(|| self.shortened()));
        blocks.join("\n\n")
    }

    fn or_ask(&self, listing: &Listing) -> String {
        match listing.entry.twin().is_some_and(|tool| self.folded.contains(tool))
            && listing.entry.kind == EntryKind::Command
        {
            true => format!(" {}", say!(self.language, "(or just ask me)")),
            false => String::new(),
        }
    }

    fn entry_lines(&self, listing: &Listing, detail: Detail) -> Vec<String> {
        let entry = &listing.entry;
        let mut lines = match detail {
            // The rest of a tool's description is written for the model.
            Detail::Full(_) if entry.kind == EntryKind::Tool && !self.is_for_model => {
                return without_detail(listing);
            }
            Detail::Full(_) => return described(listing),
            Detail::Summaries => vec![headline(listing)],
            Detail::Names => vec![format!("- `{}`{}", entry.label(), unavailable(listing))],
        };
        lines.extend(restrictions(listing));
        lines
    }
}

/// The text, or as many whole lines as fit in `length` characters and a word on the rest.
fn excerpt(language: &Language, text: &str, length: usize) -> String {
    match &pages(text, length)[..] {
        [start, _, ..] => format!(
            "{start}\n{}",
            say!(language, "(The rest of this topic was left out to save room.)")
        ),
        _ => text.to_owned(),
    }
}

fn block(blocks: &mut Vec<String>, heading: &str, lines: Vec<String>) {
    let mut text = Vec::new();
    section(&mut text, &format!("## {heading}"), lines);
    blocks.extend((!text.is_empty()).then(|| text.join("\n")));
}

fn title(group: &str, summary: &str) -> String {
    if summary.is_empty() { format!("### {group}") } else { format!("### {group}: {summary}") }
}
