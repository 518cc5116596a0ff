//! The providers' own ways to load a tool in the middle of a conversation, which keep their caches.

use super::{Provider, ToolCall, Written, sorted};
use crate::entry::Entry;
use crate::value::problem::Problems;
use serde_json::{Value, json};
use std::sync::Arc;

impl Provider {
    pub(crate) fn can_defer(self) -> bool {
        matches!(self, Self::Anthropic | Self::OpenAiResponses)
    }

    /// The `tools` of a request that starts with `sent`, and whose `search` loads from `rest`.
    pub(crate) fn deferring(
        self,
        search: Arc<Entry>,
        sent: Vec<Value>,
        rest: impl FnOnce() -> Result<Vec<Value>, Problems>,
    ) -> Result<Vec<Value>, Problems> {
        let mut tools = self.tools(&[search])?;
        if self == Self::Anthropic {
            tools.extend(sent.into_iter().chain(deferred(rest()?)));
            return Ok(tools);
        }
        for it in &mut tools {
            let (description, parameters) = (it["description"].take(), it["parameters"].take());
            *it = sorted(
                json!({ "type": "tool_search", "execution": "client", "description": description, "parameters": parameters }),
            );
        }
        tools.extend(sent);
        Ok(tools)
    }

    /// The result of a search that loads `found`; `None` if an ordinary one must do.
    pub(crate) fn loading(self, call: &ToolCall, found: &[Arc<Entry>]) -> Option<Written> {
        let id = call.id().unwrap_or_default();
        let result = match self {
            Self::Anthropic if !found.is_empty() => {
                let references = found
                    .iter()
                    .map(|it| json!({ "type": "tool_reference", "tool_name": it.name }));
                json!({ "type": "tool_result", "tool_use_id": id, "content": references.collect::<Value>() })
            }
            Self::OpenAiResponses => {
                let tools =
                    found.chunks(1).filter_map(|tool| self.tools(tool).ok()).flat_map(deferred);
                json!({
                    "type": "tool_search_output", "call_id": id, "execution": "client",
                    "status": "completed", "tools": tools.collect::<Value>(),
                })
            }
            _ => return None,
        };
        Some(Written::new(result))
    }
}

fn deferred(mut definitions: Vec<Value>) -> Vec<Value> {
    for definition in definitions.iter_mut().filter_map(Value::as_object_mut) {
        definition.insert("defer_loading".to_owned(), true.into());
        definition.sort_keys();
    }
    definitions
}

/// Anthropic refuses a reference to a tool that the request lacks, as one from an earlier turn may be.
pub(super) fn drop_stale_references(messages: &mut [Value], tools: &[Value]) {
    let is_stale = |block: &Value| {
        let is_it =
            |tool: &Value| tool["name"] == block["tool_name"] && tool["defer_loading"] == true;
        block["type"] == "tool_reference" && !tools.iter().any(is_it)
    };
    fn content(value: &mut Value) -> Option<&mut Vec<Value>> {
        value.get_mut("content")?.as_array_mut()
    }
    let results = messages.iter_mut().filter_map(content).flatten().filter_map(content);
    for blocks in results.filter(|blocks| blocks.iter().any(is_stale)) {
        blocks.retain(|block| !is_stale(block));
        if blocks.is_empty() {
            blocks.push(json!({ "type": "text", "text": "Some tools were loaded for that turn." }));
        }
    }
}
