//! What each provider documents, written out again with no help from the code under test.

use selfknow::{Entry, Problems, Provider};
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mode {
    pub provider: Provider,
    pub strict: bool,
}

pub const CHAT: Mode = Mode { provider: Provider::OpenAiChat, strict: false };
pub const CHAT_STRICT: Mode = Mode { strict: true, ..CHAT };
pub const RESPONSES: Mode = Mode { provider: Provider::OpenAiResponses, strict: false };
pub const RESPONSES_STRICT: Mode = Mode { strict: true, ..RESPONSES };
pub const ANTHROPIC: Mode = Mode { provider: Provider::Anthropic, strict: false };
pub const ANTHROPIC_STRICT: Mode = Mode { strict: true, ..ANTHROPIC };
pub const GEMINI: Mode = Mode { provider: Provider::Gemini, strict: false };
pub const MODES: [Mode; 7] =
    [CHAT, CHAT_STRICT, RESPONSES, RESPONSES_STRICT, ANTHROPIC, ANTHROPIC_STRICT, GEMINI];

const FORMATS: &str = "date-time time date duration email hostname ipv4 ipv6 uuid";

impl Mode {
    pub fn tools(self, tools: &[Arc<Entry>]) -> Result<Vec<Value>, Problems> {
        if self.strict { self.provider.strict_tools(tools) } else { self.provider.tools(tools) }
    }

    /// The tool's schema, once it has passed this mode's rules.
    pub fn schema(self, tool: &Arc<Entry>) -> Result<Value, Problems> {
        let place = match self.provider {
            Provider::OpenAiChat => "/function/parameters",
            Provider::OpenAiResponses => "/parameters",
            Provider::Anthropic => "/input_schema",
            _ => "/functionDeclarations/0/parametersJsonSchema",
        };
        let schema = self.tools(std::slice::from_ref(tool))?[0].pointer(place).unwrap().clone();
        let verdict = jsonschema::draft202012::meta::validate(&schema).map_err(|e| e.to_string());
        assert_eq!(verdict, Ok(()), "{self:?} {schema}");
        assert!(schema["type"] == "object" && schema["properties"].is_object(), "{schema}");
        for union in ["anyOf", "oneOf", "allOf", "not", "enum"] {
            assert!(schema.get(union).is_none(), "{self:?} {schema}");
        }
        for part in parts(&schema) {
            assert_eq!(self.broken_rule(part), None, "{self:?} {part} in {schema}");
        }
        Ok(schema)
    }

    fn broken_rule(self, schema: &Value) -> Option<&'static str> {
        let Some(keywords) = schema.as_object() else { return Some("a schema is an object") };
        let has = |keyword| keywords.contains_key(keyword);
        let only = |list: &str| keywords.keys().all(|key| list.split(' ').any(|ok| ok == key));
        let is = |ty: &str| schema["type"].to_string().contains(ty);
        let count = |keyword: &str| match &schema[keyword] {
            Value::Array(items) => items.len(),
            other => other.as_object().map_or(0, |fields| fields.len()),
        };
        let format = schema["format"].as_str().unwrap_or("date");
        let known_format = FORMATS.split(' ').any(|known| known == format);

        let mut rules = vec![
            (!has("$schema"), "no $schema"),
            (known_format || format == "uri", "standard formats"),
            (!is("array") || has("items"), "a list has items"),
        ];
        if self.strict {
            rules.extend([
                (has("type") || has("anyOf") || has("$ref"), "every value has a type"),
                (!is("object") || schema["additionalProperties"] == false, "objects are closed"),
                (!has("anyOf") || only("anyOf description default"), "anyOf stands alone"),
            ]);
        }
        match self {
            CHAT_STRICT | RESPONSES_STRICT => rules.extend([
                (
                    only(
                        "type description properties required additionalProperties items anyOf enum \
                         const $ref $defs minimum maximum exclusiveMinimum exclusiveMaximum \
                         multipleOf pattern format minItems maxItems",
                    ),
                    "OpenAI's keywords",
                ),
                (known_format, "OpenAI's formats"),
                (count("required") == count("properties"), "every field is required"),
                (!has("$ref") || only("$ref"), "$ref stands alone"),
            ]),
            ANTHROPIC_STRICT => rules.extend([
                (
                    only(
                        "type description properties required additionalProperties items anyOf enum \
                         const default pattern format minItems",
                    ),
                    "Anthropic's keywords",
                ),
                (schema["minItems"].as_u64().unwrap_or(0) <= 1, "minItems is 0 or 1"),
            ]),
            GEMINI => rules.push((
                only(
                    "type description properties required additionalProperties items prefixItems \
                     anyOf enum format minimum maximum minItems maxItems",
                ),
                "Gemini's keywords",
            )),
            _ => {}
        }
        rules.into_iter().find(|(kept, _)| !kept).map(|(_, rule)| rule)
    }
}

/// The schema and those inside it.
fn parts(schema: &Value) -> Vec<&Value> {
    let named = ["properties", "$defs"].into_iter().filter_map(|key| schema[key].as_object());
    let listed = ["anyOf", "oneOf", "allOf", "prefixItems"].map(|key| schema[key].as_array());
    let others = schema.get("additionalProperties").filter(|others| others.is_object());
    let children =
        named.flat_map(|fields| fields.values()).chain(listed.into_iter().flatten().flatten());
    [schema]
        .into_iter()
        .chain(children.chain(schema.get("items")).chain(others).flat_map(parts))
        .collect()
}
