//! One entry in the guide. Its words may be a stranger's, so none can start a line of its own.

use super::guide::Listing;
use super::param_text::{ParamText, followed};
use crate::access::reasons;
use crate::entry::param::Param;
use crate::entry::restriction::Rule;
use crate::entry::usage::{TextUsage, placeholders};
use crate::entry::{Entry, EntryKind, Origin};
use crate::text::language::say;
use crate::text::{code, inert};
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

/// The same, for a list that says no more. It must not offer to all what a check keeps for some.
pub(super) fn headline_alone(listing: &Listing) -> String {
    let checks = listing.entry.restrictions.iter();
    let checks = checks.filter(|it| matches!(it.rule, Rule::Condition { .. }));
    match reasons(checks).filter(|_| listing.unavailable.is_none()) {
        Some(checks) => format!("{} ({checks})", headline(listing)),
        None => headline(listing),
    }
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
        .map(|reason| {
            format!(" {}", say!(listing.entry.language(), "(unavailable: {reason})", reason))
        })
        .unwrap_or_default()
}

/// All that there is to say of one entry.
pub(super) fn described(listing: &Listing) -> Vec<String> {
    [without_detail(listing), detail(&listing.entry)].concat()
}

pub(super) fn without_detail(listing: &Listing) -> Vec<String> {
    let entry = &listing.entry;
    let mut lines = vec![headline(listing)];
    lines.extend(entry.params().iter().map(|param| param_line(entry, param)));
    lines.extend(other_forms(entry).into_iter().chain(order_note(entry)).map(item));
    lines.extend(restrictions(listing));
    lines.extend(buttons(entry).into_iter().chain(examples(entry)).map(item));
    lines
}

pub(super) fn order_note(entry: &Entry) -> Option<String> {
    let language = entry.language();
    match entry.text_usage {
        TextUsage::Unordered => Some(say!(
            language,
            "In a text command, an optional argument may belong before a required one."
        )),
        TextUsage::Untyped => Some(say!(
            language,
            "The form of these arguments is not known; one may be a code block, or may be left out."
        )),
        _ => None,
    }
}

pub(super) fn buttons(entry: &Entry) -> Option<String> {
    let labels: Vec<String> = entry.buttons.iter().map(|it| inert(it.label())).collect();
    let language = entry.language();
    (!labels.is_empty())
        .then(|| say!(language, "Buttons: {labels}.", labels = language.joined(&labels)))
}

pub(super) fn examples(entry: &Entry) -> impl Iterator<Item = String> {
    let lines = entry.examples.iter().filter_map(|example| example.shown(entry));
    lines.map(|line| say!(entry.language(), "Example: {line}", line = code(&line)))
}

fn item(text: String) -> String {
    format!("  - {text}")
}

/// The host's own text keeps its lines, with its headings below ours.
fn detail(entry: &Entry) -> Vec<String> {
    if matches!(entry.origin, Origin::Imported(_)) && !entry.detail.is_empty() {
        return vec![item(say!(entry.language(), "Details: {text}", text = inert(&entry.detail)))];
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
    Some(item(say!(listing.entry.language(), "Restrictions: {all}.", all)))
}

pub(super) fn other_forms(entry: &Entry) -> Option<String> {
    let differs =
        matches!(&entry.text_usage, TextUsage::Written(it) if *it != placeholders(entry.params()));
    let own = entry.invocations.iter().skip(1);
    let own = own.map(|way| if differs { entry.usage_under(way) } else { entry.form(way) });
    // Frameworks keep aliases for text commands, as Discord's menu has none.
    let typed = entry.invocations.iter().rfind(|invocation| invocation.prefix().is_some());
    let aliases = typed
        .into_iter()
        .flat_map(|invocation| entry.aliases.iter().map(|alias| invocation.form(alias)));
    let forms: Vec<String> = own.chain(aliases).map(|form| code(&form)).collect();
    let language = entry.language();
    (!forms.is_empty()).then(|| say!(language, "Also: {all}.", all = language.joined(&forms)))
}

fn param_line(entry: &Entry, param: &Param) -> String {
    let ParamText { facts, description, choices } = ParamText::new(entry, param);
    let language = entry.language();
    let choice = |(value, meaning): (String, Option<String>)| match meaning {
        Some(meaning) => format!("{} ({meaning})", code(&value)),
        None => code(&value),
    };
    let choices: Vec<String> = choices.into_iter().map(choice).collect();
    let facts = language.joined(&facts);
    let facts = if facts.is_empty() { facts } else { format!(" ({facts})") };
    let text = match language.any_of(&choices) {
        choices if choices.is_empty() => description,
        choices => followed(description, &say!(language, "One of {choices}.", choices)),
    };
    format!("  - {}{facts}{}{text}", code(param.label()), if text.is_empty() { "" } else { ": " })
}
