//! A schema, compiled for checking values quickly.

use crate::text::order::inserted;
use regex_lite::Regex;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// A schema with the definitions that its recursive parts refer to.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(super) root: Node,
    pub(super) definitions: BTreeMap<String, Node>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// The schema `false`, which nothing fits.
    pub(super) never: bool,
    /// Empty for any type.
    pub(super) types: Vec<Type>,
    pub(super) choices: Option<Vec<Value>>,
    pub(super) min: Option<Bound>,
    pub(super) max: Option<Bound>,
    pub(super) multiple_of: Option<f64>,
    pub(super) characters: Count,
    pub(super) pattern: Option<Regex>,
    /// It has a format, such as a date, that no blank text can have.
    pub(super) needs_text: bool,
    pub(super) item_count: Count,
    pub(super) unique: bool,
    pub(super) first_items: Vec<Node>,
    pub(super) items: Option<Box<Node>>,
    pub(super) field_count: Count,
    pub(super) fields: BTreeMap<String, Node>,
    pub(super) pattern_fields: Vec<(Option<Regex>, Node)>,
    pub(super) other_fields: Option<Box<Node>>,
    pub(super) required: Vec<String>,
    /// `anyOf` and `oneOf`: from each list, one must fit.
    pub(super) alternatives: Vec<Vec<Node>>,
    pub(super) all_of: Vec<Node>,
    pub(super) reference: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    pub(super) value: f64,
    pub(super) exclusive: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Count {
    pub(super) min: Option<u64>,
    pub(super) max: Option<u64>,
}

impl Shape {
    pub(crate) fn new(schema: &Value) -> Self {
        Self { root: Node::new(schema), definitions: named(&schema["$defs"]) }
    }
}

fn named(schemas: &Value) -> BTreeMap<String, Node> {
    let schemas = schemas.as_object().into_iter().flatten();
    inserted(schemas.map(|(name, schema)| (name.clone(), Node::new(schema))))
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Node {
    fn new(schema: &Value) -> Self {
        let nodes = |keyword| each(&schema[keyword]).map(Self::new).collect::<Vec<_>>();
        let node = |keyword| {
            schema
                .get(keyword)
                .filter(|child| !child.is_array())
                .map(|child| Box::new(Self::new(child)))
        };
        let count = |min, max| Count { min: schema[min].as_u64(), max: schema[max].as_u64() };
        let bound = |inclusive, exclusive, tighter: fn(f64, f64) -> bool| {
            let closed = schema[inclusive]
                .as_f64()
                .map(|value| Bound { value, exclusive: schema[exclusive] == true });
            let open = schema[exclusive].as_f64().map(|value| Bound { value, exclusive: true });
            open.filter(|open| closed.is_none_or(|closed| tighter(open.value, closed.value)))
                .or(closed)
        };
        let mut types: Vec<Type> =
            each(&schema["type"]).chain([&schema["type"]]).filter_map(Type::named).collect();
        if schema["nullable"] == true && !types.is_empty() {
            types.push(Type::Null);
        }
        let pattern_fields = named(&schema["patternProperties"]).into_iter();
        Self {
            never: *schema == false,
            types,
            choices: schema
                .get("const")
                .map(|only| vec![only.clone()])
                .or_else(|| schema["enum"].as_array().cloned()),
            min: bound("minimum", "exclusiveMinimum", |open, closed| open >= closed),
            max: bound("maximum", "exclusiveMaximum", |open, closed| open <= closed),
            multiple_of: schema["multipleOf"].as_f64().filter(|step| *step > 0.0),
            characters: count("minLength", "maxLength"),
            pattern: schema["pattern"].as_str().and_then(|pattern| Regex::new(pattern).ok()),
            needs_text: schema["format"]
                .as_str()
                .is_some_and(|format| NEVER_BLANK.contains(&format)),
            item_count: count("minItems", "maxItems"),
            unique: schema["uniqueItems"] == true,
            first_items: [nodes("prefixItems"), nodes("items")].concat(),
            items: node("items"),
            field_count: count("minProperties", "maxProperties"),
            fields: named(&schema["properties"]),
            pattern_fields: pattern_fields
                .map(|(pattern, node)| (Regex::new(&pattern).ok(), node))
                .collect(),
            other_fields: node("additionalProperties"),
            required: each(&schema["required"])
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
            alternatives: [nodes("anyOf"), nodes("oneOf")]
                .into_iter()
                .filter(|list| !list.is_empty())
                .collect(),
            all_of: nodes("allOf"),
            reference: schema["$ref"]
                .as_str()
                .and_then(|target| target.strip_prefix("#/$defs/"))
                .map(str::to_owned),
        }
    }
}

const NEVER_BLANK: [&str; 13] = [
    "date",
    "date-time",
    "partial-date-time",
    "time",
    "partial-time",
    "duration",
    "email",
    "hostname",
    "ip",
    "ipv4",
    "ipv6",
    "uri",
    "uuid",
];

impl Type {
    fn named(name: &Value) -> Option<Self> {
        Some(match name.as_str()? {
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "string" => Self::String,
            "array" => Self::Array,
            "object" => Self::Object,
            _ => return None,
        })
    }
}

impl Count {
    pub(super) fn allows(self, count: impl FnOnce() -> usize) -> bool {
        if self.min.is_none() && self.max.is_none() {
            return true;
        }
        (self.min.unwrap_or(0)..=self.max.unwrap_or(u64::MAX)).contains(&(count() as u64))
    }
}
