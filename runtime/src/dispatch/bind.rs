//! Holds arguments to an entry's parameters, wherever they came from.

use crate::entry::call::Arguments;
use crate::entry::param::{Offered, Param, ParamKind};
use crate::entry::{Entry, EntryKind, Signature};
use crate::schema::{Shape, show};
use crate::text::keyboard::folded;
use crate::text::language::{Language, say};
use crate::text::{clipped, code, nearest, one_line, quoted};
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
    let signature = &entry.signature;
    let mut given = signature.scalars().iter().zip(&arguments.slots);
    let are_right = given.all(|(it, slot)| slot.as_ref().is_some_and(|value| it.passes(value)));
    if are_right && arguments.others.is_empty() && signature.whole().is_none() {
        return Ok(());
    }
    bind_any(entry, arguments)
}

fn bind_any(entry: &Entry, arguments: &mut Arguments) -> Result<(), Error> {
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
            None if param.required => faults.push(say!(
                entry.language(),
                "{subject} is missing; it must be {expected}",
                subject = code(param.label()),
                expected = expected(entry.language(), param, shape)
            )),
            None => slot.clone_from(&param.default),
        }
    }
    if let (Some(whole), true) = (signature.whole(), faults.is_empty()) {
        let mut object = arguments.take_object(signature, 0);
        faults.extend(whole.conform("", &mut object).err());
        arguments.set_object(signature, object);
    }
    let Some(last) = faults.pop() else { return Ok(()) };
    let earlier: String = faults.iter().map(|it| entry.language().ended(it) + "\n").collect();
    Err(entry.bad_arguments(&(earlier + &last)))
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

pub(super) fn check(
    entry: &Entry,
    param: &Param,
    shape: &Shape,
    value: &mut Value,
) -> Result<(), String> {
    let language = entry.language();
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
            return shape.conform_in(language, param.label(), value);
        }
        _ => return check_own_words(language, param, shape, value),
    };
    if valid {
        return Ok(());
    }
    let given = show(value);
    let got = match value.as_str().and_then(sort_of).filter(|sort| *sort != param.kind.name()) {
        Some("user") => say!(language, "{given}, which is a user", given),
        Some("role") => say!(language, "{given}, which is a role", given),
        Some(_) => say!(language, "{given}, which is a channel", given),
        None => given,
    };
    let (subject, expected) = (code(param.label()), expected(language, param, shape));
    Err(say!(language, "{subject} must be {expected}, not {got}", subject, expected, got))
}

/// For a parameter with labels or a parser.
fn check_own_words(
    language: &Language,
    param: &Param,
    shape: &Shape,
    value: &mut Value,
) -> Result<(), String> {
    if let Err(fault) = shape.conform_in(language, param.label(), value) {
        let typed = value.as_str().map(|text| folded(text.trim()));
        let is_it = |choice: &&Offered| choice.labels().any(|label| Some(folded(label)) == typed);
        value.clone_from(&param.choices.iter().find(is_it).ok_or(fault)?.value);
    }
    let Some(cause) = value.as_str().and_then(|text| param.parse_fault(text)) else {
        return Ok(());
    };
    let cause = clipped(&one_line(&cause), MAX_CAUSE);
    let (subject, got, cause) = (code(param.label()), show(value), cause.trim_end_matches('.'));
    Err(say!(language, "{subject} cannot be {got}: {cause}", subject, got, cause))
}

fn expected(language: &Language, param: &Param, shape: &Shape) -> String {
    match param.kind {
        ParamKind::User => say!(language, "a user (a mention, a name or an ID)"),
        ParamKind::Channel => say!(language, "a channel (a mention, a name or an ID)"),
        ParamKind::Role => say!(language, "a role (a mention, a name or an ID)"),
        ParamKind::File => say!(language, "an attached file"),
        _ => shape.expected(language),
    }
}

pub(super) fn unknown(entry: &Entry, name: &str) -> String {
    let (language, labels) = (entry.language(), entry.params().iter().map(Param::label));
    let (near, name) = (nearest(name, labels.clone()), quoted(name));
    let names = language.joined(&labels.map(code).collect::<Vec<_>>());
    match near {
        Some(near) => {
            say!(language, "there is no parameter {name}; did you mean {near}?", name, near)
        }
        None if names.is_empty() => {
            say!(language, "there is no parameter {name}; it takes none", name)
        }
        None => say!(language, "there is no parameter {name}; it takes {names}", name, names),
    }
}
