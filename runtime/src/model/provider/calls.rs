//! The calls that a model asks for.

use super::sorted;
use serde_json::Value;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

/// One call that a model asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    id: Option<String>,
    name: String,
    arguments: String,
}

impl ToolCall {
    pub(crate) fn new(id: Option<String>, name: &Value, arguments: &Value) -> Self {
        Self {
            id,
            name: name.as_str().unwrap_or_default().to_owned(),
            arguments: match arguments {
                Value::Null => "{}".to_owned(),
                Value::String(text) => text.clone(),
                other => sorted(other.clone()).to_string(),
            },
        }
    }

    /// The arguments as a request may repeat them. Servers refuse all but a JSON object there.
    pub(crate) fn repeatable(&self) -> String {
        let is_object = |text: &str| text.parse().is_ok_and(|value: Value| value.is_object());
        let decoded = serde_json::from_str::<String>(&self.arguments).ok();
        let mut forms = decoded.into_iter().chain([self.arguments.clone()]);
        forms.find(|text| is_object(text)).unwrap_or_else(|| "{}".to_owned())
    }

    /// What ties the result to the call. Gemini may give none.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The tool's name, which the model may have made up.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as the model wrote them, which may not be valid JSON.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}

/// The IDs of the calls in a conversation. Providers refuse one that stands twice.
#[derive(Default)]
pub(crate) struct CallIds(HashSet<String>);

impl CallIds {
    pub(crate) fn of(messages: &[Value]) -> Self {
        let lists =
            messages.iter().flat_map(|it| [&it["tool_calls"], &it["content"], &it["parts"]]);
        let items = lists.filter_map(Value::as_array).flatten().chain(messages);
        let ids = items.flat_map(|it| [&it["id"], &it["call_id"], &it["functionCall"]["id"]]);
        Self(ids.filter_map(Value::as_str).map(str::to_owned).collect())
    }

    /// Keeps the ID if it is new, and otherwise puts a random one in its place.
    pub(super) fn settle(&mut self, given: &mut Value) -> String {
        let mut id = given.as_str().unwrap_or_default().to_owned();
        while id.is_empty() || !self.0.insert(id.clone()) {
            // Mistral takes nine letters and digits, and no other form.
            id = format!("{:09x}", RandomState::new().hash_one(()) >> 28);
        }
        *given = id.as_str().into();
        id
    }
}
