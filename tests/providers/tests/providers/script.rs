//! A model that answers from a script in any of the four formats, and refuses what a provider would.

use crate::replies::check_types;
use selfknow::Provider::{self, Anthropic, OpenAiChat, OpenAiResponses};
use selfknow::{Error, Outcome, Turn};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Whole,
    Length,
    Filter,
    Failure,
}

/// The text, the calls and the end of one reply. Every first call has the ID `c0`.
pub type Line<'a> = (&'a str, &'a [(&'a str, &'a str)], End);

pub fn says(text: &str) -> Line<'_> {
    (text, &[], End::Whole)
}

pub fn calls<'a>(calls: &'a [(&str, &str)]) -> Line<'a> {
    ("", calls, End::Whole)
}

pub fn response(provider: Provider, (text, calls, end): Line) -> Value {
    let by_end = |reasons: [&'static str; 4]| reasons[end as usize];
    let whole = |with_calls, without| if calls.is_empty() { without } else { with_calls };
    let items = calls.iter().enumerate().map(|(at, (name, arguments))| {
        let (id, input) = (format!("c{at}"), arguments.parse().unwrap_or(json!({})));
        match provider {
            OpenAiChat => json!({ "id": id, "type": "function", "function": { "name": name, "arguments": arguments } }),
            OpenAiResponses => json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments }),
            Anthropic => json!({ "type": "tool_use", "id": id, "name": name, "input": input }),
            _ => json!({ "functionCall": { "id": id, "name": name, "args": input } }),
        }
    });
    let after = |said: Value| {
        (!text.is_empty()).then_some(said).into_iter().chain(items.clone()).collect::<Value>()
    };
    match provider {
        OpenAiChat => json!({ "choices": [{
            "message": { "role": "assistant", "content": text, "tool_calls": items.clone().collect::<Value>() },
            "finish_reason": by_end([whole("tool_calls", "stop"), "length", "content_filter", "error"]),
        }] }),
        OpenAiResponses => json!({
            "output": after(json!({ "type": "message", "id": "m", "role": "assistant", "status": "completed",
                "content": [{ "type": "output_text", "text": text, "annotations": [] }] })),
            "status": by_end(["completed", "incomplete", "incomplete", "failed"]),
            "incomplete_details": { "reason": by_end(["", "max_output_tokens", "content_filter", ""]) },
        }),
        Anthropic => json!({
            "type": "message", "content": after(json!({ "type": "text", "text": text })),
            "stop_reason": by_end([whole("tool_use", "end_turn"), "max_tokens", "refusal", "schema_enforcement_failed"]),
        }),
        _ => json!({ "candidates": [{
            "content": { "role": "model", "parts": after(json!({ "text": text })) },
            "finishReason": by_end(["STOP", "MAX_TOKENS", "SAFETY", "MALFORMED_FUNCTION_CALL"]),
        }] }),
    }
}

/// The messages of a request, without the system prompt.
pub fn messages(request: &Value) -> Vec<Value> {
    let all = ["messages", "input", "contents"].iter().find_map(|key| request[key].as_array());
    all.unwrap().iter().filter(|message| message["role"] != "system").cloned().collect()
}

pub fn system(request: &Value) -> &str {
    let places = [
        "/instructions",
        "/system/0/text",
        "/systemInstruction/parts/0/text",
        "/messages/0/content",
    ];
    places.iter().find_map(|place| request.pointer(place)?.as_str()).unwrap()
}

/// The person speaks first, no ID stands twice, and each call has its result before anyone goes on.
pub fn check_messages(provider: Provider, messages: &[Value]) {
    assert_eq!(messages[0]["role"], "user");
    let (mut seen, mut open) = (Vec::new(), Vec::new());
    for message in messages {
        check_types(provider, message);
        let inner =
            ["tool_calls", "content", "parts"].iter().filter_map(|key| message[key].as_array());
        let before = open.clone();
        for item in inner.flatten().chain([message]) {
            let item = item.get("functionCall").unwrap_or(item);
            let arguments = item["function"]["arguments"].as_str().or(item["arguments"].as_str());
            assert!(arguments.is_none_or(|text| text.parse::<Value>().unwrap().is_object()));
            let answered = ["/tool_call_id", "/tool_use_id", "/functionResponse/id"]
                .iter()
                .find_map(|it| item.pointer(it));
            if let Some(id) = answered.or(item.get("output").and(item.get("call_id"))) {
                assert_eq!(*id, open.remove(0));
            } else if item.get("name").is_some() || item.get("function").is_some() {
                let id = item.get("call_id").unwrap_or(&item["id"]);
                assert!(!seen.contains(id), "{id} stands twice");
                seen.push(id.clone());
                open.push(id.clone());
            }
        }
        assert!(open.is_empty() || open != before, "calls with no result: {open:?}");
    }
    assert!(open.is_empty(), "calls with no result: {open:?}");
}

/// Runs the turn, which must use up the script, and gives its requests too.
pub async fn play(
    provider: Provider,
    turn: &mut Turn,
    script: &[Line<'_>],
) -> (Result<Outcome, Error>, Vec<Value>) {
    let mut requests = Vec::new();
    let model = async |request: Value| {
        check_messages(provider, &messages(&request));
        requests.push(request);
        script
            .get(requests.len() - 1)
            .map(|line| response(provider, *line))
            .ok_or("The line is down.")
    };
    let ran = turn.run(model).await;
    assert!(requests.len() >= script.len());
    (ran, requests)
}
