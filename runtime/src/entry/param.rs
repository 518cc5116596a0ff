//! One described parameter.

use crate::entry::call::BoxFuture;
use crate::entry::usage::Spelling;
use crate::schema::probe::Decoder;
use crate::schema::{self, Shape};
use crate::text::order::object;
use crate::value::context::Context;
use selfknow_common::rules::split_description;
use serde_json::{Map, Value};
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

/// The type of a [`Param`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParamKind {
    /// Text.
    Text,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Boolean,
    /// A [`User`](crate::User).
    User,
    /// A [`Channel`](crate::Channel).
    Channel,
    /// A [`Role`](crate::Role).
    Role,
    /// An [`Attachment`](crate::Attachment). For commands only.
    File,
    /// A list, an object, or any other JSON. Not for slash commands.
    Json,
}

impl ParamKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::User => "user",
            Self::Channel => "channel",
            Self::Role => "role",
            Self::File => "file",
            Self::Json => "json",
        }
    }
}

/// The lower and upper end of a range or a length, both included.
pub(crate) type Ends = (Option<f64>, Option<f64>);

/// Says why a text is no value of the author's type.
pub(crate) type Parser = fn(&str) -> Result<(), String>;

/// Suggests values for what has been typed so far.
#[derive(Clone)]
pub(crate) struct Completer(
    pub(crate) Arc<dyn Fn(Context, String) -> BoxFuture<Vec<String>> + Send + Sync>,
);

impl std::fmt::Debug for Completer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Completer")
    }
}

/// One of a parameter's choices.
#[derive(Clone, Debug)]
pub(crate) struct Offered {
    pub(crate) value: Value,
    /// What people see and may type in place of the value.
    pub(crate) label: Option<String>,
    /// The label that was translated, which may still be typed.
    pub(crate) source_label: Option<String>,
    /// May be empty.
    pub(crate) summary: String,
}

impl Offered {
    pub(crate) fn new(value: Value, label: Option<String>) -> Self {
        Self { value, label, source_label: None, summary: String::new() }
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.label.iter().chain(&self.source_label).map(String::as_str)
    }

    /// Its label and its summary together.
    pub(crate) fn meaning(&self) -> String {
        let words = self.label.iter().chain([&self.summary]).filter(|words| !words.is_empty());
        words.cloned().collect::<Vec<_>>().join(": ")
    }
}

/// A described parameter of a command or tool, or a limit of an attachment kind.
///
/// ```
/// use selfknow::{Param, ParamKind};
///
/// let sides = Param::new("sides", ParamKind::Integer, "Faces on the die.").with_range(2..=100).with_default(6);
/// assert!(!sides.is_required());
/// ```
#[derive(Clone, Debug)]
pub struct Param {
    pub(crate) name: String,
    /// The translation of the name.
    pub(crate) label: Option<String>,
    pub(crate) summary: String,
    pub(crate) detail: String,
    pub(crate) kind: ParamKind,
    pub(crate) required: bool,
    pub(crate) default: Option<Value>,
    pub(crate) choices: Vec<Offered>,
    pub(crate) range: Ends,
    pub(crate) length: Ends,
    /// What a command's Rust type can hold.
    pub(crate) capacity: Ends,
    /// The schema of the type, where it is not just the kind.
    pub(crate) base: Option<Arc<Value>>,
    /// For a tool's parameter of a Rust type.
    pub(crate) decoder: Option<Decoder>,
    /// For `#[parse]`.
    pub(crate) parser: Option<Parser>,
    pub(crate) completer: Option<Completer>,
    /// Whether it takes the rest of a typed line.
    pub(crate) rest: bool,
    /// For a command that another framework reads from text alone.
    pub(crate) spelling: Spelling,
    /// Whether it is a property of a schema that was given whole, which already says everything.
    pub(crate) derived: bool,
}

impl Param {
    /// A required parameter.
    pub fn new(name: impl Into<String>, kind: ParamKind, description: &str) -> Self {
        let (summary, detail) = split_description(description);
        Self {
            name: name.into(),
            label: None,
            summary,
            detail,
            kind,
            required: true,
            default: None,
            choices: Vec::new(),
            range: (None, None),
            length: (None, None),
            capacity: (None, None),
            base: None,
            decoder: None,
            parser: None,
            completer: None,
            rest: false,
            spelling: Spelling::Word,
            derived: false,
        }
    }

