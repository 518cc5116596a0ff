//! Holds arguments to an entry's parameters, wherever they came from.

use crate::entry::call::Arguments;
use crate::entry::param::{Offered, Param, ParamKind};
use crate::entry::{Entry, EntryKind, Signature};
use crate::schema::{Shape, show};
use crate::text::keyboard::folded;
use crate::text::{clipped, code, one_line, quoted, suggestion};
use crate::value::error::Error;
use crate::value::mention::{Channel, Role, User, sort_of};
use serde_json::Value;

/// Unknown arguments named in one message.
const MAX_REPORTED: usize = 5;

/// A parser may repeat the whole text in its message.
const MAX_CAUSE: usize = 300;

/// Checks and mends each argument and fills in defaults, or reports all that is wrong.
#[inline]
pub(crate) fn bind(entry: &Entry, arguments: &mut Arguments) -> Result<(), Error> {
    match bind_as_named(entry, arguments) {
        Err(_) if replace_aliases(&entry.signature, arguments) => bind_as_named(entry, arguments),
        outcome => outcome,
    }
}

/// Checks only the arguments that are there, for an example that may stop short.
pub(crate) fn check_given(entry: &Entry, mut arguments: Arguments) -> Result<(), Error> {
    let params = entry.params().iter().zip(entry.signature.shapes());
    let mut given =
        params.zip(&mut arguments.slots).filter_map(|(param, slot)| Some((param, slot.as_mut()?)));
    let outcome = given.try_for_each(|((param, shape), value)| check(entry, param, shape, value));
    outcome.map_err(|fault| entry.bad_arguments(&fault))
}

/// Says whether there were any.
#[cold]
fn replace_aliases(signature: &Signature, arguments: &mut Arguments) -> bool {
    let mut found = false;
    let mut replace = |shape: &Shape, decoder, value: &mut Value| {
        if let Some(renamed) = shape.without_aliases(decoder, value) {
            (*value, found) = (renamed, true);
        }
    };
    let params = signature.params().iter().zip(signature.shapes());
    for ((param, shape), slot) in params.zip(&mut arguments.slots) {
        if let (Some(decoder), Some(value)) = (param.decoder, slot) {
            replace(shape, decoder, value);
        }
    }
    if let Some(flattened) = &signature.flattened {
        let mut fields = arguments.take_object(signature, flattened.slots.start);
        replace(&Shape::new(&flattened.schema), flattened.decoder, &mut fields);
        arguments.set_object(signature, fields);
    }
    found
}

fn bind_as_named(entry: &Entry, arguments: &mut Arguments) -> Result<(), Error> {
    let signature = &entry.signature;
    let mut faults = Vec::new();
    if signature.whole().is_none() && !arguments.others.is_empty() {
        faults.extend(arguments.others.keys().take(MAX_REPORTED).map(|name| unknown(entry, name)));
    }
    for ((param, shape), slot) in
        entry.params().iter().zip(signature.shapes()).zip(&mut arguments.slots)
    {
        if !param.required {
            slot.take_if(|value| is_left_out(param, shape, value));
        }
        match slot {
            Some(value) => faults.extend(check(entry, param, shape, value).err()),
            None if param.required => faults.push(format!(
                "{} is missing; it must be {}",
                code(&param.name),
                expected(param, shape)
            )),
            None => slot.clone_from(&param.default),
        }
    }
    if let (Some(whole), true) = (signature.whole(), faults.is_empty()) {
        let mut object = arguments.take_object(signature, 0);
        faults.extend(whole.conform("", &mut object).err());
        arguments.set_object(signature, object);
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(entry.bad_arguments(&faults.join(".\n").replace("?.\n", "?\n")))
    }
}

#[inline]
fn is_left_out(param: &Param, shape: &Shape, value: &Value) -> bool {
    match (value, param.kind) {
        (Value::Null, _) => !(param.derived && shape.allows_null()),
        (Value::String(text), _) if param.is_parsed() => {
            text.trim().is_empty() && param.parse_fault(text).is_some()
        }
        (Value::String(text), ParamKind::User | ParamKind::Channel | ParamKind::Role) => {
            text.trim().is_empty()
        }
        _ => shape.is_filler(value),
    }
}

fn check(entry: &Entry, param: &Param, shape: &Shape, value: &mut Value) -> Result<(), String> {
    let valid = match param.kind {
        ParamKind::File => true,
        ParamKind::User | ParamKind::Channel | ParamKind::Role
            if entry.kind != EntryKind::Command && !value.is_string() =>
        {
            // Only a platform can vouch for a name beside an ID.
            return shape.conform(&param.name, value);
        }
        ParamKind::User => User::read(value).is_some(),
        ParamKind::Channel => Channel::read(value).is_some(),
        ParamKind::Role => Role::read(value).is_some(),
        _ if param.choices.is_empty() && !param.is_parsed() => {
            return shape.conform(&param.name, value);
        }
        _ => return check_own_words(param, shape, value),
    };
    if valid {
        Ok(())
    } else {
        let sort = value.as_str().and_then(sort_of).filter(|sort| *sort != param.kind.name());
        let sort = sort.map(|sort| format!(", which is a {sort}")).unwrap_or_default();
        Err(format!(
            "`{}` must be {}, not {}{sort}",
            param.name,
            expected(param, shape),
            show(value)
        ))
    }
}

/// For a parameter with labels or a parser.
fn check_own_words(param: &Param, shape: &Shape, value: &mut Value) -> Result<(), String> {
    if let Err(fault) = shape.conform(&param.name, value) {
        let typed = value.as_str().map(|text| folded(text.trim()));
        let is_it =
            |choice: &&Offered| typed.is_some() && choice.label.as_deref().map(folded) == typed;
        value.clone_from(&param.choices.iter().find(is_it).ok_or(fault)?.value);
    }
    let Some(cause) = value.as_str().and_then(|text| param.parse_fault(text)) else {
        return Ok(());
    };
    let cause = clipped(&one_line(&cause), MAX_CAUSE);
    Err(format!("`{}` cannot be {}: {}", param.name, show(value), cause.trim_end_matches('.')))
}

fn expected(param: &Param, shape: &Shape) -> String {
    match param.kind {
        ParamKind::User => User::EXPECTED.to_owned(),
        ParamKind::Channel => Channel::EXPECTED.to_owned(),
        ParamKind::Role => Role::EXPECTED.to_owned(),
        ParamKind::File => "an attached file".to_owned(),
        _ => shape.expected(),
    }
}

pub(super) fn unknown(entry: &Entry, name: &str) -> String {
    let names: Vec<&str> = entry.params().iter().map(Param::name).collect();
    let mend = suggestion(name, names.iter().copied()).unwrap_or_else(|| match names[..] {
        [] => "it takes none".to_owned(),
        _ => format!(
            "it takes {}",
            names.iter().map(|name| code(name)).collect::<Vec<_>>().join(", ")
        ),
    });
    format!("there is no parameter {}; {mend}", quoted(name))
}
