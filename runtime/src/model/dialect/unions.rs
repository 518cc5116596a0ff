//! Reduces `allOf`, `oneOf` and `anyOf` to the one form that every provider takes: an `anyOf` below
//! the root, with nothing but a description beside it.

use super::keywords::{describe, modernise};
use super::{MAX_NESTING, MAX_PARTS, Rewrite, Schema, as_object, has_type, lists, one_or_many};
use crate::schema::{prepend_description, walk};
use crate::text::order::object;
use serde_json::{Map, Value, json};

/// What stays with a union, as it speaks of the whole.
const ANNOTATIONS: [&str; 5] = ["description", "title", "default", "examples", "$defs"];

impl Rewrite {
    /// OpenAI and Anthropic refuse a union at the root, strict or not. One that only says which
    /// parameters go together is a bound, and moves into the description.
    pub(super) fn clear_root(&mut self, root: &mut Schema) -> Result<(), String> {
        self.fold_all_of(root)?;
        let mut moved = take(root, &["anyOf", "oneOf", "not", "const", "enum"]);
        let declared = |name: &String| lists(root, name);
        let mut brings_fields = false;
        for alternative in moved.values_mut().filter_map(Value::as_array_mut).flatten() {
            walk(alternative, &mut |part| {
                let fields = part.get("properties").and_then(Value::as_object);
                brings_fields |= fields.is_some_and(|fields| !fields.keys().all(declared));
            });
        }
        if brings_fields {
            return Err("its arguments as a whole are one of several shapes; \
                        make that choice a named parameter"
                .to_owned());
        }
        describe(root, moved);
        Ok(())
    }

    pub(super) fn fold_all_of(&mut self, schema: &mut Schema) -> Result<(), String> {
        let mut folded = 0;
        while let Some(Value::Array(parts)) = schema.remove("allOf") {
            folded += parts.len();
            self.spend(if folded > MAX_NESTING { MAX_PARTS } else { parts.len() })?;
            for part in parts {
                self.combine(schema, as_object(part))?;
            }
        }
        Ok(())
    }

    /// Copies what stands beside a union into each alternative, as for a struct that flattens an
    /// enum. Dispatch still holds a `oneOf` to exactly one, so it may be renamed.
    pub(super) fn spread(&mut self, schema: &mut Schema) -> Result<(), String> {
        let Some(Value::Array(alternatives)) =
            schema.remove("anyOf").or_else(|| schema.remove("oneOf"))
        else {
            return Ok(());
        };
        let annotations = take(schema, &ANNOTATIONS);
        let shared = std::mem::replace(schema, annotations);
        self.spend(alternatives.len().saturating_mul(parts(&shared)))?;
        let mut possible = Vec::new();
        for alternative in alternatives {
            let mut alternative = as_object(alternative);
            modernise(&mut alternative);
            self.combine(&mut alternative, shared.clone())?;
            self.fold_all_of(&mut alternative)?;
            if !is_impossible(&alternative) {
                possible.push(alternative);
            }
        }
        schema.insert("anyOf".into(), possible.into());
        Ok(())
    }

    /// Makes `schema` ask for what `other` asks too.
    fn combine(&mut self, schema: &mut Schema, mut other: Schema) -> Result<(), String> {
        modernise(&mut other);
        hold_to_other_fields(schema, &mut other);
        hold_to_other_fields(&other, schema);
        let mut clashing = Map::new();
        for (keyword, value) in other {
            match (keyword.as_str(), schema.get_mut(&keyword), value) {
                (_, None, value) => drop(schema.insert(keyword, value)),
                (_, Some(own), value) if *own == value => {}
                ("description", _, Value::String(text)) => prepend_description(schema, &text),
                ("type", Some(own), value) => *own = common_types(own, &value),
                ("required" | "allOf", Some(Value::Array(own)), Value::Array(mut more)) => {
                    more.retain(|item| !own.contains(item));
                    own.extend(more);
                }
                ("enum", Some(Value::Array(own)), Value::Array(more)) => {
                    own.retain(|choice| more.contains(choice));
                }
                ("properties", Some(Value::Object(own)), Value::Object(more)) => {
                    for (name, field) in more {
                        let both = own.remove(&name).map(|own| json!({ "allOf": [own, field] }));
                        own.insert(name, both.unwrap_or(field));
                    }
                }
                ("const", ..) => drop(schema.insert("anyOf".into(), json!([]))),
                ("additionalProperties", Some(own), value) if *own == false || value == false => {
                    *own = false.into();
                }
                ("items" | "additionalProperties", Some(own), value) => {
                    *own = json!({ "allOf": [own.take(), value] })
                }
                ("anyOf" | "oneOf", Some(Value::Array(own)), value) => {
                    let union = object([(keyword, value)]);
                    self.spend(own.len().saturating_mul(parts(&union)))?;
                    own.iter_mut().for_each(|own| *own = json!({ "allOf": [own.take(), union] }));
                }
                (_, _, value) => drop(clashing.insert(keyword, value)),
            }
        }
        describe(schema, clashing);
        Ok(())
    }
}

