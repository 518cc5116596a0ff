//! An earlier turn's calls, as if this provider's model had made them.

use super::{CallIds, Provider, ToolCall, sorted};
use crate::access::Route;
use crate::model::history::past_call::PastCall;
use crate::value::error::Error;
use crate::value::reply::Reply;
use serde_json::{Value, json};
use std::hash::BuildHasher;

impl Provider {
    /// The calls and their results. Their IDs follow from `seed`, so each request repeats the last.
    pub(crate) fn past_calls(
        self,
        calls: &[&PastCall],
        seed: &str,
        ids: &mut CallIds,
        route: &Route,
    ) -> Vec<Value> {
        let (mut made, mut results) = (Vec::new(), Vec::new());
        for (at, PastCall { name, arguments, result, failed }) in calls.iter().enumerate() {
            let number = rustc_hash::FxBuildHasher.hash_one((seed, at)) >> 28;
            let id = ids.settle(&mut format!("{number:09x}").into());
            let id = (self != Self::Gemini).then_some(id);
            let call = ToolCall::new(id, &name.as_str().into(), &arguments.as_str().into());
            let outcome = if *failed { Err(Error::failed(result)) } else { Ok(Reply::new(result)) };
            results.push(self.write(&call, &outcome, route));
            made.push(call);
        }
        [self.own_calls("", &made, None), self.bundle(results)].concat()
    }

    /// The model's own side of one step. `signature` is for Gemini.
    pub(super) fn own_calls(
        self,
        text: &str,
        calls: &[ToolCall],
        signature: Option<&str>,
    ) -> Vec<Value> {
        let written = |call: &ToolCall| {
            let (id, name, arguments) = (call.id(), call.name(), call.repeatable());
            let object = || arguments.parse::<Value>().unwrap_or_default();
            match self {
                Self::OpenAiChat => {
                    json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } })
                }
                Self::OpenAiResponses => {
                    json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments })
                }
                Self::Anthropic => {
                    json!({ "type": "tool_use", "id": id, "name": name, "input": object() })
                }
                Self::Gemini => {
                    let mut part = json!({ "functionCall": { "name": name, "args": object() } });
                    if let Some(signature) = signature {
                        part["thoughtSignature"] = signature.into();
                    }
                    part
                }
            }
        };
        let after = |words: Value| -> Vec<Value> {
            (!text.is_empty())
                .then_some(words)
                .into_iter()
                .chain(calls.iter().map(written))
                .collect()
        };
        let messages = match self {
            _ if calls.is_empty() => after(self.own_message(text)),
            Self::OpenAiResponses => after(self.own_message(text)),
            Self::OpenAiChat => {
                let calls: Value = calls.iter().map(written).collect();
                vec![json!({ "role": "assistant", "content": text, "tool_calls": calls })]
            }
            Self::Anthropic => {
                vec![
                    json!({ "role": "assistant", "content": after(json!({ "type": "text", "text": text })) }),
                ]
            }
            Self::Gemini => {
                vec![json!({ "role": "model", "parts": after(json!({ "text": text })) })]
            }
        };
        messages.into_iter().map(sorted).collect()
    }
}
