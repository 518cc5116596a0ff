//! Entries by group, in as much detail as there is room for.

use crate::base::text::counted;
use crate::entry::Entry;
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
    /// Counts for ever fewer groups.
    pub(super) fn counts(groups: usize) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(groups), |groups| (*groups > 0).then(|| groups * 2 / 3))
            .map(Self::Counts)
    }
}

/// One line for each group. `entries` are sorted by group.
pub(super) fn lines<'a>(
    entries: &[&'a Entry],
    depth: Depth,
    summary: impl Fn(&str) -> &'a str,
) -> Vec<String> {
    let Some(noun) = entries.first().map(|entry| entry.kind.noun()) else { return Vec::new() };
    let mut groups: Vec<&[&Entry]> = entries.chunk_by(|a, b| a.group == b.group).collect();
    let Depth::Counts(shown) = depth else {
        let line = |members: &[&Entry]| {
            let group = &members[0].group;
            let names = members.iter().map(|entry| entry.label()).collect::<Vec<_>>().join(", ");
            match summary(group).trim_end_matches('.') {
                summary if summary.is_empty() || depth == Depth::Names => {
                    format!("- {group}: {names}")
                }
                summary => format!("- {group} ({summary}): {names}"),
            }
        };
        return groups.into_iter().map(line).collect();
    };
    groups.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let rest = groups.split_off(shown.min(groups.len()));
    groups.sort_by_key(|members| &members[0].group);
    let mut lines: Vec<String> = groups
        .iter()
        .map(|members| format!("- {}: {}", members[0].group, counted(members.len(), noun)))
        .collect();
    if !rest.is_empty() {
        let count = counted(rest.iter().map(|members| members.len()).sum(), noun);
        lines.push(format!(
            "- {count} in {}",
            counted(rest.len(), if lines.is_empty() { "group" } else { "other group" })
        ));
    }
    lines
}

/// One line for each reason, naming the groups that it bears on. `entries` are all that the reader
/// knows of, each with the reason that it is withheld, if it is. No reason is ever left out.
pub(super) fn withheld(entries: &[(&Entry, Option<&str>)], depth: Depth) -> Vec<String> {
    let mut groups_by_reason: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut reasons_by_group: BTreeMap<&str, BTreeSet<Option<&str>>> = BTreeMap::new();
    for (entry, reason) in entries {
        reasons_by_group.entry(&entry.group).or_default().insert(*reason);
        if let Some(reason) = reason {
            groups_by_reason.entry(reason).or_default().insert(&entry.group);
        }
    }
    let line = |(reason, groups): (&str, BTreeSet<&str>)| {
        let name = |group: &str| {
            if reasons_by_group[group].len() == 1 {
                group.to_owned()
            } else {
                format!("part of {group}")
            }
        };
        let groups = match depth {
            Depth::Counts(shown) if groups.len() > shown.max(1) => {
                format!("some or all of {} groups", groups.len())
            }
            _ => groups.into_iter().map(name).collect::<Vec<_>>().join(", "),
        };
        format!("- {groups}: {reason}")
    };
    let mut lines: Vec<String> = groups_by_reason.into_iter().map(line).collect();
    lines.sort();
    lines
}

/// Adds a heading and its lines, unless there are none.
pub(super) fn section(text: &mut Vec<String>, heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        text.push(heading.to_owned());
        text.extend(lines);
    }
}