/// What `schema` asks of the fields that it does not list goes for those that only `other` lists.
fn hold_to_other_fields(schema: &Schema, other: &mut Schema) {
    let (Some(rule), Some(Value::Object(fields))) =
        (schema.get("additionalProperties"), other.get_mut("properties"))
    else {
        return;
    };
    fields.retain(|name, field| {
        let listed = lists(schema, name);
        if !listed && rule.is_object() {
            *field = json!({ "allOf": [field.take(), rule] });
        }
        listed || *rule != false
    });
}

/// Whether combining has left nothing that could fit.
pub(super) fn is_impossible(schema: &Schema) -> bool {
    let choices = schema.get("enum").and_then(Value::as_array);
    ["type", "enum", "anyOf"].iter().any(|keyword| schema.get(*keyword) == Some(&json!([])))
        || choices.zip(schema.get("const")).is_some_and(|(choices, only)| !choices.contains(only))
}

/// Providers disagree on whether `enum` may list null beside a pair of types, and all take this.
pub(super) fn split_nullable_choice(schema: &mut Schema) {
    let null = |value: &Value| value.is_null() || value == "null";
    let types = one_or_many(schema.get("type"));
    let choices = one_or_many(schema.get("enum"));
    if types.len() < 2 || !has_type(schema, "null") || choices.iter().all(Value::is_null) {
        return;
    }
    let types = collapse(types.iter().filter(|ty| !null(ty)).cloned().collect());
    let nullable = choices.contains(&Value::Null);
    let choices = choices.iter().filter(|choice| !choice.is_null()).cloned().collect();
    schema.extend([("type".into(), types), ("enum".into(), choices)]);
    if nullable {
        add_null_alternative(schema);
    }
}

/// Gemini's own form of schema has one type for each value.
pub(super) fn split_types(schema: &mut Schema) {
    let Some(types) = schema.get("type").and_then(Value::as_array).cloned() else { return };
    if let [only] = &types[..] {
        schema.insert("type".into(), only.clone());
        return;
    }
    let annotations = take(schema, &ANNOTATIONS);
    let shared = std::mem::replace(schema, annotations);
    let alternative = |ty: Value| {
        let mut alternative = shared.clone();
        // Only a list of values has anything to say of null.
        alternative
            .retain(|keyword, _| ty != "null" || ["const", "enum"].contains(&keyword.as_str()));
        alternative.insert("type".into(), ty);
        Value::from(alternative)
    };
    schema.insert("anyOf".into(), types.into_iter().map(alternative).collect());
}

pub(super) fn add_null_alternative(schema: &mut Schema) {
    let annotations = take(schema, &ANNOTATIONS);
    let inner = std::mem::replace(schema, annotations);
    schema.insert("anyOf".into(), json!([inner, { "type": "null" }]));
}

fn take(schema: &mut Schema, keywords: &[&str]) -> Schema {
    object(keywords.iter().filter_map(|keyword| schema.remove_entry(*keyword)))
}

fn common_types(a: &Value, b: &Value) -> Value {
    let (a, b) = (one_or_many(Some(a)), one_or_many(Some(b)));
    let within = |ty: &Value, types: &[Value]| {
        types.contains(ty) || (ty == "integer" && types.contains(&"number".into()))
    };
    let from_b = b.iter().filter(|ty| !a.contains(ty) && within(ty, a));
    collapse(a.iter().filter(|ty| within(ty, b)).chain(from_b).cloned().collect())
}

pub(super) fn collapse(types: Vec<Value>) -> Value {
    <[Value; 1]>::try_from(types).map_or_else(Value::Array, |[only]| only)
}

fn parts(schema: &Schema) -> usize {
    fn count(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(count).sum::<usize>(),
            Value::Object(fields) => 1 + parts(fields),
            _ => 0,
        }
    }
    schema.values().map(count).sum()
}
