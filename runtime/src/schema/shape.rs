//! A schema, compiled for checking values quickly.

use super::pattern::Pattern;
use crate::text::order::{Order, inserted};
use serde_json::{Value, json};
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
    pub(super) pattern: Option<Pattern>,
    /// It has a format, such as a date, that no blank text can have.
    pub(super) needs_text: bool,
    pub(super) item_count: Count,
    pub(super) unique: bool,
    pub(super) first_items: Vec<Node>,
    pub(super) items: Option<Box<Node>>,
    pub(super) field_count: Count,
    pub(super) fields: BTreeMap<String, Node>,
    pub(super) pattern_fields: Vec<(Pattern, Node)>,
    pub(super) other_fields: Option<Box<Node>>,
    pub(super) required: Vec<String>,
    /// `anyOf` and `oneOf`: from each list, one must fit.
    pub(super) alternatives: Vec<Vec<Node>>,
    /// Whether the last of those lists is a `oneOf`, of which no second may fit.
    pub(super) is_exclusive: bool,
    pub(super) all_of: Vec<Node>,
    pub(super) reference: Option<String>,
    /// It has a pattern that cannot be read, so no value can be shown to fit it or not to.
    pub(super) is_unenforced: bool,
    pub(super) assertions: Option<Box<Assertions>>,
}

/// The rarer keywords. A value is never mended to fit these.
#[derive(Clone, Debug)]
pub(super) struct Assertions {
    pub(super) not: Option<Node>,
    pub(super) condition: Option<Node>,
    pub(super) then: Option<Node>,
    pub(super) otherwise: Option<Node>,
    pub(super) contains: Option<(Node, Count)>,
    pub(super) names: Option<Node>,
    /// What the whole object must fit if it has that field.
    pub(super) dependents: Vec<(String, Node)>,
    pub(super) unevaluated_fields: Option<Node>,
    pub(super) unevaluated_items: Option<Node>,
}

impl Assertions {
    const KEYWORDS: [&str; 9] = [
        "not",
        "if",
        "contains",
        "propertyNames",
        "dependentRequired",
        "dependentSchemas",
        "dependencies",
        "unevaluatedProperties",
        "unevaluatedItems",
    ];

    fn new(schema: &Value) -> Option<Box<Self>> {
        Self::KEYWORDS.iter().find_map(|keyword| schema.get(keyword))?;
        let node = |keyword| schema.get(keyword).map(Node::new);
        let dependents = ["dependentRequired", "dependentSchemas", "dependencies"].into_iter();
        let dependents = dependents.filter_map(|keyword| schema[keyword].as_object()).flatten();
        let dependents = dependents.map(|(name, it)| match it {
            Value::Array(_) => (name.clone(), Node::new(&json!({ "required": it }))),
            _ => (name.clone(), Node::new(it)),
        });
        let mut dependents: Vec<_> = dependents.collect();
        dependents.order_by(|a, b| a.0.cmp(&b.0));
        let min = schema["minContains"].as_u64().or(Some(1));
        Some(Box::new(Self {
            not: node("not"),
            condition: node("if"),
            then: node("then"),
            otherwise: node("else"),
            contains: node("contains")
                .zip(Some(Count { min, max: schema["maxContains"].as_u64() })),
            names: node("propertyNames"),
            dependents,
            unevaluated_fields: node("unevaluatedProperties"),
            unevaluated_items: node("unevaluatedItems"),
        }))
    }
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
    /// Whether its own types, choices and bounds are all that a scalar must fit.
    #[inline]
    pub(super) fn stands_alone(&self) -> bool {
        !(self.never || self.is_unenforced)
            && (self.assertions.is_none() && self.reference.is_none())
            && (self.all_of.is_empty() && self.alternatives.is_empty())
    }

    /// Each schema that a field of this name must fit.
    pub(super) fn shapes_of<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        let matching = self.pattern_fields.iter().filter(|(pattern, _)| pattern.is_match(name));
        let mut own = self.fields.get(name).into_iter().chain(matching.map(|(_, shape)| shape));
        own.next().or(self.other_fields.as_deref()).into_iter().chain(own)
    }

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
        let pattern = schema["pattern"].as_str().map(Pattern::new);
        let pattern_fields = named(&schema["patternProperties"]).into_iter();
        let pattern_fields: Option<Vec<_>> =
            pattern_fields.map(|(pattern, node)| Some((Pattern::new(&pattern)?, node))).collect();
        Self {
            is_unenforced: matches!(pattern, Some(None)) || pattern_fields.is_none(),
            assertions: Assertions::new(schema),
            never: *schema == false,
            types,
            choices: match (schema.get("const"), schema["enum"].as_array()) {
                (Some(only), Some(all)) if !all.contains(only) => Some(Vec::new()),
                (Some(only), _) => Some(vec![only.clone()]),
                (None, all) => all.cloned(),
            },
            min: bound("minimum", "exclusiveMinimum", |open, closed| open >= closed),
            max: bound("maximum", "exclusiveMaximum", |open, closed| open <= closed),
            multiple_of: schema["multipleOf"].as_f64().filter(|step| *step > 0.0),
            characters: count("minLength", "maxLength"),
            pattern: pattern.flatten(),
            needs_text: schema["format"]
                .as_str()
                .is_some_and(|format| NEVER_BLANK.contains(&format)),
            item_count: count("minItems", "maxItems"),
            unique: schema["uniqueItems"] == true,
            first_items: [nodes("prefixItems"), nodes("items")].concat(),
            items: node(if schema["items"].is_array() { "additionalItems" } else { "items" }),
            field_count: count("minProperties", "maxProperties"),
            fields: named(&schema["properties"]),
            pattern_fields: pattern_fields.unwrap_or_default(),
            other_fields: node("additionalProperties"),
            required: each(&schema["required"])
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
            alternatives: [nodes("anyOf"), nodes("oneOf")]
                .into_iter()
                .filter(|list| !list.is_empty())
                .collect(),
            is_exclusive: each(&schema["oneOf"]).next().is_some(),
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
