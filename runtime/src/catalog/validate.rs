//! The rules that the macros apply, for entries made at run time and for what no macro can evaluate.

use super::Catalog;
use crate::entry::invocation::Invocation;
use crate::entry::param::{Offered, Param, ParamKind, plain};
use crate::entry::restriction::{Restriction, Rule};
use crate::entry::{Entry, EntryKind, Origin};
use crate::value::problem::{Code, Location, Problem};
use rustc_hash::FxHashSet;
use selfknow_common::rules;
use std::fmt::{self, Display};

pub(super) fn all(catalog: &Catalog, problems: &mut Vec<Problem>) {
    for entry in &catalog.entries {
        problems.extend(
            structure(entry)
                .into_iter()
                .map(|fault| entry.location.problem(Code::Definition, fault)),
        );
        // Words that others wrote must not stop the bot, so `check()` reports those.
        if entry.origin == Origin::Own {
            problems.extend(wording(entry));
        }
    }
    problems.extend(unguarded_skills(catalog));
    let mut note = |location: &Location, code, fault: Option<String>| {
        problems.extend(fault.map(|fault| location.problem(code, fault)))
    };
    for group in catalog.groups.values() {
        let subject = format!("group `{}`", group.name);
        note(&group.location, Code::Definition, rules::group_name_fault(&group.name));
        note(
            &group.location,
            Code::Description,
            rules::description_fault(&subject, &group.summary, &[&group.name]),
        );
    }
    for topic in catalog.topics.iter().filter(|topic| topic.tool.is_none()) {
        let subject = format!("topic `{}`", topic.title);
        let untitled =
            topic.title.is_empty().then(|| "a topic has no title; give it one".to_owned());
        let fault =
            untitled.or_else(|| rules::description_fault(&subject, &topic.text, &[&topic.title]));
        note(&topic.location, Code::Description, fault);
    }
    for (limitation, location) in &catalog.limitations {
        note(
            location,
            Code::Description,
            rules::description_fault(&"this limitation", limitation, &[]),
        );
    }
}

/// The prompt and the guide show a tool's topics, which are the skills, before any async check runs.
fn unguarded_skills(catalog: &Catalog) -> Option<Problem> {
    let name = catalog.topics.iter().find_map(|topic| topic.tool)?;
    let tool = catalog.of_kind(EntryKind::Tool).iter().find(|tool| tool.name == name)?;
    let is_late = |it: &&Restriction| matches!(it.rule, Rule::Condition { test: Some(_), .. });
    let check = tool.restrictions.iter().find(is_late)?;
    Some(catalog.groups.get(tool.group())?.location.problem(
        Code::Definition,
        format!(
            "the skills are under the async check \"{check}\", which runs too late to keep their \
             names and descriptions from anyone; use `Restriction::check`"
        ),
    ))
}

/// Faults in descriptions, and in what only a platform would refuse.
pub(super) fn wording(entry: &Entry) -> Vec<Problem> {
    let slash = entry.is_slash();
    let mut problems = Vec::new();
    let mut note = |code, fault: Option<String>| {
        problems.extend(fault.map(|fault| entry.location.problem(code, fault)))
    };
    let mut describe =
        |subject: &dyn Display, summary: &str, name: &str| match rules::description_fault(
            subject,
            summary,
            &[name],
        ) {
            None if slash => note(Code::Discord, rules::summary_length_fault(subject, summary)),
            fault => note(Code::Description, fault),
        };
    describe(&entry.subject(), &entry.summary, &entry.name);
    // What is wrong inside a schema that was given whole is a finding of `check()`.
    let params = entry.params().iter().filter(|param| !param.derived);
    for param in params.clone() {
        describe(&subject(entry, param), &param.summary, &param.name);
        for Offered { value, summary, .. } in
            param.choices.iter().filter(|it| !it.summary.is_empty())
        {
            describe(&format_args!("choice {value} of {}", subject(entry, param)), summary, "");
        }
    }
    for param in params {
        match entry.kind {
            EntryKind::Command => {}
            EntryKind::Tool => note(Code::Provider, rules::tool_parameter_fault(&param.name)),
            EntryKind::Attachment => note(Code::Definition, rules::settings_key_fault(&param.name)),
        }
        note(
            Code::Definition,
            param_fault(entry, param).map(|fault| format!("{}: {fault}", subject(entry, param))),
        );
    }
    if slash {
        discord_faults(entry).into_iter().for_each(|fault| note(Code::Discord, Some(fault)));
    }
    problems
}

