//! Entries by group, in as much detail as there is room for.

use crate::entry::{Entry, EntryKind};
use crate::text::language::{say, say_n};
use crate::text::order::{Order, inserted};
use std::collections::{BTreeMap, BTreeSet};

/// How much of a list to print.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Each name, and each group's summary.
    Described,
    Names,
    /// A count for each of this many groups, the largest ones, and one for all the rest.
    Counts(usize),
}

impl Depth {
    /// Counts for ever fewer groups, from as many as could have a line within this many tokens.
    pub(super) fn counts(groups: usize, tokens: usize) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(groups), |groups| (*groups > 0).then(|| groups * 2 / 3))
            .filter(move |groups| *groups <= tokens / 2)
            .map(Self::Counts)
    }
}

/// One line for each group. `entries` are sorted by group.
pub(super) fn lines<'a>(
    entries: &[&'a Entry],
    depth: Depth,
    summary: impl Fn(&str) -> &'a str,
    label: impl Fn(&Entry) -> String,
) -> Vec<String> {
    let Some(first) = entries.first() else { return Vec::new() };
    let language = first.language();
    let counted = |count: usize| match first.kind {
        EntryKind::Command => say_n!(language, "{n} command", "{n} commands", count),
        _ => say_n!(language, "{n} tool", "{n} tools", count),
    };
    let mut groups: Vec<&[&Entry]> = entries.chunk_by(|a, b| a.group() == b.group()).collect();
    let Depth::Counts(shown) = depth else {
        let line = |members: &[&Entry]| {
            let group = members[0].group_title();
            let names = members.iter().map(|entry| label(entry)).collect::<Vec<_>>().join(", ");
            match summary(members[0].group()).trim_end_matches(['.', '。']) {
                summary if summary.is_empty() || depth == Depth::Names => {
                    format!("- {group}: {names}")
                }
                summary => format!("- {group} ({summary}): {names}"),
            }
        };
        return groups.into_iter().map(line).collect();
    };
    groups.order_by_key(|members| std::cmp::Reverse(members.len()));
    let rest = groups.split_off(shown.min(groups.len()));
    groups.order_by_key(|members| members[0].group());
    let mut lines: Vec<String> = groups
        .iter()
        .map(|members| format!("- {}: {}", members[0].group_title(), counted(members.len())))
        .collect();
    if !rest.is_empty() {
        let all = counted(rest.iter().map(|members| members.len()).sum());
        let line = match lines.is_empty() {
            true => say_n!(language, "{all} in {n} group", "{all} in {n} groups", rest.len(), all),
            false => say_n!(
                language,
                "{all} in {n} other group",
                "{all} in {n} other groups",
                rest.len(),
                all
            ),
        };
        lines.push(format!("- {line}"));
    }
    lines
}

/// An entry that the reader knows of, with what there is to say of it, if anything.
pub(super) struct Remark<'a> {
    pub(super) entry: &'a Entry,
    pub(super) reason: Option<String>,
    /// Name it without its slash or prefix.
    pub(super) is_bare: bool,
}

/// One line for each reason, naming the entries that it bears on or, with less room, their groups.
/// No reason is ever left out.
pub(super) fn by_reason(remarks: &[Remark], depth: Depth) -> Vec<String> {
    let Some(first) = remarks.iter().find(|it| it.reason.is_some()) else { return Vec::new() };
    let language = first.entry.language();
    let mut members: BTreeMap<&str, BTreeMap<&str, Vec<&Remark>>> = BTreeMap::new();
    let mut reasons_by_group: BTreeMap<&str, BTreeSet<Option<&str>>> = BTreeMap::new();
    for remark in remarks {
        let (group, reason) = (remark.entry.group(), remark.reason.as_deref());
        reasons_by_group.entry(group).or_default().insert(reason);
        if let Some(reason) = reason {
            members.entry(reason).or_default().entry(group).or_default().push(remark);
        }
    }
    let name = |remark: &&Remark| match remark.is_bare {
        true => remark.entry.typed_name().to_owned(),
        false => remark.entry.label(),
    };
    let subject = |(group, members): (&str, Vec<&Remark>)| {
        // A command stands for its tool.
        let commands = members.iter().filter(|it| it.entry.kind == EntryKind::Command);
        let twins: BTreeSet<_> = inserted(commands.filter_map(|it| it.entry.twin()));
        let is_repeat =
            |it: &&&Remark| it.entry.kind == EntryKind::Tool && twins.contains(it.entry.name());
        let names =
            || members.iter().filter(|it| !is_repeat(it)).map(name).collect::<Vec<_>>().join(", ");
        let (is_whole, group) =
            (reasons_by_group[group].len() == 1, members[0].entry.group_title());
        match (depth, is_whole) {
            (Depth::Counts(_), true) => group.to_owned(),
            (Depth::Counts(_), false) => say!(language, "part of {group}", group),
            (_, true) => format!("{group} ({})", names()),
            (_, false) => names(),
        }
    };
    let line = |(reason, groups): (&str, BTreeMap<&str, Vec<&Remark>>)| match depth {
        Depth::Counts(shown) if groups.len() > shown.max(1) => {
            let groups = say_n!(
                language,
                "some or all of {n} group",
                "some or all of {n} groups",
                groups.len()
            );
            format!("- {groups}: {reason}")
        }
        _ => format!(
            "- {}: {reason}",
            groups.into_iter().map(subject).collect::<Vec<_>>().join(", ")
        ),
    };
    let mut lines: Vec<String> = members.into_iter().map(line).collect();
    lines.order();
    lines
}

/// Adds a heading and its lines, unless there are none.
pub(super) fn section(text: &mut Vec<String>, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        text.push(heading.to_owned());
        text.extend(lines);
    }
}
