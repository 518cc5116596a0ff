//! A guarded group that misses its entries by a slip in its name leaves them open.

use super::Catalog;
use crate::entry::Entry;
use crate::entry::group::Group;
use crate::value::problem::{Code, Problem};
use std::sync::Arc;

/// The guarded groups that hold nothing, and whose names are near one that does. These stop the build.
pub(crate) fn misspelt(catalog: &Catalog) -> impl Iterator<Item = Problem> {
    guarded(catalog).filter(|group| is_empty(catalog, group)).filter_map(|group| {
        missed(catalog, group, |own, other| {
            let slips = strsim::osa_distance(own, other);
            // Servers are often numbered.
            let digits = |name: &str| name.replace(|c: char| !c.is_numeric(), "");
            if digits(own) != digits(other) {
                return false;
            }
            slips <= own.len().min(other.len()) / 4 || (slips == 1 && other.starts_with(own))
        })
    })
}

/// For `check()`: the other guarded groups that hold nothing, and those that have a twin.
pub(crate) fn findings(
    catalog: &Catalog,
    may_be_empty: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Problem> {
    guarded(catalog).filter_map(move |group| {
        if !is_empty(catalog, group) {
            return missed(catalog, group, |own, other| own == other);
        }
        let message = format!(
            "group `{}` guards nothing; name it as its entries' group or module is named, or fill \
             it with a mount or `Bot::replace` before this check",
            group.name
        );
        (!may_be_empty(&group.name)).then(|| group.location.problem(Code::MissedGroup, message))
    })
}

fn is_guarded(group: &Group) -> bool {
    group.hidden || !group.restrictions.is_empty()
}

fn guarded(catalog: &Catalog) -> impl Iterator<Item = &Arc<Group>> {
    catalog.groups.values().filter(|group| is_guarded(group))
}

fn is_empty(catalog: &Catalog, group: &Group) -> bool {
    catalog.entries.iter().all(|entry| !entry.groups.contains(&group.name))
}

/// Names an entry outside the group, in a group or a module that `is_near` and has no guard of its own.
fn missed(catalog: &Catalog, group: &Group, is_near: fn(&str, &str) -> bool) -> Option<Problem> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let own = Some(letters(&group.name)).filter(|own| !own.is_empty())?;
    let is_slip = |name: &&str| {
        *name != group.name
            && catalog.groups.get(*name).is_none_or(|other| !is_guarded(other))
            && is_near(&own, &letters(name))
    };
    let mut outside = catalog.entries.iter().filter(|entry| !entry.groups.contains(&group.name));
    let (entry, name): (&Entry, _) = outside.find_map(|entry| {
        Some((
            &**entry,
            entry
                .groups
                .iter()
                .chain(entry.groups.modules().map(|it| -> &str { it }))
                .find(is_slip)?,
        ))
    })?;
    let message = format!(
        "group `{}` does not guard {}, which is in `{name}`; spell them alike, or less alike if \
         they are meant to differ",
        group.name,
        entry.subject(),
    );
    Some(group.location.problem(Code::MissedGroup, message))
}
