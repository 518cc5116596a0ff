//! A tool for each shape of argument. But for the length of `point`, every declared bound admits
//! the numbers 1 to 5, text of two to four small letters, and one or two different items.
#![allow(dead_code, unused_variables)]

use schemars::JsonSchema;
use selfknow::{Module, tool};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

pub const ENTRIES: Module = selfknow::module!();

#[derive(Deserialize, JsonSchema)]
struct Order {
    /// Who gets the parcel.
    recipient: Person,
    /// Who else may sign for it.
    neighbour: Option<Person>,
    /// Parcels in the order.
    #[serde(default)]
    count: u64,
}

#[derive(Deserialize, JsonSchema)]
struct Person {
    /// What the doorbell says.
    #[schemars(length(min = 2, max = 4))]
    name: String,
    /// Years lived.
    age: Option<u8>,
    /// The shirt that they wear.
    #[serde(default)]
    size: Size,
}

#[derive(Default, Deserialize, JsonSchema)]
enum Size {
    /// Fits a child.
    #[default]
    Small,
    Large,
}

#[derive(Deserialize, JsonSchema)]
enum External {
    Nothing,
    Number(i16),
    Named {
        /// How far across.
        width: f32,
        /// What is written on it.
        label: Option<String>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind")]
enum Internal {
    Stop,
    Greet(Person),
    Wait {
        /// How long to wait.
        seconds: u32,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Empty,
    Words(Vec<String>),
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Untagged {
    Id(u32),
    Name(String),
    Whole(Person),
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    /// Its place in the plan.
    position: u8,
    #[serde(flatten)]
    action: Internal,
    #[serde(flatten)]
    speech: Adjacent,
}

#[derive(Deserialize, JsonSchema)]
struct Keywords {
    /// A field named like an annotation.
    title: String,
    /// A field named like a container.
    properties: Option<bool>,
    /// A field named like a reference.
    #[serde(rename = "$ref")]
    reference: String,
    /// A field named like a bound.
    minimum: i8,
}

#[derive(Deserialize, JsonSchema)]
struct Node {
    /// What is below it.
    children: Vec<Node>,
    /// What is beside it.
    next: Option<Box<Node>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "op")]
enum Filter {
    Everything,
    Not(Negation),
}

#[derive(Deserialize, JsonSchema)]
struct Negation {
    /// What must not hold.
    of: Box<Filter>,
    /// The same again, untagged.
    also: Option<Box<Negation>>,
}

/// Take a recursive type that shares its object with a tag.
#[tool]
fn filter(#[doc = "What must not be found."] unwanted: Negation) {}

/// Take no parameters.
#[tool]
fn nothing() {}

/// Take structs inside a struct.
#[tool]
fn nested(#[doc = "What to send."] order: Order) {}

/// Take the same as its own parameters.
#[tool]
fn flattened(#[flatten] order: Order) {}

/// Take lists of options.
#[tool]
fn lists(
    #[doc = "Scores, or null for a miss."] scores: Vec<Option<u16>>,
    #[doc = "People, or null for a gap."] seats: Vec<Option<Person>>,
    #[doc = "Sizes, or null if unknown."] sizes: Option<Vec<Option<Size>>>,
    #[doc = "A point on the map."] point: (f64, f64),
) {
}

/// Take enums that carry data.
#[tool]
fn enums(
    #[doc = "Tagged from outside."] external: External,
    #[doc = "Tagged from inside."] internal: Internal,
    #[doc = "Tagged from beside."] adjacent: Adjacent,
    #[doc = "Not tagged."] untagged: Vec<Untagged>,
) {
}

/// Take enums or nothing.
#[tool]
fn optional_enums(
    #[doc = "A plain one."] size: Option<Size>,
    #[doc = "One with data."] action: Option<Internal>,
) {
}

/// Take a struct that shares its object with two enums.
#[tool]
fn shared(#[doc = "What to do next."] step: Step) {}

/// Take parameters that are named like keywords.
#[tool]
fn keywords(
    #[doc = "The heading."] title: String,
    #[doc = "The sort of thing."] r#type: Size,
    #[doc = "The layout."] format: Option<String>,
    #[doc = "More of the same."] default: Keywords,
) {
}

/// Take values with bounds.
#[tool]
fn bounded(
    /// Stars to give.
    #[range(1, 5)]
    #[default(3)]
    stars: u64,
    /// A short code.
    #[length(2, 4)]
    code: String,
    /// Labels to add.
    #[length(1, 2)]
    tags: BTreeSet<String>,
) {
}

/// Take any JSON.
#[tool]
fn anything(
    #[doc = "Whatever is wanted."] value: serde_json::Value,
    #[doc = "More of whatever."] values: Vec<serde_json::Value>,
) {
}

/// Take a map.
#[tool]
fn map(#[doc = "Points by player."] points: BTreeMap<String, u32>) {}

/// Take a tuple of different types.
#[tool]
fn tuple(#[doc = "A name and a count."] pair: (String, u8)) {}

/// Take a recursive type.
#[tool]
fn tree(#[doc = "The top of the tree."] root: Node) {}
