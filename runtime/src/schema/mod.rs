//! JSON Schema: tidying it for models, and holding arguments to it.

mod aliases;
mod assertions;
mod conform;
mod culprit;
mod expected;
mod inline;
mod misfit;
mod pattern;
pub(crate) mod probe;
mod scalar;
mod shape;
mod tidy;
mod values;

pub(crate) use culprit::culprit;
pub(crate) use inline::inline;
pub(crate) use misfit::show;
pub(crate) use pattern::unreadable_pattern;
pub(crate) use scalar::Scalar;
pub(crate) use shape::Shape;
pub(crate) use tidy::{Nulls, strip_null, strip_nulls, tidy};
pub(crate) use values::truth;

use crate::text::order::Order;
use serde_json::{Map, Value};

/// How deeply an argument may nest.
pub(crate) const MAX_DEPTH: usize = 32;

const ONE_CHILD: [&str; 11] = [
    "items",
    "unevaluatedItems",
    "additionalProperties",
    "unevaluatedProperties",
    "additionalItems",
    "contains",
    "propertyNames",
    "not",
    "if",
    "then",
    "else",
];
const LIST_OF_CHILDREN: [&str; 4] = ["anyOf", "oneOf", "allOf", "prefixItems"];
const MAP_OF_CHILDREN: [&str; 5] =
    ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs"];

/// Where a schema comes from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Author {
    /// A Rust type, which may be simplified so far as the type itself reads the same.
    Type,
    /// Anyone else, whose every keyword keeps its meaning.
    Other,
}

/// Why dispatch could not hold values to a schema, given as it was written and as it is inlined.
pub(crate) fn unenforced(written: &Value, inlined: &mut Value) -> Option<String> {
    fn inside(value: &Value) -> impl Iterator<Item = &Value> {
        let fields = value.as_object().into_iter().flat_map(Map::values);
        fields.chain(value.as_array().into_iter().flatten())
    }
    fn refers(value: &Value) -> bool {
        value["$ref"].is_string() || inside(value).any(refers)
    }
    fn moves_references(value: &Value) -> bool {
        inside(value).any(|it| match it["$id"].as_str().is_some_and(|id| !id.starts_with('#')) {
            true => refers(it),
            false => moves_references(it),
        })
    }
    let mut fault = moves_references(written)
        .then(|| "a `$ref` under an inner `$id`; refer from the root's `$defs`".to_owned());
    walk(inlined, &mut |part| {
        let dynamic =
            ["$dynamicRef", "$recursiveRef"].into_iter().find(|it| part.contains_key(*it));
        let own = dynamic.map(|keyword| format!("`{keyword}`; use a plain `$ref`"));
        fault = fault.take().or(own).or_else(|| unreadable_pattern(part));
    });
    fault
}

/// The schemas directly inside this one, each with the keyword that holds it. Going by keyword is
/// what keeps a property named `title` or `type`, or a `default`, from being taken for a schema.
pub(crate) fn children(schema: &mut Map<String, Value>) -> Vec<(&str, &mut Value)> {
    let mut children = Vec::new();
    for (keyword, value) in schema {
        let keyword = keyword.as_str();
        if ONE_CHILD.contains(&keyword) && !value.is_array() {
            children.push((keyword, value));
            continue;
        }
        match value {
            Value::Array(list) if LIST_OF_CHILDREN.contains(&keyword) || keyword == "items" => {
                children.extend(list.iter_mut().map(|child| (keyword, child)));
            }
            Value::Object(map) if MAP_OF_CHILDREN.contains(&keyword) => {
                map.sort_keys();
                children.extend(map.values_mut().map(|child| (keyword, child)));
            }
            _ => {}
        }
    }
    children.order_by_key(|(keyword, _)| *keyword);
    children
}

/// Calls `visit` on the schema and on every schema inside it, parents first.
pub(crate) fn walk(schema: &mut Value, visit: &mut dyn FnMut(&mut Map<String, Value>)) {
    if let Value::Object(schema) = schema {
        visit(schema);
        children(schema).into_iter().for_each(|(_, child)| walk(child, visit));
    }
}

/// Puts `text` in front of the schema's own description, unless that already says it.
pub(crate) fn prepend_description(schema: &mut Map<String, Value>, text: &str) {
    let joined = match schema.get("description").and_then(Value::as_str) {
        _ if text.is_empty() => return,
        Some(own) if own.starts_with(text) => return,
        Some(own) if !own.is_empty() => format!("{text}\n{own}"),
        _ => text.to_owned(),
    };
    schema.insert("description".into(), joined.into());
}

/// A JSON number that prints whole values without a fraction.
pub(crate) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 9.2e18 {
        Value::from(value as i64)
    } else {
        Value::from(value)
    }
}

/// Moves the `$defs` of a property's schema to `shared`, renaming those whose name is taken.
pub(crate) fn hoist_definitions(
    schema: &mut Value,
    property: &str,
    shared: &mut Map<String, Value>,
) {
    let own = schema.get("$defs").and_then(Value::as_object);
    let clashes = own
        .into_iter()
        .flatten()
        .any(|(name, own)| shared.get(name).is_some_and(|other| other != own));
    let suffix = if clashes { format!("_{property}") } else { String::new() };
    if clashes {
        walk(schema, &mut |schema| {
            if let Some(Value::String(target)) = schema.get_mut("$ref") {
                target.push_str(&suffix);
            }
        });
    }
    if let Some(Value::Object(own)) =
        schema.as_object_mut().and_then(|schema| schema.remove("$defs"))
    {
        shared.extend(own.into_iter().map(|(name, definition)| (name + &suffix, definition)));
    }
}

/// Whether each keyword has a plain value, so that it holds no null, no list and no other schema.
pub(crate) fn is_flat(schema: &Value) -> bool {
    let is_plain = |it: &Value| matches!(it, Value::String(_) | Value::Number(_) | Value::Bool(_));
    schema.as_object().is_some_and(|keywords| keywords.values().all(is_plain))
}
