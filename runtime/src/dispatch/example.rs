//! Holds an entry's examples to its parameters, by reading them as a call is read.

use super::bind::bind;
use super::{json, typed};
use crate::entry::example::Example;
use crate::entry::param::ParamKind;
use crate::entry::{Entry, EntryKind};
use crate::text::{one_line, quoted};
use crate::value::attachment::Attachment;
use crate::value::problem::{Code, Problem};
use serde_json::Value;

pub(crate) fn faults(entry: &Entry) -> impl Iterator<Item = Problem> {
    // Each half of a `#[command(tool)]` answers for its own.
    let is_own =
        |it: &&Example| entry.twin.is_none() || it.is_json() == (entry.kind == EntryKind::Tool);
    entry.examples.iter().filter(is_own).filter_map(|example| {
        let fault = read(entry, example).err()?;
        let message = format!(
            "the example {} does not fit {}: {fault}",
            quoted(&example.text),
            entry.subject()
        );
        Some(example.location.problem(Code::Example, message))
    })
}

/// The arguments of each of a tool's examples, as a model would send them.
pub(crate) fn inputs(tool: &Entry) -> Vec<Value> {
    tool.examples.iter().filter_map(|example| read(tool, example).ok()).collect()
}

/// Those that it gives, with their proper types.
fn read(entry: &Entry, example: &Example) -> Result<Value, String> {
    let command = match entry.kind {
        EntryKind::Command => Some(&entry.name),
        EntryKind::Tool => entry.twin.as_ref().filter(|_| !example.is_json()),
        EntryKind::Attachment => {
            return Err("only commands and tools have examples; remove it".to_owned());
        }
    };
    let rest = |name| match entry.kind {
        EntryKind::Command => example.arguments(entry),
        _ => example.after(name),
    };
    let arguments = match command.map(|name| (name, rest(name))) {
        Some((_, Some(rest))) if let Some(way) = example.text_form(entry) => {
            let needed =
                entry.params().iter().filter(|it| it.required && it.kind != ParamKind::File);
            return match needed.count() > rest.split_whitespace().count() {
                true => Err(format!("it has too few words for `{}`", entry.usage_under(way))),
                false => Ok(Value::Null),
            };
        }
        Some((_, Some(rest))) => {
            let files = entry.params().iter().filter(|param| param.kind == ParamKind::File);
            typed::read(entry, rest, files.map(|_| Attachment::new("example", [])).collect())
        }
        Some((name, None)) => {
            return Err(format!("write it as it is typed, starting with `/{name}`"));
        }
        None => json::read(entry, &example.text),
    };
    let mut arguments = arguments.map_err(|error| one_line(&error.to_string()))?;
    let given: Vec<bool> = arguments.slots.iter().map(Option::is_some).collect();
    bind(entry, &mut arguments).map_err(|error| one_line(&error.to_string()))?;
    // The defaults have been filled in.
    let slots = arguments.slots.iter_mut().zip(entry.params()).zip(given);
    slots
        .filter(|((slot, param), given)| !given && **slot == param.default)
        .for_each(|((slot, _), _)| *slot = None);
    Ok(arguments.take_object(&entry.signature, 0))
}
