//! Rewrites a tool's schema into the part of JSON Schema that one provider takes.
//!
//! A rewrite may ask more of the model than dispatch does, and never less, except for what it moves
//! into a description.

mod keywords;
pub(crate) mod size;
mod strict;
mod unions;

use crate::entry::Entry;
use crate::schema::{Nulls, children};
use crate::text::order::object;
use crate::text::quoted;
use serde_json::{Map, Value, json};

type Schema = Map<String, Value>;

/// Spreading shared fields over alternatives multiplies a schema, so the work is rationed.
const MAX_PARTS: usize = 50_000;
const MAX_NESTING: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Any JSON Schema 2020-12.
    Mcp,
    /// The same, with no alternatives at the root: OpenAI and Anthropic, when not strict.
    Plain,
    OpenAiStrict,
    AnthropicStrict,
    /// What is documented for `parametersJsonSchema`.
    Gemini,
}

impl Dialect {
    /// The schema, or what in it cannot be expressed and how to mend that.
    pub(crate) fn rewrite(self, tool: &Entry) -> Result<Value, String> {
        let mut rewrite = Rewrite { dialect: self, parts: 0 };
        let mut schema = match self.is_strict() {
            // A strict model can write only what the schema allows, even in a list.
            true => tool.signature.schema_with(Nulls::WhereNeeded),
            false => tool.schema().clone(),
        };
        if let (Value::Object(root), true) = (&mut schema, self != Self::Mcp) {
            rewrite.clear_root(root)?;
        }
        rewrite.schema(&mut schema, "", 0)?;
        schema.sort_all_objects();
        Ok(schema)
    }

    fn is_strict(self) -> bool {
        matches!(self, Self::OpenAiStrict | Self::AnthropicStrict)
    }

    /// Whether it takes only a listed set of keywords.
    fn is_narrow(self) -> bool {
        self.is_strict() || self == Self::Gemini
    }
}

struct Rewrite {
    dialect: Dialect,
    parts: usize,
}

impl Rewrite {
    /// `path` leads from the arguments to this schema, as in `filter.tags[]`.
    fn schema(&mut self, value: &mut Value, path: &str, depth: usize) -> Result<(), String> {
        self.spend(if depth > MAX_NESTING { MAX_PARTS } else { 1 })?;
        let mut schema = as_object(value.take());
        keywords::modernise(&mut schema);
        if self.dialect.is_narrow() {
            self.fold_all_of(&mut schema)?;
            self.spread(&mut schema)?;
            if unions::is_impossible(&schema) {
                return Err(format!("no value fits {}; mend its schema", subject(path)));
            }
            self.reference(&mut schema, path)?;
            unions::split_nullable_choice(&mut schema);
            if self.dialect == Dialect::Gemini {
                unions::split_types(&mut schema);
            }
        }
        if self.dialect.is_strict() {
            strict::admit(&mut schema).map_err(|fault| format!("{} {fault}", subject(path)))?;
        }
        keywords::restrict(&mut schema, self.dialect);
        if has_type(&schema, "array") {
            // OpenAI refuses a list without it, strict or not.
            schema.entry("items").or_insert(json!({}));
        }
        self.children(&mut schema, path, depth + 1)?;
        if self.dialect.is_strict() && has_type(&schema, "object") {
            strict::close(&mut schema, self.dialect == Dialect::OpenAiStrict);
        }
        *value = schema.into();
        Ok(())
    }

    fn children(&mut self, schema: &mut Schema, path: &str, depth: usize) -> Result<(), String> {
        if let Some(Value::Object(fields)) = schema.get_mut("properties") {
            fields.sort_keys();
            for (name, field) in fields {
                let dot = if path.is_empty() { "" } else { "." };
                self.schema(field, &format!("{path}{dot}{name}"), depth)?;
            }
        }
        for (keyword, child) in children(schema) {
            match keyword {
                "properties" => {}
                "additionalProperties" | "unevaluatedProperties" if child.is_boolean() => {}
                "items" | "prefixItems" => self.schema(child, &format!("{path}[]"), depth)?,
                _ => self.schema(child, path, depth)?,
            }
        }
        Ok(())
    }

    /// References that are left after inlining are those of recursive types.
    fn reference(&self, schema: &mut Schema, path: &str) -> Result<(), String> {
        let Some(target) = schema.remove("$ref") else { return Ok(()) };
        if self.dialect != Dialect::OpenAiStrict || schema.contains_key("properties") {
            let subject = subject(path);
            return Err(format!("{subject} is of a recursive type; use a flat list, with IDs"));
        }
        // Nothing may stand beside a reference, not even a description.
        schema.remove("type");
        match schema.is_empty() {
            true => schema.insert("$ref".into(), target),
            false => schema.insert("anyOf".into(), json!([{ "$ref": target }])),
        };
        Ok(())
    }

    fn spend(&mut self, parts: usize) -> Result<(), String> {
        self.parts = self.parts.saturating_add(parts);
        if self.parts > MAX_PARTS {
            return Err("its schema has too many combinations to spell out; simplify it".to_owned());
        }
        Ok(())
    }
}

/// Several providers and clients refuse the schemas `true` and `false`.
fn as_object(schema: Value) -> Schema {
    match schema {
        Value::Object(schema) => schema,
        Value::Bool(false) => object([("not", json!({}))]),
        _ => Map::new(),
    }
}

/// The items of a list, or else the value itself: `type` has both forms.
fn one_or_many(value: Option<&Value>) -> &[Value] {
    match value {
        Some(Value::Array(items)) => items,
        other => other.map_or(&[], std::slice::from_ref),
    }
}

fn has_type(schema: &Schema, name: &str) -> bool {
    one_or_many(schema.get("type")).iter().any(|ty| ty == name)
}

fn lists(schema: &Schema, field: &str) -> bool {
    schema.get("properties").is_some_and(|fields| fields.get(field).is_some())
}

fn subject(path: &str) -> String {
    if path.is_empty() { "its input".to_owned() } else { quoted(path) }
}
