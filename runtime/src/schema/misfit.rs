//! Why a value does not fit its shape, and the words for that.

use super::MAX_DEPTH;
use super::shape::Node;
use crate::text::language::{Language, say};
use crate::text::{listed, quoted, suggestion};
use serde_json::Value;

/// Why a value does not fit. It is worded only if it is reported, as most belong to alternatives.
pub(super) struct Misfit<'a> {
    /// Innermost first.
    path: Vec<String>,
    cause: Cause<'a>,
}

pub(super) enum Cause<'a> {
    Expected(&'a Node, String),
    Missing(&'a Node),
    /// The tags of an enum's variants, and the one that was given.
    Tag(Vec<String>, String),
    Unknown(&'a Node, String),
    /// The rule, worded to follow "which", and the value.
    Broken(&'static str, String),
    Unenforced,
    TooComplex,
}

/// A value as it is quoted in a message.
pub(crate) fn show(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Object(_) => "an object".to_owned(),
        scalar => scalar.to_string(),
    }
}

impl<'a> From<Cause<'a>> for Misfit<'a> {
    fn from(cause: Cause<'a>) -> Self {
        Self { path: Vec::new(), cause }
    }
}

impl Misfit<'_> {
    pub(super) fn within(mut self, step: String) -> Self {
        self.path.push(step);
        self
    }

    /// The name is the caller's own text, so it is quoted.
    pub(super) fn in_field(self, name: &str) -> Self {
        self.within(format!(".{}", quoted(name).trim_matches('"')))
    }

    pub(super) fn in_item(self, at: usize) -> Self {
        self.within(format!("[{at}]"))
    }

    /// How far into an alternative the value got. The furthest is the one that was meant.
    pub(super) fn reach(&self) -> usize {
        let entered = self.path.len() * 2;
        if matches!(self.cause, Cause::Unknown(..)) { entered.saturating_sub(1) } else { entered }
    }

    pub(super) fn message(self, name: &str, language: &Language) -> String {
        let path: String =
            [name].into_iter().chain(self.path.iter().rev().map(String::as_str)).collect();
        let subject = match path.trim_start_matches('.') {
            "" => "the arguments".to_owned(),
            path => format!("`{path}`"),
        };
        match self.cause {
            Cause::Expected(node, got) => {
                let expected = node.expected(language);
                say!(language, "{subject} must be {expected}, not {got}", subject, expected, got)
            }
            Cause::Tag(tags, got) => {
                format!("{subject} must be {}, not {got}", listed(&tags, "or"))
            }
            Cause::Missing(node) => {
                let expected = node.expected(language);
                say!(language, "{subject} is missing; it must be {expected}", subject, expected)
            }
            Cause::Unknown(node, field) => {
                let known = node.fields.keys().map(String::as_str);
                let all = || {
                    format!("the fields are `{}`", known.clone().collect::<Vec<_>>().join("`, `"))
                };
                format!(
                    "{subject} is not a known field; {}",
                    suggestion(&field, known.clone()).unwrap_or_else(all)
                )
            }
            Cause::Broken(rule, got) => format!("{subject} cannot be {got}, which {rule}"),
            Cause::Unenforced => {
                format!("{subject} cannot be given, as its schema's pattern cannot be checked")
            }
            Cause::TooComplex => format!(
                "`{name}` is too complex to check; nest it less, {MAX_DEPTH} levels at most"
            ),
        }
    }
}
