//! The body of a request.

use super::loading::drop_stale_references;
use super::{Provider, sorted};
use serde_json::{Map, Value, json};

/// Anthropic wants a limit, and has no default.
const ANTHROPIC_MAX_TOKENS: u32 = 4096;

impl Provider {
    /// `fields` are the host's. Its tools join ours, and it cannot replace the prompt or the messages.
    pub(crate) fn request(
        self,
        system: &str,
        mut messages: Vec<Value>,
        mut tools: Vec<Value>,
        fields: &Map<String, Value>,
    ) -> Value {
        let mut body = fields.clone();
        if let Some(Value::Array(more)) = body.remove("tools") {
            tools.extend(more);
        }
        if self == Self::Anthropic {
            drop_stale_references(&mut messages, &tools);
        }
        body.extend((!tools.is_empty()).then(|| ("tools".to_owned(), tools.into())));
        let (prompt, key) = match self {
            Self::OpenAiChat => {
                messages.insert(0, json!({ "role": "system", "content": system }));
                (None, "messages")
            }
            Self::OpenAiResponses => (Some(("instructions", system.into())), "input"),
            Self::Anthropic => {
                body.entry("max_tokens").or_insert(ANTHROPIC_MAX_TOKENS.into());
                // The mark covers the tools too. The other providers cache without one.
                let mark = json!({ "type": "ephemeral" });
                let block = json!({ "type": "text", "text": system, "cache_control": mark });
                (Some(("system", json!([block]))), "messages")
            }
            Self::Gemini => {
                (Some(("systemInstruction", json!({ "parts": [{ "text": system }] }))), "contents")
            }
        };
        let own = prompt.into_iter().chain([(key, messages.into())]);
        body.extend(own.map(|(key, value)| (key.to_owned(), value)));
        sorted(body.into())
    }

    /// Something that the bot said, as the model's own turn.
    pub(crate) fn own_message(self, text: &str) -> Value {
        sorted(match self {
            Self::Gemini => json!({ "role": "model", "parts": [{ "text": text }] }),
            _ => json!({ "role": "assistant", "content": text }),
        })
    }
}