fn discord_faults(entry: &Entry) -> Vec<String> {
    let names = [&entry.name].into_iter().chain(entry.aliases_under(&Invocation::Slash));
    let mut faults: Vec<String> =
        names.filter_map(|name| rules::command_name_fault(name)).collect();
    faults.extend(rules::count_fault(&entry.subject(), entry.params().len(), "parameters"));
    let after_optional =
        entry.params().windows(2).filter(|pair| !pair[0].required && pair[1].required);
    faults.extend(after_optional.map(|pair| rules::order_fault(&pair[1].name, &pair[0].name)));
    for param in entry.params().iter().filter(|param| !param.derived) {
        faults.extend(rules::discord_word_fault(&param.name));
        faults.extend(rules::count_fault(&subject(entry, param), param.choices.len(), "choices"));
        faults.extend(
            param.choices.iter().filter_map(|choice| rules::choice_fault(&plain(&choice.value))),
        );
    }
    faults
}

/// Faults that would keep the entry from working at all.
fn structure(entry: &Entry) -> Vec<String> {
    let subject = entry.subject();
    let mut faults: Vec<String> =
        entry.signature.faults.iter().map(|fault| format!("{subject}: {fault}")).collect();
    faults.extend(rules::group_name_fault(entry.group()));
    faults.extend(restriction_fault(&entry.restrictions).map(|fault| format!("{subject} {fault}")));
    faults.extend(super::guards::faults(entry));
    let mut names = FxHashSet::default();
    for repeated in entry.params().iter().filter(|param| !names.insert(&param.name)) {
        faults.push(format!("{subject} has two parameters named `{}`; rename one", repeated.name));
    }
    let mut taking_rest = entry.params().iter().filter(|param| param.rest);
    if let (Some(first), Some(second)) = (taking_rest.next(), taking_rest.next()) {
        faults.push(format!("{subject}: {}", rules::second_rest_fault(&first.name, &second.name)));
    }
    let misplaced = [
        (
            EntryKind::Command,
            "aliases and invocations",
            !entry.aliases.is_empty() || !entry.invocations.is_empty(),
        ),
        (EntryKind::Tool, "agents", !entry.agents.is_empty()),
        (
            EntryKind::Attachment,
            "MIME types and extensions",
            !entry.mime.is_empty() || !entry.extensions.is_empty(),
        ),
    ];
    for (owner, what, _) in
        misplaced.into_iter().filter(|(owner, _, given)| *given && *owner != entry.kind)
    {
        faults.push(format!(
            "{subject} cannot have {what}, which are for {}s; remove them",
            owner.noun()
        ));
    }
    if entry.is_adopted() && entry.kind != EntryKind::Command {
        faults.push(format!(
            "{subject} cannot be adopted, as only a command can; import a tool with `Entry::import`"
        ));
    }
    if entry.read_only && entry.destructive {
        faults.push(format!("{subject} cannot be both `read_only` and `destructive`; remove one"));
    }
    match entry.kind {
        EntryKind::Tool => faults.extend(rules::tool_name_fault(&entry.name)),
        EntryKind::Attachment => attachment_faults(entry, &mut faults),
        EntryKind::Command => {
            let forms = entry.invocations.iter().map(|invocation| invocation.form(&entry.name));
            let mut names = [&entry.name].into_iter().chain(&entry.aliases).cloned().chain(forms);
            if entry.invocations.is_empty()
                || names.any(|name| name.trim().is_empty() || name.contains(char::is_control))
            {
                faults.push(format!(
                    "nobody can reach command {:?}; give it a name on one line, and an invocation",
                    entry.name
                ));
            }
        }
    }
    faults
}

fn attachment_faults(entry: &Entry, faults: &mut Vec<String>) {
    faults.extend(rules::settings_key_fault(&entry.name));
    faults.extend(entry.mime.iter().filter_map(|pattern| rules::mime_fault(pattern)));
    faults
        .extend(entry.extensions.iter().filter_map(|extension| rules::extension_fault(extension)));
    if entry.mime.is_empty() && entry.extensions.is_empty() {
        faults.push(format!(
            "{} matches no file; give it MIME types, extensions or both",
            entry.subject()
        ));
    }
    let limits: Vec<&str> = entry.params().iter().map(Param::name).collect();
    faults.extend(
        [&entry.summary, &entry.detail]
            .into_iter()
            .flat_map(|text| rules::placeholder_faults(text, &limits)),
    );
    for limit in entry.params().iter().filter(|limit| limit.default.is_none()) {
        faults.push(format!(
            "{} needs a value for when the settings give none; give it a default",
            subject(entry, limit)
        ));
    }
}

