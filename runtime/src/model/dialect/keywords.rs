//! Which keywords each dialect takes, and the words for those that it does not.

use super::{Dialect, Schema, has_type, one_or_many};
use serde_json::{Value, json};

/// What every narrow dialect takes.
const STRUCTURE: [&str; 10] = [
    "type",
    "description",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "anyOf",
    "enum",
    "$ref",
    "$defs",
];

/// Each keyword that says something to a model, with the text before and after its value. Any other
/// that a dialect refuses is dropped.
const WORDING: [(&str, &str, &str); 26] = [
    ("minimum", "At least ", "."),
    ("exclusiveMinimum", "Above ", "."),
    ("maximum", "At most ", "."),
    ("exclusiveMaximum", "Below ", "."),
    ("multipleOf", "A multiple of ", "."),
    ("minLength", "At least ", " characters."),
    ("maxLength", "At most ", " characters."),
    ("pattern", "Matches the regular expression `", "`."),
    ("format", "Format: ", "."),
    ("minItems", "At least ", " items."),
    ("maxItems", "At most ", " items."),
    ("contains", "Some item fits the schema ", "."),
    ("minProperties", "At least ", " fields."),
    ("maxProperties", "At most ", " fields."),
    ("propertyNames", "Keys fit the schema ", "."),
    ("patternProperties", "Keys match these patterns, with values that fit their schemas: ", "."),
    ("dependentRequired", "Each of these fields needs those listed for it: ", "."),
    ("dependentSchemas", "Each of these fields brings in its schema: ", "."),
    ("anyOf", "Fits one of the schemas ", "."),
    ("oneOf", "Fits exactly one of the schemas ", "."),
    ("not", "Does not fit the schema ", "."),
    ("if", "If it fits the schema ", ","),
    ("then", "then it fits ", "."),
    ("else", "Otherwise it fits ", "."),
    ("default", "Default: ", "."),
    ("examples", "Examples: ", "."),
];

const STRICT_FORMATS: [&str; 9] =
    ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
/// The rest of those that JSON Schema defines.
const OTHER_FORMATS: [&str; 10] = [
    "uri",
    "uri-reference",
    "uri-template",
    "iri",
    "iri-reference",
    "idn-email",
    "idn-hostname",
    "json-pointer",
    "relative-json-pointer",
    "regex",
];

impl Dialect {
    fn takes(self, keyword: &str, value: &Value) -> bool {
        let text = value.as_str().unwrap_or_default();
        match (self, keyword) {
            (Self::Mcp | Self::Plain, "format") => {
                STRICT_FORMATS.contains(&text) || OTHER_FORMATS.contains(&text)
            }
            (Self::Mcp | Self::Plain, _) => true,
            (Self::Gemini, "format") => ["date-time", "date", "time"].contains(&text),
            (Self::AnthropicStrict, "format") if text == "uri" => true,
            (_, "format") => STRICT_FORMATS.contains(&text),
            (Self::OpenAiStrict | Self::AnthropicStrict, "pattern") => {
                regex_lite::Regex::new(text).is_ok() && !text.to_lowercase().contains(r"\b")
            }
            (Self::OpenAiStrict | Self::AnthropicStrict, "const")
            | (Self::OpenAiStrict, "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf")
            | (
                Self::OpenAiStrict | Self::Gemini,
                "minimum" | "maximum" | "minItems" | "maxItems",
            )
            | (Self::Gemini, "prefixItems") => true,
            (Self::AnthropicStrict, "minItems") => *value == 0 || *value == 1,
            (Self::AnthropicStrict, "default") => !value.is_null(),
            _ => STRUCTURE.contains(&keyword),
        }
    }
}

/// Takes out what the dialect refuses, and says it in the description instead.
pub(super) fn restrict(schema: &mut Schema, dialect: Dialect) {
    if dialect == Dialect::Gemini {
        if let Some(only) = schema.remove("const") {
            schema.insert("enum".into(), json!([only]));
        }
        if schema.contains_key("patternProperties") {
            schema.remove("additionalProperties");
        }
    }
    let (kept, refused) = std::mem::take(schema)
        .into_iter()
        .partition(|(keyword, value)| dialect.takes(keyword, value));
    *schema = kept;
    describe(schema, refused);
}

/// Appends these keywords to the description, in words.
pub(super) fn describe(schema: &mut Schema, mut keywords: Schema) {
    let unique = keywords.get("uniqueItems").is_some_and(|unique| *unique == true);
    let sentences = WORDING.iter().filter_map(|(keyword, before, after)| {
        let mut value = keywords.remove(*keyword).filter(|value| !value.is_null())?;
        value.sort_all_objects();
        Some(match value {
            Value::String(text) if *keyword != "default" => format!("{before}{text}{after}"),
            _ if value == 1 => format!("{before}1{}", after.replace("s.", ".")),
            _ => format!("{before}{value}{after}"),
        })
    });
    let sentences: Vec<_> =
        sentences.chain(unique.then(|| "No item may repeat.".to_owned())).collect();
    if !sentences.is_empty() {
        let own = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        let text = format!("{own}\n{}", sentences.join(" "));
        schema.insert("description".into(), text.trim_start().into());
    }
}

/// Respells what older drafts and OpenAPI write differently, as imported tools may use those.
pub(super) fn modernise(schema: &mut Schema) {
    schema.retain(|keyword, value| match keyword.as_str() {
        "$schema" | "$id" | "definitions" => false,
        "required" => value.is_array(),
        _ => true,
    });
    for (open, closed) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(&Value::Bool(exclusive)) = schema.get(open) {
            schema.remove(open);
            let bound = exclusive.then(|| schema.remove(closed)).flatten();
            schema.extend(bound.map(|bound| (open.to_owned(), bound)));
        }
    }
    if schema.remove("nullable") == Some(true.into()) && !has_type(schema, "null") {
        let types = one_or_many(schema.get("type"));
        if !types.is_empty() {
            schema.insert("type".into(), [types, &["null".into()]].concat().into());
        }
    }
    if schema.get("items").is_some_and(Value::is_array) {
        for (old, new) in [("items", "prefixItems"), ("additionalItems", "items")] {
            let value = schema.remove(old);
            schema.extend(value.map(|value| (new.to_owned(), value)));
        }
    }
    if schema.get("items").is_some_and(|rest| *rest == false) {
        let listed = one_or_many(schema.get("prefixItems")).len() as u64;
        let most = schema.get("maxItems").and_then(Value::as_u64).unwrap_or(listed).min(listed);
        schema.remove("items");
        schema.insert("maxItems".into(), most.into());
    }
}
