//! The few facts about the bot that bear on one message, for the model.

use super::documents::Found;
use super::entry_text::summary;
use super::facts::fact;
use super::finder::{Finder, Query};
use super::tokens::estimate;
use crate::access::{Scene, Status, reasons};
use crate::entry::{Entry, EntryKind};
use crate::search::{Fit, Subject};
use crate::text::{clipped, inert, sentence};
use selfknow_common::rules::split_description;

/// What the lines may take. The first is given whatever it takes.
const MAX_TOKENS: usize = 70;
const MAX_LINES: usize = 3;
const MAX_LINE_CHARS: usize = 300;
const MAX_SUMMARY_CHARS: usize = 120;

const HEADING: &str = "Facts about you, from the bot and not from the person:";
const NOTHING_FOUND: &str = "A search of your abilities found no match for this.";

pub(crate) fn brief(scene: &Scene, finder: &Finder, message: &Query) -> String {
    let subject = finder.subject(message);
    let fact = subject.and_then(|subject| fact(scene, subject, "You"));
    let found = finder.for_guide(message, fact.is_some());
    let sure = found.iter().filter(|(_, hit)| hit.fit >= Fit::Match);
    let mut all = fact.into_iter().chain(sure.filter_map(|(found, _)| line(scene, *found)));

    let mut lines: Vec<String> = Vec::new();
    while lines.len() < MAX_LINES
        && let Some(line) = all.next()
    {
        let line = format!("\n- {}", clipped(&line, MAX_LINE_CHARS));
        if !lines.is_empty() && estimate(&(lines.concat() + &line)) > MAX_TOKENS {
            break;
        } else if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if lines.is_empty() && subject.is_none() && Subject::is_sought_in(message.text) {
        lines.push(format!("\n- {NOTHING_FOUND}"));
    }
    if lines.is_empty() { String::new() } else { format!("[{HEADING}{}]", lines.concat()) }
}

fn line(scene: &Scene, found: Found) -> Option<String> {
    let catalog = &scene.catalog;
    match found {
        Found::Entry(at) => ability(scene, &catalog.entries[at], &scene.statuses[at]),
        Found::Limitation(at) => Some(inert(&catalog.limitations[at].0)),
        Found::Topic(at) => {
            let topic = &catalog.topics[at];
            let start = short(&split_description(&topic.text).0);
            Some(format!("Your guide has the topic {}: {start}", inert(&topic.title)))
        }
        Found::Senses => None,
    }
}

/// The two halves of a `#[command(tool)]` give the same line.
fn ability(scene: &Scene, entry: &Entry, status: &Status) -> Option<String> {
    if entry.kind == EntryKind::Attachment || entry.is_guide || entry.toolbox {
        return None;
    }
    let twin = scene.twin(entry);
    let (tool, command) = match entry.kind {
        EntryKind::Tool => (Some((entry, status)), twin),
        _ => (twin, Some((entry, status))),
    };
    let usable =
        |half: Option<(&Entry, &Status)>| Some(half.filter(|it| it.1.is_available())?.0.label());
    let what = short(summary(entry));
    let conditions = reasons(entry.restrictions.iter().filter(|it| it.is_condition()));
    let conditions = conditions.map(|it| format!("; {it}")).unwrap_or_default();
    Some(match (usable(tool), usable(command), status.unavailable()) {
        (Some(tool), Some(command), _) => {
            format!("You can: {what} ({tool} or {command}{conditions})")
        }
        (Some(tool), None, _) => format!("You can: {what} ({tool}{conditions})"),
        (None, Some(command), _) => format!("You can: {what} (they type {command}{conditions})"),
        (None, None, Some(reason)) => {
            let label = command.map_or_else(|| entry.label(), |(command, _)| command.label());
            let when = if status.is_off() { "now" } else { "for this person here" };
            format!("You cannot {when}: {what} ({label}: {reason})")
        }
        (None, None, None) => {
            format!("This bot does this elsewhere, but you have no tool for it: {what}")
        }
    })
}

fn short(text: &str) -> String {
    sentence(&inert(&clipped(text, MAX_SUMMARY_CHARS)))
}
