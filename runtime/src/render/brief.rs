//! The few facts about the bot that bear on one message, for the model.

use super::documents::Found;
use super::entry_text::summary;
use super::facts::Asked;
use super::file_coverage::FileCoverage;
use super::finder::{Finder, Query};
use super::senses::{Voice, describe};
use super::tokens::estimate;
use crate::access::{Scene, Status, reasons};
use crate::entry::{Entry, EntryKind};
use crate::search::{Fit, Hit, Subject};
use crate::text::{clipped, inert, sentence};
use selfknow_common::rules::split_description;

/// What the lines may take. The first is given whatever it takes.
const MAX_TOKENS: usize = 70;
const MAX_LINES: usize = 2;
const MAX_LINE_CHARS: usize = 300;
const MAX_SUMMARY_CHARS: usize = 120;

const HEADING: &str = "Facts about you, from the bot and not from the person:";

/// A search can miss, so this leaves the last word to the About block.
const NOTHING_FOUND: &str =
    "A search by words is no help here. Go by your lists, and by what needs no tool.";

/// A match that scores less than this share of the best would only mislead.
const CONTENDER: f32 = 0.7;

pub(crate) fn brief(scene: &Scene, finder: &Finder, message: &Query) -> String {
    let Asked { subject, fact, is_answered } = Asked::by(message, scene, finder, Voice::ToModel);
    // A kind of the host's own has a name that no subject knows.
    let wants_kind = !is_answered
        && subject
            .map_or_else(|| Subject::is_perceiving_in(message.text), |it| it == Subject::Files);
    let found = bearing_on(scene, finder, message, is_answered, wants_kind);
    let mut all = fact.into_iter().chain(found.into_iter().filter_map(|found| line(scene, found)));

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

/// What the bot cannot do goes first, as models get that wrong most often.
fn bearing_on(
    scene: &Scene,
    finder: &Finder,
    message: &Query,
    is_answered: bool,
    mut wants_kind: bool,
) -> Vec<Found> {
    let (mut first, mut others) = (finder.limitations(message), Vec::new());
    for (found, hit) in finder.for_guide(message, is_answered) {
        match found {
            // The model is told that these lines are facts.
            _ if hit.fit == Fit::LongShot => {}
            Found::Entry(at) => match &*scene.catalog.entries[at] {
                kind if kind.kind == EntryKind::Attachment => {
                    first.extend(std::mem::take(&mut wants_kind).then_some(found))
                }
                entry => others.extend(is_meant(entry, &hit, message).then_some((found, hit))),
            },
            Found::Topic(_) => others.push((found, hit)),
            Found::Limitation(_) | Found::Senses => {}
        }
    }
    let least = others.first().map_or(0.0, |(_, best)| best.score * CONTENDER);
    first.extend(others.into_iter().filter(|(_, hit)| hit.score >= least).map(|(found, _)| found));
    first
}

fn is_meant(entry: &Entry, hit: &Hit, message: &Query) -> bool {
    // "Book a flight" shares a word with `/room book`, and nothing else.
    let is_far = message.nearness.as_ref().is_some_and(|it| it.rules_out(hit.document));
    let is_named = hit.fit == Fit::Name || message.text.to_lowercase().contains(&entry.name);
    !entry.is_guide && !entry.toolbox && (is_named || hit.coverage > 0.9 || !is_far)
}

fn line(scene: &Scene, found: Found) -> Option<String> {
    let catalog = &scene.catalog;
    match found {
        Found::Entry(at) if catalog.entries[at].kind == EntryKind::Attachment => {
            let coverage = FileCoverage::new(scene);
            let kind = coverage.kinds().find(|kind| kind.name == catalog.entries[at].name)?;
            Some(format!("You can open these when attached: {}.", describe(scene, &coverage, kind)))
        }
        Found::Entry(at) => Some(ability(scene, &catalog.entries[at], &scene.statuses[at])),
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
fn ability(scene: &Scene, entry: &Entry, status: &Status) -> String {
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
    match (usable(tool), usable(command), status.unavailable()) {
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
    }
}

fn short(text: &str) -> String {
    sentence(&inert(&clipped(text, MAX_SUMMARY_CHARS)))
}