fn restriction_fault(restrictions: &[Restriction]) -> Option<String> {
    let has =
        |test: fn(&Rule) -> bool| restrictions.iter().any(|restriction| test(&restriction.rule));
    if has(|rule| matches!(rule, Rule::GuildOnly)) && has(|rule| matches!(rule, Rule::DmOnly)) {
        return Some(
            "is both `guild_only` and `dm_only`, counting its groups, so it can run \
             nowhere; remove one"
                .to_owned(),
        );
    }
    restrictions.iter().find_map(|restriction| match &restriction.rule {
        Rule::Roles(roles) if roles.is_empty() => {
            Some("needs a role from an empty list; name at least one".to_owned())
        }
        Rule::Requires(permissions) if permissions.bits() == 0 => {
            Some("requires no permission; name one, or remove the restriction".to_owned())
        }
        Rule::Check { description, .. } | Rule::Condition { description, .. } => {
            rules::description_fault(&"the check", description, &[])
                .map(|fault| format!("has a check, and {fault}"))
        }
        _ => None,
    })
}

fn param_fault(entry: &Entry, param: &Param) -> Option<String> {
    let is_number = matches!(param.kind, ParamKind::Integer | ParamKind::Number);
    let fault = if param.kind == ParamKind::File
        && (entry.kind != EntryKind::Command || param.default.is_some())
    {
        "only a person can attach a file, so this is for commands alone, with no default"
    } else if param.kind == ParamKind::Json && entry.is_slash() {
        "Discord has no option for lists or objects; use text or a number"
    } else if param.rest
        && (entry.kind != EntryKind::Command && entry.twin.is_none()
            || param.kind != ParamKind::Text
            || !param.choices.is_empty())
    {
        rules::REST_IS_FOR_TEXT
    } else if param.range != (None, None) && !is_number {
        "a range is for numbers; remove it"
    } else if param.length != (None, None) && param.kind != ParamKind::Text && !param.is_list() {
        "a length is for text and lists; remove it"
    } else if !param.choices.is_empty() && param.kind != ParamKind::Text && !is_number {
        "choices are for text and numbers; remove them"
    } else {
        let ((min, max), (shortest, longest)) = (param.enforced_range(), param.length);
        return (rules::bounds_fault(min, max, false, entry.is_slash()))
            .or_else(|| rules::bounds_fault(shortest, longest, true, entry.is_slash()))
            .or_else(|| value_fault(param))
            .or_else(|| label_fault(param));
    };
    Some(fault.to_owned())
}

fn label_fault(param: &Param) -> Option<String> {
    param.choices.iter().find(|choice| choice.label.is_some())?;
    let spelled: Vec<_> =
        param.choices.iter().map(|it| (plain(&it.value), it.label.clone())).collect();
    (0..spelled.len()).find_map(|at| rules::label_fault(&spelled, at))
}

/// A default or a choice must be a value that the parameter accepts, exactly as it is written.
fn value_fault(param: &Param) -> Option<String> {
    let choices = param.choices.iter().map(|choice| ("choice", &choice.value));
    let mut values = choices
        .chain(
            param
                .default
                .iter()
                .filter(|default| !default.is_null())
                .map(|value| ("default", value)),
        )
        .peekable();
    values.peek()?;
    let shape = param.shape();
    values.find_map(|(role, value)| {
        let mut mended = value.clone();
        let fault = shape.conform(role, &mut mended).err();
        let unparsed = || {
            Some(format!(
                "the {role} {value} cannot be parsed: {}",
                param.parse_fault(value.as_str()?)?
            ))
        };
        fault
            .or_else(unparsed)
            .or_else(|| (mended != *value).then(|| format!("write the {role} {value} as {mended}")))
    })
}

fn subject<'a>(entry: &'a Entry, param: &'a Param) -> impl Display + 'a {
    fmt::from_fn(move |f| write!(f, "parameter `{}` of {}", param.name, entry.subject()))
}
