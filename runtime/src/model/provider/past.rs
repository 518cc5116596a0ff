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
            let call = ToolCall::new(
                (self != Self::Gemini).then(|| id.clone()),
                &name.as_str().into(),
                &arguments.as_str().into(),
            );
            let arguments = call.repeatable();
            let object = || arguments.parse::<Value>().unwrap_or_default();
            made.push(match self {
                Self::OpenAiChat => json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } }),
                Self::OpenAiResponses => json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments }),
                Self::Anthropic => json!({ "type": "tool_use", "id": id, "name": name, "input": object() }),
                Self::Gemini => json!({ "functionCall": { "name": name, "args": object() } }),
            });
            let outcome = if *failed { Err(Error::failed(result)) } else { Ok(Reply::new(result)) };
            results.push(self.write(&call, &outcome, route));
        }
        let messages = match self {
            _ if made.is_empty() => made,
            Self::OpenAiResponses => made,
            Self::OpenAiChat => {
                vec![json!({ "role": "assistant", "content": "", "tool_calls": made })]
            }
            Self::Anthropic => vec![json!({ "role": "assistant", "content": made })],
            Self::Gemini => vec![json!({ "role": "model", "parts": made })],
        };
        messages.into_iter().map(sorted).chain(self.bundle(results)).collect()
    }
}
