//! A poise command as a tool, and what the model is told of a call.

use super::definition::Definition;
use super::line::spellings;
use super::relay::{Ran, Relay};
use super::said::Said;
use super::text_form::{Knowledge, TextForm};
use crate::entry::Origin;
use crate::entry::usage::{Spelling, spaced};
use crate::text::{clipped, code, fenced, listed, one_line, quoted};
use crate::{Call, Context, Entry, Error, Invocation, Param, ParamKind, Restriction};
use serde_json::json;
use std::sync::Arc;

/// A line is repeated to the model up to this many characters.
const MAX_SHOWN: usize = 300;

const MACRO: &str = "`#[selfknow::poise::command]`";

struct Target {
    name: String,
    prefix: String,
    usage: String,
    form: TextForm,
}

/// Why the command cannot safely be run from a model's arguments, and how to mend that.
pub(super) fn obstacle(definition: &Definition, form: Option<&TextForm>) -> Option<String> {
    let Some(form) = form.filter(|_| definition.text) else {
        return Some(match definition.subcommands.is_empty() {
            true => "only Discord can start a slash command; make it a `prefix_command` too".into(),
            false => "it only leads to its subcommands; make tools of those".into(),
        });
    };
    let may_be_flag = |param: &&Param| param.kind == ParamKind::Boolean && !param.required;
    match (form.knowledge, form.params.iter().find(may_be_flag)) {
        (Knowledge::NamesAlone, _) => Some(format!(
            "poise does not tell in what order it reads the arguments; give that with `with_usage`, \
             or write {MACRO}"
        )),
        (Knowledge::Order, Some(param)) => Some(format!(
            "poise does not tell whether `{}` is a `#[flag]`; write {MACRO}",
            param.name
        )),
        _ => None,
    }
}

/// Why the model's calls may be misread, and how to mend that. One argument alone is passed as it is.
pub(super) fn doubt(form: &TextForm) -> Option<String> {
    let names = Vec::from_iter(form.unknown().map(|param| code(&param.name)));
    (names.len() > 1).then(|| {
        format!(
            "poise does not tell the types of {}, so each is sent as a word; write {MACRO}, or name \
             them in `with_usage` if each is one",
            listed(&names, "and")
        )
    })
}

/// `way` is the command's text form.
pub(super) fn tool(
    command: &Entry,
    way: &Invocation,
    form: TextForm,
    restrictions: Vec<Restriction>,
) -> Entry {
    let usage = command.usage_under(way);
    let mut detail = format!(
        "It runs {} as if the person had typed it. The command answers them in the chat itself.",
        code(&usage)
    );
    if form.params.iter().any(|param| param.kind == ParamKind::File) {
        detail += " It takes its file from their message.";
    }
    let has_relay = |context: &Context| context.get::<Relay>().is_some();
    let entry = Entry {
        summary: command.summary.clone(),
        detail: format!("{}\n\n{detail}", command.detail).trim_start().to_owned(),
        groups: command.groups.clone(),
        keywords: command.keywords.clone(),
        hidden: command.hidden,
        twin: Some(command.name.clone()),
        origin: Origin::Imported(command.name.clone()),
        location: command.location.clone(),
        restrictions,
        ..Entry::tool(&command.name, "").with_name_prefix("")
    };
    let entry = entry
        .with_restriction(Restriction::check_with(has_relay, "only in answer to a chat message"));
    let params = form.params.iter().filter(|param| param.kind != ParamKind::File);
    let entry = params.map(for_model).fold(entry, Entry::with_param);
    let prefix = way.prefix().unwrap_or_default().to_owned();
    let target = Arc::new(Target { name: command.name.clone(), prefix, usage, form });
    entry.with_handler(move |call| run(target.clone(), call))
}

fn for_model(typed: &Param) -> Param {
    let param = Param { spelling: Spelling::Word, ..typed.clone() };
    let list = |items| {
        let (choices, range, length) = Default::default();
        Param { choices, range, length, ..param.clone() }
            .typed(Arc::new(json!({ "type": "array", "items": items })))
    };
    match typed.spelling {
        Spelling::Many => {
            list(Param { summary: String::new(), detail: String::new(), ..param.clone() }.schema())
        }
        Spelling::Pairs => list(json!({ "type": "string", "description": "One `name=value`." })),
        _ => param,
    }
}

async fn run(target: Arc<Target>, call: Call) -> Result<String, Error> {
    let Target { name, prefix, usage, form } = &*target;
    let unrun = |why: &str| {
        Error::invalid(format_args!(
            "Nothing was run, as {why}. Offer the person {} to type.",
            code(usage)
        ))
    };
    let lines = spellings(form, &call.arguments()).map_err(|why| unrun(&why))?;
    let (mut shown, mut ran) = (String::new(), Ran::Unheard);
    let said = Said::default();
    for arguments in lines {
        let line = spaced(name.clone(), &arguments);
        shown = code(&clipped(&format!("{prefix}{line}"), MAX_SHOWN));
        if let Some(relay) = call.get::<Relay>() {
            ran = relay.run(prefix, name, line, said.clone()).await;
        }
        if !matches!(ran, Ran::Misread(_)) {
            break;
        }
    }
    let told = match said.text() {
        Some(text) => format!("It told the person this, so do not repeat it:\n{}", fenced(&text)),
        None => "You cannot see what it told the person, so do not say what came of it.".to_owned(),
    };
    match ran {
        Ran::Done => Ok(format!("{shown} ran to its end. {told}")),
        Ran::Begun => Ok(format!("{shown} has begun, and is still running. {told}")),
        Ran::Failed => Err(Error::failed(format_args!("{shown} began, and then failed. {told}"))),
        Ran::Refused(why) => Err(Error::refused(format_args!("{shown} was not run: {why}."))),
        Ran::Cooling(time) => {
            let seconds = time.as_secs_f64().ceil();
            let message = format!("{shown} was not run: it can be used again in {seconds} s.");
            Err(Error::refused(message).with_retry_after(time))
        }
        Ran::Misread(why) => {
            Err(unrun(&format!("{shown} could not be read ({})", quoted(&one_line(&why)))))
        }
        Ran::OtherCommand => Err(unrun(&format!("{shown} would not reach this command"))),
        Ran::Unheard => Err(unrun("the person's message has been answered already")),
    }
}
