//! Rewrites schemas into the plain forms that models and providers handle best.

use super::inline::{can_merge, merge};
use super::{Author, children, number, walk};
use serde_json::{Map, Value, json};
use std::collections::HashSet;

/// In the schema of a Rust type it also forbids unknown fields, which serde would drop without a word.
pub(crate) fn tidy(schema: &mut Value, author: Author) {
    let close = author == Author::Type;
    // An enum's tag may stand beside a reference, and the definition must then let it through.
    let mut extended = false;
    walk(schema, &mut |part| {
        extended |= part.contains_key("$ref") && part.contains_key("properties");
    });
    let definitions = schema.as_object_mut().and_then(|root| root.remove("$defs"));
    tidy_within(schema, close, false);
    if let Some(Value::Object(mut definitions)) = definitions {
        definitions.values_mut().for_each(|definition| tidy_within(definition, close, extended));
        schema["$defs"] = definitions.into();
    }
}

/// `shared` says that other schemas describe further fields of the same object.
fn tidy_within(schema: &mut Value, close: bool, shared: bool) {
    let Value::Object(schema) = schema else { return };
    let has = |keyword: &str| schema.contains_key(keyword);
    let combinators =
        ["anyOf", "oneOf", "allOf", "$ref"].into_iter().filter(|keyword| has(keyword)).count();
    let shares = shared || has("properties") || has("allOf") || combinators > 1;
    let closable = has("properties") && combinators == 0 && !shared && !has("patternProperties");
    for (keyword, child) in children(schema) {
        tidy_within(child, close, shares && keyword.ends_with("Of"));
    }
    if close {
        schema.remove("title");
        if closable {
            schema.entry("additionalProperties").or_insert(false.into());
        }
    }
    respell(schema);
    replace_number_format(schema);
    fold_constants(schema);
    fold_null(schema, close);
}

/// Schemas written by hand have `"OBJECT"` for a type and `"5"` or `5.0` for a count. Dispatch would
/// pass over those, and providers refuse them.
fn respell(schema: &mut Map<String, Value>) {
    for (keyword, value) in schema {
        let is_bound =
            ["min", "max", "exclusiveM", "multipleOf"].iter().any(|k| keyword.starts_with(k));
        let read = match &*value {
            Value::String(name) if keyword == "type" => Some(name.trim().to_lowercase().into()),
            Value::String(text) if is_bound => text.trim().parse().ok().map(number),
            Value::Number(float) if is_bound && float.is_f64() => float.as_f64().map(number),
            _ => None,
        };
        if let Some(read) = read.filter(|read| !read.is_null()) {
            *value = read;
        }
    }
}

/// Formats such as `uint32` mean nothing outside Rust, so they become bounds.
fn replace_number_format(schema: &mut Map<String, Value>) {
    let Some(format) = schema.get("format").and_then(Value::as_str) else { return };
    let width = |prefix| {
        format.strip_prefix(prefix).filter(|width: &&str| width.bytes().all(|b| b.is_ascii_digit()))
    };
    let (min, max) = match format {
        "int32" => (Some(i32::MIN.into()), Some(i32::MAX.into())),
        "uint32" => (Some(0.0), Some(u32::MAX.into())),
        "float" | "double" => (None, None),
        _ if width("uint").is_some() => (Some(0.0), None),
        _ if width("int").is_some() => (None, None),
        _ => return,
    };
    schema.remove("format");
    for (keyword, bound) in [("minimum", min), ("maximum", max)] {
        if let Some(bound) = bound {
            schema.entry(keyword).or_insert(number(bound));
        }
    }
}

