//! Tool definitions, and the limits that providers put on a list of them.

use super::{Provider, sorted};
use crate::bot::snapshot::Snapshot;
use crate::dispatch::example;
use crate::entry::{Entry, EntryKind};
use crate::model::dialect::Dialect;
use crate::model::dialect::size::Size;
use crate::text::order::object;
use crate::text::quoted;
use crate::value::problem::{Code, Problem, Problems};
use serde_json::{Value, json};
use std::sync::Arc;

impl Provider {
    /// The `tools` of a request, from [`View::tools`](crate::View::tools) or
    /// [`View::tools_for`](crate::View::tools_for). Leave the field out if this is empty.
    ///
    /// A bound that the provider refuses moves into the description, and dispatch still enforces
    /// it. What it cannot express at all is a problem that names the tool.
    ///
    /// Every schema is an object with `properties` and sorted keys. References are inlined, and
    /// formats such as `uint32` become bounds. An `Option` is an optional field of its plain type,
    /// at any depth, and only strict modes spell out a null in a list. In this table, "described"
    /// means moved into the description.
    ///
    /// | | Not strict | OpenAI strict | Anthropic strict | Gemini |
    /// |---|---|---|---|---|
    /// | Optional field | kept | required; null stands for absent | kept | kept |
    /// | Number bounds | kept | kept | described | inclusive ones kept |
    /// | Text length | kept | described | described | described |
    /// | List length | kept | kept | described, but for a minimum of 1 | kept |
    /// | Pattern | kept | kept if simple | kept if simple | described |
    /// | Default | kept | described | kept | described |
    /// | Enum with data | kept | `anyOf` | `anyOf` | `anyOf` |
    /// | Map, `serde_json::Value`, tuple of different types | kept | error | error | kept |
    /// | Recursive type | `$ref` | `$ref` | error | error |
    /// | An enum flattened into the parameters themselves | error | error | error | error |
    ///
    /// A simple pattern has no look-around, back-reference, Unicode class or `\b`. Gemini's schema
    /// goes in `parametersJsonSchema`, with only the keywords that Google documents.
    ///
    /// | Also an error | Over |
    /// |---|---|
    /// | OpenAI Chat Completions | 128 tools |
    /// | OpenAI strict, in one tool | 5,000 fields, 10 levels of objects, 1,000 choices, 120,000 characters of names and choices, or 15,000 characters in one list of over 250 choices |
    /// | Anthropic strict, in one request | 20 tools, 24 optional fields, or 16 fields of a union type |
    /// | Gemini | 512 tools |
    ///
    /// Limits that a provider does not publish are not checked. Some deployments of OpenAI's models
    /// refuse a description of over 1,024 characters.
    pub fn tools(self, tools: &[Arc<Entry>]) -> Result<Vec<Value>, Problems> {
        self.definitions(tools, self.dialect())
    }

    /// The same in strict mode, where the provider makes the model keep to the schema. It cannot
    /// express maps, tuples of different types, or a `serde_json::Value`. Gemini has no such mode.
    ///
    /// One request may join strict tools with others.
    pub fn strict_tools(self, tools: &[Arc<Entry>]) -> Result<Vec<Value>, Problems> {
        match self {
            Self::OpenAiChat | Self::OpenAiResponses => {
                self.definitions(tools, Dialect::OpenAiStrict)
            }
            Self::Anthropic => self.definitions(tools, Dialect::AnthropicStrict),
            Self::Gemini => Err(Problem::new(
                Code::Provider,
                "Gemini has no strict tools; use the ordinary ones, and set the request's \
                 `toolConfig.functionCallingConfig.mode` to `VALIDATED`",
            )
            .into()),
        }
    }

    fn definitions(self, tools: &[Arc<Entry>], dialect: Dialect) -> Result<Vec<Value>, Problems> {
        let strict = matches!(dialect, Dialect::OpenAiStrict | Dialect::AnthropicStrict);
        let mut tallies = self.tallies(dialect);
        let (mut definitions, mut problems) = (Vec::new(), Vec::new());
        for tool in tools {
            let mut faults = Vec::new();
            let mut size = Size::default();
            match self.schema(tool, dialect) {
                Ok(mut schema) => {
                    size = Size::of(&mut schema);
                    definitions.push(self.definition(tool, schema, strict));
                }
                Err(fault) if strict => faults.push(fault + ", or offer it without strict mode"),
                Err(fault) => faults.push(fault),
            }
            faults.extend(tallies.iter_mut().filter_map(|tally| tally.add(&size)));
            faults.extend(oversize(&size).filter(|_| dialect == Dialect::OpenAiStrict));
            let mode = if strict { " in strict mode" } else { "" };
            problems.extend(faults.into_iter().map(|fault| {
                tool.location.problem(
                    Code::Provider,
                    format!("{self} cannot take {}{mode}: {fault}", tool.subject()),
                )
            }));
        }
        Problems::check(problems)?;
        Ok(self.listed(definitions))
    }

