//! One entry in the guide. Its words may be a stranger's, so none can start a line of its own.

use super::guide::Listing;
use crate::access::reasons;
use crate::entry::param::{Offered, Param, ParamKind, plain};
use crate::entry::{Entry, EntryKind, Origin};
use crate::text::{code, inert, listed, sentence};
use selfknow_common::rules::LINE_BREAKS;

pub(super) fn headline(listing: &Listing) -> String {
    let entry = &listing.entry;
    let name = if entry.kind == EntryKind::Command { entry.usage() } else { entry.label() };
    let summary = match summary(entry) {
        "" => String::new(),
        summary => format!(": {}", inert(summary)),
    };
    format!("- {}{summary}{}", code(&name), unavailable(listing))
}

/// A Python docstring may run on into its sections with no blank line.
pub(super) fn summary(entry: &Entry) -> &str {
    let sections = [" Args:", " Arguments:", " Parameters:", " Returns:"];
    let starts = sections.iter().filter_map(|section| entry.summary.find(section));
    let end = starts.min().filter(|_| matches!(entry.origin, Origin::Imported(_)));
    &entry.summary[..end.unwrap_or(entry.summary.len())]
}

pub(super) fn unavailable(listing: &Listing) -> String {
    listing
        .unavailable
        .as_ref()
        .map(|reason| format!(" (unavailable: {reason})"))
        .unwrap_or_default()
}

/// All that there is to say of one entry.
pub(super) fn described(listing: &Listing) -> Vec<String> {
    [without_detail(listing), detail(&listing.entry)].concat()
}

pub(super) fn without_detail(listing: &Listing) -> Vec<String> {
    let entry = &listing.entry;
    let mut lines = vec![headline(listing)];
    lines.extend(
        entry.params().iter().map(|param| param_line(param, entry.kind == EntryKind::Command)),
    );
    lines.extend(other_forms(entry));
    lines.extend(restrictions(listing));
    let labels: Vec<String> = entry.buttons.iter().map(|it| inert(it.label())).collect();
    lines.extend((!labels.is_empty()).then(|| format!("  - Buttons: {}.", labels.join(", "))));
    let examples = entry.examples.iter().filter_map(|example| example.shown(entry));
    lines.extend(examples.map(|example| format!("  - Example: {}", code(&example))));
    lines
}

/// The host's own text keeps its lines, with its headings below ours.
fn detail(entry: &Entry) -> Vec<String> {
    if matches!(entry.origin, Origin::Imported(_)) && !entry.detail.is_empty() {
        return vec![format!("  - Details: {}", inert(&entry.detail))];
    }
    let mut in_code = false;
    let line = |line: &str| {
        let title = line.trim_start().trim_start_matches('#');
        let is_heading = !in_code && title.starts_with(' ');
        in_code ^= line.matches("```").count() % 2 == 1;
        match line {
            "" => String::new(),
            _ if is_heading => format!("  **{}**", title.trim()),
            _ => format!("  {line}"),
        }
    };
    entry.detail.split_terminator(LINE_BREAKS).map(line).collect()
}

pub(super) fn restrictions(listing: &Listing) -> Option<String> {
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

fn param_line(param: &Param, is_typed: bool) -> String {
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
    let choice =
        |value| match param.offered(value).map(Offered::meaning).filter(|it| !it.is_empty()) {
            Some(meaning) => format!("{} ({})", code(&plain(value)), meaning.trim_end_matches('.')),
            None => code(&plain(value)),
        };
    let choices: Vec<String> = param.choices().into_iter().map(choice).collect();
    let default = param.default_value().map(|default| match plain(default) {
        shown if shown.trim().is_empty() => "empty by default".to_owned(),
        shown => format!("default {}", inert(&shown)),
    });
    let facts = [
        choices.is_empty().then(|| kind.to_owned()),
        (param.rest && is_typed).then(|| "the rest of the line".to_owned()),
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
    let mut text = inert(&param.summary);
    for more in [inert(&param.detail), inert(&choices)].iter().filter(|more| !more.is_empty()) {
        text = format!("{} {more}", sentence(&text)).trim_start().to_owned();
    }
    format!("  - {}{facts}{}{text}", code(&param.name), if text.is_empty() { "" } else { ": " })
}
