//! The "About yourself" block that ends a system prompt.

use super::budget::Budget;
use super::outline::{self, Depth, Remark, section};
use super::senses;
use crate::access::switch::Switch;
use crate::access::{Scene, Status, reasons};
use crate::entry::{Entry, EntryKind};
use crate::text::{clipped, counted, inert};
use selfknow_common::rules::MAX_SUMMARY;
use std::collections::HashMap;

/// The built-in tool that answers from the guide.
pub(crate) const GUIDE_TOOL: &str = "get_bot_guide";

/// It is for a turn alone, as only a turn keeps an account of its calls.
const ONLY_CALLS_ACT: &str = "Only a tool call changes anything, now or later: never say that you did or will do what no call has. People are shown which calls ran.";

/// The tools that stand for a group with no summary.
const MAX_SAMPLES: usize = 3;

/// An entry that the block speaks of.
type Known<'a> = (&'a Entry, &'a Status);

pub(crate) fn whole(scene: &Scene) -> String {
    draft(scene, Depth::Described, Depth::Names)
}

/// `after` is the text that follows the lists, which counts towards the budget.
pub(crate) fn within(scene: &Scene, budget: &Budget, after: &str) -> String {
    let groups = scene.catalog.groups.len();
    let named = [
        (Depth::Described, Depth::Names),
        (Depth::Names, Depth::Names),
        (Depth::Names, Depth::Counts(groups)),
    ];
    let steps =
        named.into_iter().chain(Depth::counts(groups, budget.tokens).map(|depth| (depth, depth)));
    budget.fit(steps.map(|(tools, commands)| draft(scene, tools, commands) + after))
}

fn draft(scene: &Scene, tool_depth: Depth, command_depth: Depth) -> String {
    let tools = scene.entries(EntryKind::Tool).filter(|(tool, _)| !tool.toolbox);
    let known = scene.entries(EntryKind::Command).chain(tools);
    let known: Vec<Known> = known
        .filter(|(_, status)| status.is_described())
        .map(|(entry, status)| (&**entry, status))
        .collect();
    let available = |kind| -> Vec<&Entry> {
        let available =
            known.iter().filter(|(entry, status)| entry.kind == kind && status.is_available());
        available.map(|(entry, _)| *entry).collect()
    };
    let summary = |group: &str| scene.catalog.groups.get(group).map_or("", |group| group.summary());

    let mut text = vec!["# About yourself".to_owned()];
    text.extend(senses::short_lines(scene));
    // A command that is also a tool stands once, beside the tool, for as long as tools are named.
    let (tools, mut commands) = (available(EntryKind::Tool), available(EntryKind::Command));
    let tool_of = |command: &Entry| {
        command
            .twin
            .as_ref()
            .filter(|tool| scene.lists_tool(tool))
            .and_then(|tool| scene.catalog.tool(tool))
    };
    let is_named = !matches!(tool_depth, Depth::Counts(_));
    let shared = commands
        .extract_if(.., |command| is_named && tool_of(command).is_some_and(|tool| !tool.toolbox));
    let shared: HashMap<_, _> = shared.map(|command| (&command.name, command.label())).collect();
    let heading = match shared.is_empty() {
        true => "Your abilities, with your tools for them:",
        false => "Your abilities, with your tools (and commands):",
    };
    let label = |tool: &Entry| match tool.twin.as_ref().and_then(|command| shared.get(command)) {
        Some(command) => format!("{} ({command})", tool.name),
        None => tool.label(),
    };
    section(&mut text, heading, outline::lines(&tools, tool_depth, summary, label));
    section(
        &mut text,
        "This bot also does these elsewhere, but you have no tool for them:",
        elsewhere(&known, tool_depth, summary),
    );
    let heading = match commands.iter().any(|command| tool_of(command).is_some()) {
        true => "Commands that people type (some are also your tools):",
        false => "You do these when people type them:",
    };
    section(&mut text, heading, outline::lines(&commands, command_depth, summary, Entry::label));
    remarks(&mut text, &known, command_depth);
    let bounds = super::bounds::on_calls(scene).join(" ");
    if !bounds.is_empty() && tool_depth == Depth::Described {
        text.push(bounds);
    }

    text.extend(scene.route.is_some().then(|| ONLY_CALLS_ACT.to_owned()));

    let mut closing = match (tool_depth, command_depth) {
        (Depth::Described, _) => {
            "These lists are complete: never claim more, and never deny what is on them."
        }
        (_, Depth::Names) => {
            "These lists are complete, but their descriptions were left out to save room."
        }
        _ => "These lists were shortened to save room: never guess at what they leave out.",
    }
    .to_owned();
    if scene.lists_tool(GUIDE_TOOL) {
        closing += &format!(" Call {GUIDE_TOOL} for details.");
    }
    let count = scene.available(EntryKind::Tool).count();
    if let Some(route) = scene.route.as_ref().filter(|route| route.max_tools < count) {
        closing += "\nAt first you are sent only the tools that suit the message.";
        if route.searches(count) {
            closing += &format!(" To load any other, call {}.", scene.search_tool());
        }
    }
    text.push(closing);
    text.join("\n")
}