    /// What [`tools`](Self::tools) gives, for a list that is within the provider's limits. The bot
    /// remembers each definition, as writing them would take most of a request's time.
    pub(crate) fn remembered_tools(
        self,
        tools: &[Arc<Entry>],
        snapshot: &Snapshot,
    ) -> Result<Vec<Value>, Problems> {
        let remembered = |tool| {
            snapshot.definition(self.key(), tool, || {
                Some(self.definition(tool, self.schema(tool, self.dialect()).ok()?, false))
            })
        };
        match tools.iter().map(remembered).collect() {
            Some(definitions) => Ok(self.listed(definitions)),
            None => self.tools(tools),
        }
    }

    fn dialect(self) -> Dialect {
        if self == Self::Gemini { Dialect::Gemini } else { Dialect::Plain }
    }

    fn listed(self, definitions: Vec<Value>) -> Vec<Value> {
        if self != Self::Gemini || definitions.is_empty() {
            return definitions;
        }
        vec![object([("functionDeclarations", definitions.into())]).into()]
    }

    fn schema(self, tool: &Entry, dialect: Dialect) -> Result<Value, String> {
        if tool.kind != EntryKind::Tool {
            return Err("it is not a tool; pass what `View::tools` gives".to_owned());
        }
        let schema = dialect.rewrite(tool)?;
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
        let mut names = schema["properties"].as_object().into_iter().flat_map(|all| all.keys());
        match names.find(|name| !(1..=64).contains(&name.len()) || !name.bytes().all(allowed)) {
            Some(name) if self == Self::Anthropic => Err(format!(
                "it has the parameter {}; name that with 1 to 64 ASCII letters, digits, `_`, `.` \
                 and `-`",
                quoted(name)
            )),
            _ => Ok(schema),
        }
    }

    fn definition(self, tool: &Entry, schema: Value, strict: bool) -> Value {
        let key = match self {
            Self::OpenAiChat | Self::OpenAiResponses => "parameters",
            Self::Anthropic => "input_schema",
            Self::Gemini => "parametersJsonSchema",
        };
        let mut definition = json!({ "name": tool.name });
        definition[key] = schema;
        // Only an imported tool can lack one.
        if let Some(description) = Some(tool.description()).filter(|text| !text.is_empty()) {
            definition["description"] = description.into();
        }
        if self == Self::Anthropic && !tool.examples.is_empty() {
            definition["input_examples"] = example::inputs(tool).into();
        }
        // Responses tries strict mode unless it is told not to. Elsewhere the field is left out, as
        // some compatible servers do not know it.
        if strict || self == Self::OpenAiResponses {
            definition["strict"] = strict.into();
        }
        match self {
            Self::OpenAiChat => definition = json!({ "type": "function", "function": definition }),
            Self::OpenAiResponses => definition["type"] = "function".into(),
            Self::Anthropic | Self::Gemini => {}
        }
        sorted(definition)
    }

    pub(crate) fn max_tools(self) -> usize {
        match self {
            Self::OpenAiChat => 128,
            Self::Gemini => 512,
            Self::OpenAiResponses | Self::Anthropic => usize::MAX,
        }
    }

    fn tallies(self, dialect: Dialect) -> Vec<Tally> {
        let tally = |things, limit, count| Tally { things, limit, count, total: 0 };
        match (self, dialect) {
            (Self::OpenAiChat | Self::Gemini, _) => vec![tally("tools", self.max_tools(), |_| 1)],
            (_, Dialect::AnthropicStrict) => vec![
                tally("strict tools", 20, |_| 1),
                tally("optional parameters in strict tools", 24, |size| size.optional_fields),
                tally("union-typed parameters in strict tools", 16, |size| size.unions),
            ],
            _ => Vec::new(),
        }
    }
}

/// A limit on a whole request.
struct Tally {
    things: &'static str,
    limit: usize,
    count: fn(&Size) -> usize,
    total: usize,
}

impl Tally {
    /// A fault, for the one tool that crosses the limit.
    fn add(&mut self, size: &Size) -> Option<String> {
        let Self { things, limit, total: before, .. } = *self;
        self.total += (self.count)(size);
        (before <= limit && self.total > limit).then(|| {
            format!(
                "with it the request has {} {things}, and the limit is {limit}; offer fewer, \
                 by sharing them among agents or picking with `View::tools_for`",
                self.total
            )
        })
    }
}

/// OpenAI's limits on one strict schema.
fn oversize(size: &Size) -> impl Iterator<Item = String> {
    let limits = [
        (size.fields, 5000, "fields"),
        (size.levels, 10, "levels of objects"),
        (size.choices, 1000, "choices"),
        (size.characters, 120_000, "characters of names and choices"),
        (size.characters_of_longest_enum, 15_000, "characters in one list of over 250 choices"),
    ];
    limits.into_iter().filter(|(count, limit, _)| count > limit).map(|(count, limit, things)| {
        format!(
            "its schema has {count} {things}, and the limit is {limit}; simplify it, \
             or offer it without strict mode"
        )
    })
}