    /// Takes the kind from a schema.
    pub(crate) fn typed(mut self, base: Arc<Value>) -> Self {
        let named = &base["type"];
        let types = named.as_array().map_or(std::slice::from_ref(named), Vec::as_slice);
        let mut types = types.iter().filter_map(Value::as_str).filter(|name| *name != "null");
        self.kind = match (types.next(), types.next()) {
            (Some("string"), None) => ParamKind::Text,
            (Some("integer"), None) => ParamKind::Integer,
            (Some("number"), None) => ParamKind::Number,
            (Some("boolean"), None) => ParamKind::Boolean,
            _ => ParamKind::Json,
        };
        Self { base: Some(base), ..self }
    }

    /// Lets the caller leave it out.
    #[must_use]
    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    /// Lets the caller leave it out, and gives the value that it then has.
    #[must_use]
    pub fn with_default(self, default: impl Into<Value>) -> Self {
        Self { required: false, default: Some(default.into()), ..self }
    }

    /// Gives a command's text parameter the rest of a typed line, as `#[rest]` does. Without it,
    /// the last text parameter takes that.
    #[must_use]
    pub fn rest(self) -> Self {
        Self { rest: true, ..self }
    }

    /// Suggests values for a command's text or number, from what has been typed so far, as
    /// `#[autocomplete]` does. The person may still give another. See
    /// [`View::autocomplete`](crate::View::autocomplete).
    #[must_use]
    pub fn with_autocomplete<F>(
        self,
        suggest: impl Fn(Context, String) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Vec<String>> + Send + 'static,
    {
        let completer =
            Completer(Arc::new(move |context, typed| Box::pin(suggest(context, typed))));
        Self { completer: Some(completer), ..self }
    }

    /// Whether it suggests values.
    pub fn has_autocomplete(&self) -> bool {
        self.completer.is_some()
    }

    /// Allows only these values.
    #[must_use]
    pub fn with_choices(mut self, choices: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        self.choices.extend(choices.into_iter().map(|choice| Offered::new(choice.into(), None)));
        self
    }

    /// Allows this value too. People see the label in its place, and may type either.
    #[must_use]
    pub fn with_labelled_choice(
        mut self,
        value: impl Into<Value>,
        label: impl Into<String>,
    ) -> Self {
        self.choices.push(Offered::new(value.into(), Some(label.into())));
        self
    }

    /// Bounds a number, as in `1..=10`, `0.5..` or `..100`.
    #[must_use]
    pub fn with_range<T: Copy + Into<f64>>(self, range: impl RangeBounds<T>) -> Self {
        Self { range: ends(&range, self.kind != ParamKind::Number), ..self }
    }

    /// Bounds the characters of a text, or the items of a list.
    #[must_use]
    pub fn with_length(self, length: impl RangeBounds<u32>) -> Self {
        Self { length: ends(&length, true), ..self }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name as people see and type it, which in another language may differ.
    pub fn label(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    /// The first paragraph of the description.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The rest of the description.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Whether it is marked to take [the rest](Self::rest) of a typed line.
    pub fn is_rest(&self) -> bool {
        self.rest
    }

    /// Whether its text is read as the author's own type, by `#[parse]`.
    pub fn is_parsed(&self) -> bool {
        self.parser.is_some()
    }

    /// The type.
    pub fn kind(&self) -> ParamKind {
        self.kind
    }

    /// Whether the caller must give it.
    pub fn is_required(&self) -> bool {
        self.required
    }

    /// The value that it has when left out.
    pub fn default_value(&self) -> Option<&Value> {
        self.default
            .as_ref()
            .or_else(|| self.base.as_ref()?.get("default").filter(|default| !default.is_null()))
    }

    /// The values allowed; empty if any will do.
    pub fn choices(&self) -> Vec<&Value> {
        match self.base.as_ref().and_then(|base| base["enum"].as_array()) {
            Some(values) if self.choices.is_empty() => {
                values.iter().filter(|value| !value.is_null()).collect()
            }
            _ => self.choices.iter().map(|choice| &choice.value).collect(),
        }
    }

    /// What people see in place of one of the [choices](Self::choices), if it has a label.
    pub fn choice_label(&self, value: &Value) -> Option<&str> {
        self.offered(value)?.label.as_deref()
    }

    /// The description of one of the [choices](Self::choices), if it has one of its own.
    pub fn choice_summary(&self, value: &Value) -> Option<&str> {
        Some(self.offered(value)?.summary.as_str()).filter(|summary| !summary.is_empty())
    }

    pub(crate) fn offered(&self, value: &Value) -> Option<&Offered> {
        self.choices.iter().find(|choice| choice.value == *value)
    }

    /// Why the author's type refuses the text. A parser that panics has refused it.
    pub(crate) fn parse_fault(&self, text: &str) -> Option<String> {
        let parser = self.parser?;
        std::panic::catch_unwind(|| parser(text).err())
            .unwrap_or_else(|_| Some("it could not be read".to_owned()))
    }

    /// The least and the greatest number declared.
    pub fn range(&self) -> (Option<f64>, Option<f64>) {
        self.range
    }

    /// The least and the greatest length declared.
    pub fn length(&self) -> (Option<usize>, Option<usize>) {
        (self.length.0.map(|min| min as usize), self.length.1.map(|max| max as usize))
    }

    /// The declared range, narrowed to what the type can hold.
    pub(crate) fn enforced_range(&self) -> Ends {
        let base = |keyword: &str| self.base.as_ref().and_then(|base| base[keyword].as_f64());
        (
            [self.range.0, self.capacity.0, base("minimum")].into_iter().flatten().reduce(f64::max),
            [self.range.1, self.capacity.1, base("maximum")].into_iter().flatten().reduce(f64::min),
        )
    }

    pub(crate) fn is_list(&self) -> bool {
        self.base.as_ref().is_some_and(|base| base["type"] == "array")
    }

    pub(crate) fn shape(&self) -> Shape {
        Shape::new(&self.schema())
    }

    pub(crate) fn schema(&self) -> Value {
        let mut schema = match self.base.as_ref().and_then(|base| base.as_object()) {
            Some(base) => {
                // With room for the description.
                let mut own = Map::with_capacity(base.len() + 1);
                own.extend(base.iter().map(|(keyword, value)| (keyword.clone(), value.clone())));
                own
            }
            None => self.kind_schema(),
        };
        if self.derived {
            return schema.into();
        }
        let mut bound = |keyword: &str, bound: Option<f64>| {
            if let Some(bound) = bound {
                schema.insert(keyword.to_owned(), schema::number(bound));
            }
        };
        if self.kind != ParamKind::Text && self.kind != ParamKind::Boolean {
            let (min, max) = self.enforced_range();
            bound("minimum", min);
            bound("maximum", max);
        }
        if self.length != (None, None) {
            let is_list = self.is_list();
            bound(if is_list { "minItems" } else { "minLength" }, self.length.0);
            bound(if is_list { "maxItems" } else { "maxLength" }, self.length.1);
        }
        if !self.choices.is_empty() {
            schema.insert(
                "enum".into(),
                self.choices.iter().map(|choice| choice.value.clone()).collect(),
            );
        }
        if let Some(default) = &self.default {
            schema.insert("default".into(), default.clone());
        }
        let mut description = self.summary.clone();
        let described = self.choices.iter().filter(|choice| !choice.meaning().is_empty());
        let choices =
            described.map(|choice| format!("{}: {}", plain(&choice.value), choice.meaning()));
        for line in [self.detail.clone()].into_iter().chain(choices).filter(|it| !it.is_empty()) {
            description.extend((!description.is_empty()).then_some('\n'));
            description += &line;
        }
        schema::prepend_description(&mut schema, &description);
        schema.into()
    }

    fn kind_schema(&self) -> Map<String, Value> {
        let field = |keyword: &str, text: &str| (keyword.to_owned(), Value::from(text));
        let name = self.kind.name();
        match self.kind {
            ParamKind::Json | ParamKind::File => Map::new(),
            ParamKind::Text => object([field("type", "string")]),
            ParamKind::Integer | ParamKind::Number | ParamKind::Boolean => {
                object([field("type", name)])
            }
            ParamKind::User | ParamKind::Channel | ParamKind::Role => object([
                field("type", "string"),
                field("description", &format!("The {name}'s ID.")),
            ]),
        }
    }
}

/// A value as a person would type it.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => {
            let mut sorted = other.clone();
            sorted.sort_all_objects();
            sorted.to_string()
        }
    }
}

fn ends<T: Copy + Into<f64>>(range: &impl RangeBounds<T>, whole: bool) -> Ends {
    let end = |bound: Bound<&T>, inward: fn(f64) -> f64| match bound {
        Bound::Included(end) => Some((*end).into()),
        Bound::Excluded(end) => Some(inward((*end).into())),
        Bound::Unbounded => None,
    };
    match whole {
        true => (
            end(range.start_bound(), |end| end.floor() + 1.0),
            end(range.end_bound(), |end| end.ceil() - 1.0),
        ),
        false => (end(range.start_bound(), f64::next_up), end(range.end_bound(), f64::next_down)),
    }
}