/// The groups of the tools that other agents have. Their names would invite calls, so a group with
/// no summary is told by what its first tools do.
fn elsewhere<'a>(
    known: &[Known<'a>],
    depth: Depth,
    summary: impl Fn(&str) -> &'a str,
) -> Vec<String> {
    let tools: Vec<&Known> =
        known.iter().filter(|(entry, _)| entry.kind == EntryKind::Tool).collect();
    let line = |members: &[&Known<'a>]| {
        let theirs = members.iter().filter(|(_, status)| status.is_for_another_agent());
        let group = theirs.clone().next()?.0.group();
        let is_shared = members.iter().any(|(_, status)| status.is_available());
        let part = if is_shared { "part of " } else { "" };
        let what: Vec<String> = match summary(group) {
            _ if depth != Depth::Described => Vec::new(),
            "" => theirs
                .take(MAX_SAMPLES)
                .map(|(tool, _)| clipped(&inert(&tool.summary), MAX_SUMMARY))
                .collect(),
            summary => vec![summary.to_owned()],
        };
        let what: Vec<&str> =
            what.iter().map(|it| it.trim_end_matches('.')).filter(|it| !it.is_empty()).collect();
        Some(match what[..] {
            [] => format!("- {part}{group}"),
            _ => format!("- {part}{group} ({})", what.join("; ")),
        })
    };
    let lines: Vec<String> =
        tools.chunk_by(|a, b| a.0.group() == b.0.group()).filter_map(line).collect();
    match depth {
        Depth::Counts(shown) if lines.len() > shown => {
            vec![format!("- {}", counted(lines.len(), "group"))]
        }
        _ => lines,
    }
}

/// The entries that come with a condition, and those that are withheld, each under its reason.
fn remarks(text: &mut Vec<String>, known: &[Known], depth: Depth) {
    let mut list = |heading, reason: &dyn Fn(&Entry, &Status) -> Option<String>| {
        let remarks = known.iter().map(|(entry, status)| Remark {
            entry,
            reason: reason(entry, status),
            // A group that is off is a feature that is gone, not a list of things to type.
            is_bare: status.explaining_switch().is_some_and(Switch::is_for_group),
        });
        section(text, heading, outline::by_reason(&remarks.collect::<Vec<_>>(), depth));
    };
    if !matches!(depth, Depth::Counts(_)) {
        list("Conditions:", &|entry, status| {
            reasons(
                entry.restrictions.iter().filter(|it| it.is_condition() && status.is_available()),
            )
        });
    }
    let withheld = |status: &Status, off| {
        status.unavailable().filter(|_| status.is_off() == off).map(str::to_owned)
    };
    list("You cannot, for this person or place:", &|_, status| withheld(status, false));
    list("You have these, but they are switched off for now:", &|_, status| withheld(status, true));
}
