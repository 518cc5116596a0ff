//! One entry in the guide. Its words may be a stranger's, so none can start a line of its own.

use super::guide::Listing;
use crate::access::reasons;
use crate::entry::param::{Ends, Offered, Param, ParamKind, plain};
use crate::entry::restriction::Rule;
use crate::entry::usage::{Spelling, TextUsage, placeholders};
use crate::entry::{Entry, EntryKind, Origin};
use crate::text::language::{Language, say, say_n};
use crate::text::{code, inert, sentence};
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
    let (language, mut lines) = (entry.language(), vec![headline(listing)]);
    lines.extend(entry.params().iter().map(|param| param_line(entry, param)));
    lines.extend(other_forms(entry));
    if entry.text_usage == TextUsage::Unordered {
        lines.push(item(say!(
            language,
            "In a text command, an optional argument may belong before a required one."
        )));
    }
    lines.extend(restrictions(listing));
    let labels: Vec<String> = entry.buttons.iter().map(|it| inert(it.label())).collect();
    if !labels.is_empty() {
        lines.push(item(say!(language, "Buttons: {labels}.", labels = language.joined(&labels))));
    }
    let examples = entry.examples.iter().filter_map(|example| example.shown(entry));
    lines.extend(
        examples.map(|example| item(say!(language, "Example: {line}", line = code(&example)))),
    );
    lines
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

fn other_forms(entry: &Entry) -> Option<String> {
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
    (!forms.is_empty()).then(|| item(say!(language, "Also: {all}.", all = language.joined(&forms))))
}

fn type_name(language: &Language, param: &Param) -> String {
    match param.kind {
        _ if param.spelling == Spelling::Code => say!(language, "code block"),
        _ if param.spelling == Spelling::Pairs => say!(language, "`name=value` pairs"),
        _ if param.spelling == Spelling::Flag => say!(language, "type this word to turn it on"),
        _ if param.spelling == Spelling::Many => say!(language, "list"),
        ParamKind::Json if param.is_list() => say!(language, "list"),
        ParamKind::Json => "JSON".to_owned(),
        ParamKind::Text => say!(language, "text"),
        ParamKind::Integer => say!(language, "whole number"),
        ParamKind::Number => say!(language, "number"),
        ParamKind::Boolean => say!(language, "true or false"),
        ParamKind::User => say!(language, "user"),
        ParamKind::Channel => say!(language, "channel"),
        ParamKind::Role => say!(language, "role"),
        ParamKind::File => say!(language, "file"),
    }
}

fn range(language: &Language, ends: Ends) -> Option<String> {
    match ends {
        (Some(min), Some(max)) => Some(say!(language, "{min} to {max}", min, max)),
        (Some(min), None) => Some(say!(language, "at least {min}", min)),
        (None, max) => max.map(|max| say!(language, "at most {max}", max)),
    }
}

fn length(language: &Language, param: &Param) -> Option<String> {
    let (range, last) = (range(language, param.length)?, param.length.1.or(param.length.0)?);
    Some(match param.is_list() {
        true => say_n!(language, "{range} item", "{range} items", last, range),
        false => say_n!(language, "{range} character", "{range} characters", last, range),
    })
}

fn param_line(entry: &Entry, param: &Param) -> String {
    let (language, is_typed) = (entry.language(), entry.kind == EntryKind::Command);
    let choice =
        |value| match param.offered(value).map(Offered::meaning).filter(|it| !it.is_empty()) {
            Some(meaning) => {
                format!("{} ({})", code(&plain(value)), meaning.trim_end_matches(['.', '。']))
            }
            None => code(&plain(value)),
        };
    let choices: Vec<String> = param.choices().into_iter().map(choice).collect();
    let default = param.default_value().map(|default| match plain(default) {
        shown if shown.trim().is_empty() => say!(language, "empty by default"),
        shown => say!(language, "default {value}", value = inert(&shown)),
    });
    let facts = [
        choices.is_empty().then(|| type_name(language, param)),
        (param.rest && is_typed).then(|| say!(language, "the rest of the line")),
        range(language, param.range),
        length(language, param),
        default.or_else(|| (!param.required).then(|| say!(language, "optional"))),
    ];
    let facts = language.joined(&facts.into_iter().flatten().collect::<Vec<_>>());
    let facts = if facts.is_empty() { facts } else { format!(" ({facts})") };
    let choices = if choices.is_empty() {
        String::new()
    } else {
        say!(language, "One of {choices}.", choices = language.any_of(&choices))
    };
    let mut text = inert(&param.summary);
    for more in [inert(&param.detail), inert(&choices)].iter().filter(|more| !more.is_empty()) {
        text = format!("{} {more}", sentence(&text)).trim_start().to_owned();
    }
    format!("  - {}{facts}{}{text}", code(param.label()), if text.is_empty() { "" } else { ": " })
}
