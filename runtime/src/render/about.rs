//! The "About yourself" block that ends a system prompt.

use super::budget::Budget;
use super::outline::{self, Depth, section};
use super::senses;
use crate::access::{Scene, Status};
use crate::base::text::counted;
use crate::entry::{Entry, EntryKind};
use std::collections::BTreeSet;

/// The built-in tool that answers from the guide.
pub(crate) const GUIDE_TOOL: &str = "get_bot_guide";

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
    let steps = named.into_iter().chain(Depth::counts(groups).map(|depth| (depth, depth)));
    budget.fit(steps.map(|(tools, commands)| draft(scene, tools, commands) + after))
}

fn draft(scene: &Scene, tool_depth: Depth, command_depth: Depth) -> String {
    let tools = scene.entries(EntryKind::Tool).filter(|(tool, _)| !tool.toolbox);
    let commands = scene.entries(EntryKind::Command);
    let known = tools
        .chain(commands)
        .filter(|(_, status)| !matches!(status, Status::Off(_) | Status::Hidden(_)));
    let known: Vec<(&Entry, &Status)> = known.map(|(entry, status)| (&**entry, status)).collect();
    let with = |kind, wanted: Status| -> Vec<&Entry> {
        known
            .iter()
            .filter(|(entry, status)| entry.kind == kind && **status == wanted)
            .map(|(entry, _)| *entry)
            .collect()
    };
    let summary = |group: &str| scene.catalog.groups.get(group).map_or("", |group| group.summary());

    let mut text = vec!["# About yourself".to_owned()];
    text.extend(senses::lines(scene, "You"));
    section(
        &mut text,
        "Your abilities, with your tools for them:",
        outline::lines(&with(EntryKind::Tool, Status::Available), tool_depth, summary),
    );
    let elsewhere: BTreeSet<&str> =
        with(EntryKind::Tool, Status::Elsewhere).iter().map(|tool| tool.group()).collect();
    if !elsewhere.is_empty() {
        let groups = match tool_depth {
            Depth::Counts(shown) if elsewhere.len() > shown => counted(elsewhere.len(), "group"),
            _ => elsewhere.into_iter().collect::<Vec<_>>().join(", "),
        };
        text.push(format!("Through your other agents you can also do: {groups}."));
    }
    section(
        &mut text,
        "Commands that people type (you cannot run them):",
        outline::lines(&with(EntryKind::Command, Status::Available), command_depth, summary),
    );
    let reasons = known.iter().map(|(entry, status)| match status {
        Status::Restricted(reason) => (*entry, Some(reason.as_str())),
        _ => (*entry, None),
    });
    section(
        &mut text,
        "You also have these, but not for this person or place:",
        outline::withheld(&reasons.collect::<Vec<_>>(), command_depth),
    );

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
    text.push(closing);
    text.join("\n")
}
