//! The body of a request.

use super::loading::drop_stale_references;
use super::{Provider, sorted};
use serde_json::{Map, Value, json};

/// Anthropic wants a limit, and has no default. Its models think within that limit.
const ANTHROPIC_MAX_TOKENS: u64 = 16_384;

/// What the host sets in each request.
#[derive(Clone, Default)]
pub(crate) struct Options {
    /// In one provider's format.
    pub(crate) fields: Map<String, Value>,
    pub(crate) temperature: Option<Value>,
    pub(crate) max_output_tokens: Option<u32>,
}

impl Provider {
    /// The host's tools join ours, and it cannot replace the prompt or the messages.
    pub(crate) fn request(
        self,
        system: &str,
        mut messages: Vec<Value>,
        mut tools: Vec<Value>,
        options: &Options,
    ) -> Value {
        let mut body = self.fields(options);
        if let Some(Value::Array(more)) = body.remove("tools") {
            tools.extend(more.into_iter().map(sorted));
        }
        if self == Self::Anthropic {
            drop_stale_references(&mut messages, &tools);
        }
        let (prompt, key) = match self {
            Self::OpenAiChat => {
                messages.insert(0, json!({ "role": "system", "content": system }));
                (None, "messages")
            }
            Self::OpenAiResponses => (Some(("instructions", system.into())), "input"),
            Self::Anthropic => {
                let thinking = body.get("thinking").and_then(|it| it["budget_tokens"].as_u64());
                let limit = ANTHROPIC_MAX_TOKENS.saturating_add(thinking.unwrap_or(0));
                body.entry("max_tokens").or_insert(limit.into());
                // One mark covers the tools and the prompt, which conversations share, and the other
                // this conversation. The other providers cache without any.
                let mark = body.entry("cache_control").or_insert(json!({ "type": "ephemeral" }));
                let block = json!({ "type": "text", "text": system, "cache_control": mark });
                (Some(("system", json!([block]))), "messages")
            }
            Self::Gemini => {
                (Some(("systemInstruction", json!({ "parts": [{ "text": system }] }))), "contents")
            }
        };
        let own = prompt.into_iter().chain([(key, messages.into())]);
        body.extend(own.map(|(key, value)| (key.to_owned(), value)));
        body.values_mut().for_each(Value::sort_all_objects);
        // These come sorted.
        body.extend((!tools.is_empty()).then(|| ("tools".to_owned(), tools.into())));
        body.sort_keys();
        body.into()
    }

    fn fields(self, options: &Options) -> Map<String, Value> {
        let limit = match self {
            Self::OpenAiChat => "max_completion_tokens",
            Self::OpenAiResponses => "max_output_tokens",
            Self::Anthropic => "max_tokens",
            Self::Gemini => "maxOutputTokens",
        };
        let typed = [
            ("temperature", options.temperature.clone()),
            (limit, options.max_output_tokens.map(Value::from)),
        ];
        let mut fields = options.fields.clone();
        for (name, value) in typed.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            let place = match self {
                Self::Gemini => {
                    fields.entry("generationConfig").or_insert(json!({})).as_object_mut()
                }
                _ => Some(&mut fields),
            };
            if let Some(place) = place {
                place.insert(name.to_owned(), value);
            }
        }
        fields
    }

    /// Something that the bot said, as the model's own turn.
    pub(crate) fn own_message(self, text: &str) -> Value {
        sorted(match self {
            Self::Gemini => json!({ "role": "model", "parts": [{ "text": text }] }),
            _ => json!({ "role": "assistant", "content": text }),
        })
    }
}

/// Has Anthropic cache a request up to the last `passing` blocks of one message. It finds a start
/// again only where a mark has stood, and takes four marks, of which the host's tools may have some.
pub(crate) fn mark_for_cache(request: &mut Value, message: usize, passing: usize) {
    let tools = request["tools"].as_array().into_iter().flatten();
    if passing == 0 || tools.filter(|tool| tool.get("cache_control").is_some()).count() > 1 {
        return;
    }
    let mark = request["cache_control"].clone();
    let blocks = request.pointer_mut(&format!("/messages/{message}/content"));
    let last = blocks.and_then(Value::as_array_mut).and_then(|it| it.iter_mut().nth_back(passing));
    if let Some(block) = last.and_then(Value::as_object_mut) {
        block.insert("cache_control".to_owned(), mark);
        block.sort_keys();
    }
}
