//! What can be said of one value without a walk: its type, its bounds, and what it was meant to be.

use super::shape::{Node, Type};
use crate::text::keyboard::{ascii_number, folded};
use serde_json::Value;
use std::collections::HashSet;

#[inline]
pub(super) fn is_of(ty: Type, value: &Value) -> bool {
    match ty {
        Type::Null => value.is_null(),
        Type::Boolean => value.is_boolean(),
        Type::Integer => value.is_i64() || value.is_u64(),
        Type::Number => value.is_number(),
        Type::String => value.is_string(),
        Type::Array => value.is_array(),
        Type::Object => value.is_object(),
    }
}

/// Called only when the value is of none of the types, so text is never reinterpreted where text is wanted.
pub(super) fn convert(types: &[Type], value: &Value, mend: bool) -> Option<Value> {
    // JSON Schema counts 5.0 as an integer, and serde does not. Past 2^53 digits may have been lost.
    let whole = |value: &Value| {
        let float = value
            .as_f64()
            .filter(|float| float.fract() == 0.0 && float.abs() <= 9_007_199_254_740_992.0);
        float.filter(|_| types.contains(&Type::Integer)).map(super::number)
    };
    let Some(text) = value.as_str().map(str::trim) else { return whole(value) };
    if !mend {
        return None;
    }
    let read = match truth(text).filter(|_| types.contains(&Type::Boolean)) {
        Some(truth) => Value::Bool(truth),
        None => serde_json::from_str(text).ok().or_else(|| {
            let number = ascii_number(text);
            let float =
                || number.parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
            number.parse::<i64>().map(Value::from).ok().or_else(float)
        })?,
    };
    if types.iter().any(|ty| is_of(*ty, &read)) { Some(read) } else { whole(&read) }
}

/// What a word says where true or false is wanted.
pub(crate) fn truth(word: &str) -> Option<bool> {
    match folded(word).as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub(super) fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(_) | Value::Object(_), Value::Array(_) | Value::Object(_)) => {
            canonical(a) == canonical(b)
        }
        _ => a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64()),
    }
}

/// With 1.0 written as 1, which is the same number to a schema.
fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => fields.iter().map(|(name, it)| (name, canonical(it))).collect(),
        _ => value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.clone(), super::number),
    }
}

/// The one choice that differs from the value only in letter case, or in being written as text.
pub(super) fn nearly(choices: &[Value], value: &Value) -> Option<Value> {
    let text = folded(value.as_str()?.trim());
    let mut near = choices.iter().filter(|choice| match choice {
        Value::String(choice) => folded(choice) == text,
        Value::Number(_) | Value::Bool(_) => text.parse().is_ok_and(|read| is_same(choice, &read)),
        _ => false,
    });
    near.next().filter(|_| near.next().is_none()).cloned()
}

pub(super) fn within_bounds(node: &Node, value: &Value) -> bool {
    match value {
        Value::Number(number) => number.as_f64().is_some_and(|number| {
            let divides = |step: f64| ((number / step).round() - number / step).abs() < 1e-9;
            node.min.is_none_or(|min| number > min.value || (number == min.value && !min.exclusive))
                && node
                    .max
                    .is_none_or(|max| number < max.value || (number == max.value && !max.exclusive))
                && node.multiple_of.is_none_or(divides)
        }),
        Value::String(text) => {
            node.characters.allows(|| text.chars().count())
                && node.pattern.as_ref().is_none_or(|p| p.is_match(text))
        }
        Value::Array(items) => node.item_count.allows(|| items.len()),
        Value::Object(fields) => node.field_count.allows(|| fields.len()),
        _ => true,
    }
}

pub(super) fn has_repeats(items: &[Value]) -> bool {
    let mut seen = HashSet::new();
    !items.iter().all(|item| seen.insert(canonical(item)))
}
