//! Strict modes compile a schema into a grammar, so every value needs a type and every key a name.

use super::unions::{add_null_alternative, collapse};
use super::{Schema, has_type, lists, one_or_many};
use crate::text::order::inserted;
use serde_json::{Value, json};

/// Spells out what the schema only implies, or says what it is that no grammar can hold.
pub(super) fn admit(schema: &mut Schema) -> Result<(), &'static str> {
    if schema.contains_key("anyOf") || schema.contains_key("$ref") {
        return Ok(());
    }
    if !schema.contains_key("type") {
        let implied = implied_types(schema);
        if implied.is_empty() {
            return Err("takes any JSON value; give it a type of its own");
        }
        schema.insert("type".into(), collapse(implied));
    }
    if has_type(schema, "object") && has_unnamed_keys(schema) {
        return Err("is a map, whose keys are not known; use a struct, or a list of pairs");
    }
    if let Some(Value::Array(places)) = schema.remove("prefixItems") {
        if places.iter().chain(schema.get("items")).any(|place| Some(place) != places.first()) {
            return Err("is a tuple of different types; use a struct");
        }
        schema.extend(places.into_iter().next().map(|place| ("items".to_owned(), place)));
    }
    Ok(())
}

fn implied_types(schema: &Schema) -> Vec<Value> {
    let values = one_or_many(schema.get("enum")).iter().chain(schema.get("const"));
    let of_values = values.map(|value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    });
    let of_keywords = [("properties", "object"), ("items", "array")]
        .into_iter()
        .filter_map(|(keyword, ty)| schema.contains_key(keyword).then_some(ty));
    let types: std::collections::BTreeSet<_> = inserted(of_values.chain(of_keywords));
    types.into_iter().map(Value::from).collect()
}

fn has_unnamed_keys(schema: &Schema) -> bool {
    let named = |name: &Value| name.as_str().is_some_and(|name| lists(schema, name));
    let others = schema.get("additionalProperties").or(schema.get("unevaluatedProperties"));
    others.map_or(!schema.contains_key("properties"), |others| *others != false)
        || schema.contains_key("patternProperties")
        || !one_or_many(schema.get("required")).iter().all(named)
}

/// Forbids other fields. With `require_all`, null stands for a field that is left out, and dispatch
/// reads it so.
pub(super) fn close(schema: &mut Schema, require_all: bool) {
    schema.insert("additionalProperties".into(), false.into());
    let mut required = one_or_many(schema.get("required")).to_vec();
    let fields = schema.entry("properties").or_insert(json!({}));
    if !require_all {
        return;
    }
    let listed: std::collections::HashSet<_> = required.iter().cloned().collect();
    for (name, field) in fields.as_object_mut().into_iter().flatten() {
        let name = Value::from(name.as_str());
        if let (Value::Object(field), false) = (field, listed.contains(&name)) {
            allow_null(field);
            required.push(name);
        }
    }
    schema.insert("required".into(), required.into());
}

fn allow_null(schema: &mut Schema) {
    let limited = ["enum", "const", "$ref"].iter().any(|keyword| schema.contains_key(*keyword));
    if let Some(Value::Array(alternatives)) = schema.get_mut("anyOf") {
        if !alternatives.iter().any(|alternative| alternative["type"] == "null") {
            alternatives.push(json!({ "type": "null" }));
        }
    } else if limited {
        add_null_alternative(schema);
    } else if !has_type(schema, "null") {
        let types = [one_or_many(schema.get("type")), &["null".into()]].concat();
        schema.insert("type".into(), types.into());
    }
}