/// An enum with documented variants arrives as a `oneOf` of constants; this makes it one `enum`.
fn fold_constants(schema: &mut Map<String, Value>) {
    let Some(Value::Array(variants)) = schema.get("oneOf").filter(|_| !schema.contains_key("enum"))
    else {
        return;
    };
    let mut lines: Vec<String> =
        schema.get("description").and_then(Value::as_str).map(str::to_owned).into_iter().collect();
    let (mut values, mut seen) = (Vec::new(), HashSet::new());
    for variant in variants {
        let own = match (variant.get("const"), variant.get("enum")) {
            (Some(value), _) => std::slice::from_ref(value),
            (None, Some(Value::Array(values))) => values,
            _ => return,
        };
        let Some(names) = own.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else { return };
        lines.extend(
            variant["description"].as_str().map(|text| format!("{}: {text}", names.join(", "))),
        );
        let is_plain = |(keyword, value): (&String, &Value)| match keyword.as_str() {
            "type" => value == "string",
            other => ["const", "enum", "description", "title", "deprecated"].contains(&other),
        };
        let says_more = !variant.as_object().is_some_and(|all| all.iter().all(is_plain));
        if says_more || !names.iter().all(|name| seen.insert(*name)) {
            return;
        }
        values.extend_from_slice(own);
    }
    if schema.get("type").is_some_and(|own| !own.to_string().contains("string")) {
        return;
    }
    schema.remove("oneOf");
    schema.extend([("type".into(), "string".into()), ("enum".into(), values.into())]);
    if !lines.is_empty() {
        schema.insert("description".into(), lines.join("\n").into());
    }
}

/// `anyOf: [T, null]` becomes `T` with null among its types, where `T` has one type.
fn fold_null(schema: &mut Map<String, Value>, is_of_type: bool) {
    let Some([Value::Object(inner), null]) =
        schema.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
    else {
        return;
    };
    let plain = ["anyOf", "oneOf", "allOf", "$ref", "const"]
        .iter()
        .all(|keyword| !inner.contains_key(*keyword));
    if !is_null(null)
        || !plain
        || schema.contains_key("type")
        || !inner.get("type").is_some_and(Value::is_string)
    {
        return;
    }
    let mut folded = inner.clone();
    folded.insert("type".into(), json!([inner["type"], "null"]));
    if let Some(Value::Array(values)) = folded.get_mut("enum") {
        values.push(Value::Null);
    }
    let mut siblings = schema.clone();
    siblings.remove("anyOf");
    let speaks_of_null = ["not", "if"].iter().any(|keyword| folded.contains_key(*keyword));
    if is_of_type || (can_merge(&folded, &siblings) && !speaks_of_null) {
        merge(&mut folded, siblings);
        *schema = folded;
    }
}

fn is_null(schema: &Value) -> bool {
    schema["type"] == "null"
}

/// Takes null out of what the schema allows, and says whether it was there.
pub(crate) fn strip_null(schema: &mut Value) -> bool {
    let Value::Object(schema) = schema else { return false };
    let mut remove = |keyword: &str, is_null: fn(&Value) -> bool| match schema.get_mut(keyword) {
        Some(Value::Array(list)) if list.len() > 1 => {
            list.extract_if(.., |item| is_null(item)).count() > 0
        }
        _ => false,
    };
    let found = remove("type", |name| name == "null")
        | remove("enum", Value::is_null)
        | remove("anyOf", is_null);
    let only =
        |schema: &Map<String, Value>, keyword| match schema.get(keyword)?.as_array()?.as_slice() {
            [only] => Some(only.clone()),
            _ => None,
        };
    if let Some(only) = only(schema, "type") {
        schema.insert("type".into(), only);
    }
    if let Some(Value::Object(only)) = only(schema, "anyOf") {
        schema.remove("anyOf");
        let siblings = std::mem::replace(schema, only);
        merge(schema, siblings);
    }
    found
}

/// Where a schema from a Rust type goes on saying that null will do. Dispatch takes it regardless.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nulls {
    Everywhere,
    /// Not in fields that can be left out instead.
    WhereNeeded,
    Nowhere,
}

/// Gives an `Option` inside a type the plain schema that an optional parameter has.
pub(crate) fn strip_nulls(schema: &mut Value, kept: Nulls) {
    if kept == Nulls::Everywhere {
        return;
    }
    strip_null(schema);
    walk(schema, &mut |part| {
        if part.get("default").is_some_and(Value::is_null) {
            part.remove("default");
        }
        let required = part.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        for (name, field) in
            part.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten()
        {
            if !required.iter().any(|required| required == name) {
                strip_null(field);
            }
        }
        for (_, child) in children(part).into_iter().filter(|_| kept == Nulls::Nowhere) {
            strip_null(child);
        }
    });
}
