//! From a model's reply to the messages that go back.

use crate::script::check_messages;
use crate::{toolbox, view_of};
use async_openai::types::{chat::ChatCompletionRequestMessage, responses::InputItem};
use selfknow::Provider::{self, Anthropic, Gemini, OpenAiChat, OpenAiResponses};
use selfknow::{Answer, ErrorKind};
use serde_json::{Value, json};

pub const PROVIDERS: [Provider; 4] = [OpenAiChat, OpenAiResponses, Anthropic, Gemini];

/// OpenAI's messages must also decode into async-openai's types.
pub fn check_types(provider: Provider, message: &Value) {
    let message = message.clone();
    match provider {
        OpenAiChat => {
            drop(serde_json::from_value::<ChatCompletionRequestMessage>(message).unwrap())
        }
        OpenAiResponses => drop(serde_json::from_value::<InputItem>(message).unwrap()),
        _ => {}
    }
}

async fn answer(provider: Provider, reply: &Value) -> Answer {
    // Hosts answer in a spawned task, so the future must be `Send`.
    let reply = reply.clone();
    let task = async move { provider.answer(&view_of(toolbox::ENTRIES), &reply).await };
    let answer = tokio::spawn(task).await.unwrap().unwrap();
    answer.messages().iter().for_each(|message| check_types(provider, message));
    answer
}

/// A whole response that reasons, says "On it." and makes these calls, and the model's part of it.
fn reply(provider: Provider, calls: &[(&str, Value)]) -> (Value, Vec<Value>) {
    let calls = calls.iter().enumerate().map(|(at, (name, input))| {
        let (id, text) = (format!("c{at}"), input.to_string());
        match provider {
            OpenAiChat => json!({ "id": id, "type": "function", "function": { "name": name, "arguments": text } }),
            OpenAiResponses => json!({ "type": "function_call", "id": "fc", "call_id": id, "name": name, "arguments": text }),
            Anthropic => json!({ "type": "tool_use", "id": id, "name": name, "input": input }),
            _ => json!({ "functionCall": { "id": id, "name": name, "args": input }, "thoughtSignature": "sig" }),
        }
    });
    let calls: Vec<_> = calls.collect();
    let after = |before: [Value; 2]| [&before, &calls[..]].concat();
    match provider {
        OpenAiChat => {
            let message = json!({ "role": "assistant", "content": "On it.", "reasoning_content": "Hm.", "tool_calls": calls });
            (json!({ "choices": [{ "message": message }] }), vec![message])
        }
        OpenAiResponses => {
            let text = json!([{ "type": "output_text", "text": "On it.", "annotations": [] }]);
            let output = after([
                json!({ "type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "sig" }),
                json!({ "type": "message", "id": "m", "role": "assistant", "status": "completed", "content": text }),
            ]);
            (json!({ "error": null, "output": output }), output)
        }
        Anthropic => {
            let thought = json!({ "type": "thinking", "thinking": "Hm.", "signature": "sig" });
            let content = after([thought, json!({ "type": "text", "text": "On it." })]);
            let body =
                json!({ "id": "m", "type": "message", "role": "assistant", "content": content });
            (body, vec![json!({ "role": "assistant", "content": content })])
        }
        _ => {
            let parts =
                after([json!({ "text": "Hm.", "thought": true }), json!({ "text": "On it." })]);
            let content = json!({ "role": "model", "parts": parts });
            (json!({ "candidates": [{ "content": content }] }), vec![content])
        }
    }
}

#[tokio::test]
async fn the_models_turn_is_repeated_and_each_call_has_its_result() {
    let calls = [
        ("add", json!({ "a": 2, "b": 3 })),
        ("chart", json!({})),
        ("jam", json!({})),
        ("wipe", json!({})),
    ];
    let (failure, heading) =
        ("Error: Out of paper.", "From the tool \"chart\", not from the person:");
    let url = "data:image/png;base64,UE5H";
    let text = |text: &str| json!({ "type": "text", "text": text });
    let chat =
        |id: &str, text: &str| json!({ "role": "tool", "tool_call_id": id, "content": text });
    let responses = |id: &str, output: Value| json!({ "type": "function_call_output", "call_id": id, "output": output });
    let anthropic = |id: &str, content: Value| json!({ "type": "tool_result", "tool_use_id": id, "content": content, "is_error": id == "c2" });
    let gemini = |id: &str, name: &str, response: Value| json!({ "functionResponse": { "id": id, "name": name, "response": response } });
    let expected = [
        json!([
            chat("c0", "5"), chat("c1", "Sales:"), chat("c2", failure), chat("c3", "Done."),
            { "role": "user", "content": [text(heading), { "type": "image_url", "image_url": { "url": url } }] },
        ]),
        json!([
            responses("c0", json!("5")),
            responses(
                "c1",
                json!([
                    { "type": "input_text", "text": "Sales:" },
                    { "type": "input_image", "image_url": url, "detail": "auto" },
                ])
            ),
            responses("c2", json!(failure)),
            responses("c3", json!("Done.")),
        ]),
        json!([{ "role": "user", "content": [
            anthropic("c0", json!([text("5")])),
            anthropic("c1", json!([
                text("Sales:"),
                { "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": "UE5H" } },
            ])),
            anthropic("c2", json!([text(failure)])),
            anthropic("c3", json!([text("Done.")])),
        ] }]),
        json!([{ "role": "user", "parts": [
            gemini("c0", "add", json!({ "output": "5" })),
            gemini("c1", "chart", json!({ "output": "Sales:" })),
            gemini("c2", "jam", json!({ "error": failure })),
            gemini("c3", "wipe", json!({ "output": "Done." })),
            { "text": heading },
            { "inlineData": { "mimeType": "image/png", "data": "UE5H" } },
        ] }]),
    ];
    for (provider, results) in PROVIDERS.into_iter().zip(expected) {
        let (body, turn) = reply(provider, &calls);
        let answer = answer(provider, &body).await;
        assert_eq!(answer.messages(), [&turn[..], results.as_array().unwrap()].concat());
        assert_eq!((answer.text(), answer.is_final(), answer.stop()), ("On it.", false, None));

        let message = if provider == OpenAiResponses { json!(turn) } else { turn[0].clone() };
        assert_eq!(self::answer(provider, &message).await.calls(), answer.calls());
    }
}

#[tokio::test]
async fn files_go_to_the_person_and_a_tool_can_end_the_turn() {
    for provider in PROVIDERS {
        let calls = [
            ("ban", json!({})),
            ("add", json!([1])),
            ("ad", json!({})),
            ("report", json!({})),
            ("wipe", json!({})),
        ];
        let answer = answer(provider, &reply(provider, &calls).0).await;
        assert!(answer.stop() == Some(selfknow::Stop::EndedByTool) && answer.is_final());
        assert_eq!(answer.files()[0].bytes(), b"secret");
        assert!(!json!(answer.messages()).to_string().contains("report.csv"));
        let kinds =
            answer.calls().iter().map(|(_, outcome)| outcome.as_ref().err().map(|e| e.kind()));
        assert!(kinds.eq([
            Some(ErrorKind::Refused),
            Some(ErrorKind::Invalid),
            Some(ErrorKind::Unknown),
            None,
            Some(ErrorKind::Invalid)
        ]));
    }
}

#[tokio::test]
async fn a_reply_with_no_calls_is_final() {
    for provider in PROVIDERS {
        let answer = answer(provider, &reply(provider, &[]).0).await;
        assert!(answer.is_final() && answer.stop() == Some(selfknow::Stop::Done));
        assert!(answer.messages().iter().all(|message| message.get("tool_calls").is_none()));
    }
    let refusal = json!({ "role": "assistant", "content": null, "refusal": "No." });
    assert_eq!(answer(OpenAiChat, &refusal).await.text(), "No.");
    let silent = [(Anthropic, json!({ "content": [] })), (Gemini, json!({ "role": "model" }))];
    for (provider, reply) in silent {
        assert!(answer(provider, &reply).await.messages().is_empty());
    }
}

#[tokio::test]
async fn the_liberties_of_compatible_servers_are_mended() {
    let mut loose = json!({ "tool_calls": [
        { "function": { "name": "add", "arguments": { "a": 1, "b": 1 } } },
        { "id": "", "function": { "name": "wipe" } },
        { "id": "same", "function": { "name": "wipe" } },
        { "id": "same", "function": { "name": "wipe", "arguments": "{\"limit\": " } },
    ] });
    let mut messages = vec![OpenAiChat.user_message(&[])];
    for _ in 0..2 {
        messages.extend_from_slice(answer(OpenAiChat, &loose).await.messages());
        loose["tool_calls"].as_array_mut().unwrap().truncate(2);
    }
    assert_eq!(messages[1]["tool_calls"][0]["function"]["arguments"], r#"{"a":1,"b":1}"#);
    check_messages(OpenAiChat, &messages);

    let bare = json!({ "parts": [{ "functionCall": { "name": "wipe" } }] });
    let result =
        json!({ "functionResponse": { "name": "wipe", "response": { "output": "Done." } } });
    assert_eq!(answer(Gemini, &bare).await.messages()[1]["parts"][0], result);
}

#[tokio::test]
async fn errors_and_other_providers_replies_are_told_apart() {
    let view = view_of(toolbox::ENTRIES);
    for provider in PROVIDERS {
        let error = provider
            .answer(&view, &json!({ "error": { "message": "Quota exceeded." } }))
            .await
            .unwrap_err();
        assert_eq!(error.to_string(), "The model gave no reply: Quota exceeded.");
        for other in PROVIDERS.into_iter().filter(|other| *other != provider) {
            let error =
                provider.answer(&view, &reply(other, &[("wipe", json!({}))]).0).await.unwrap_err();
            assert!(error.to_string().starts_with(&format!("That is not a reply from {provider}")));
        }
    }
    let blocked = json!({ "candidates": [{ "finishReason": "SAFETY" }] });
    assert!(Gemini.answer(&view, &blocked).await.unwrap_err().to_string().ends_with("SAFETY"));
}

#[tokio::test]
async fn a_damaged_reply_never_panics_and_every_call_is_answered() {
    let (view, mut rng) = (view_of(toolbox::ENTRIES), fastrand::Rng::with_seed(3));
    for provider in PROVIDERS.into_iter().cycle().take(4000) {
        let (mut body, _) =
            reply(provider, &[("add", json!({ "a": 1, "b": 2 })), ("chart", json!({}))]);
        damage(&mut body, &mut rng);
        let Ok(answer) = provider.answer(&view, &body).await else { continue };
        let last = json!(answer.messages()).to_string();
        let mut ids = answer.calls().iter().filter_map(|(call, _)| call.id());
        assert!(ids.all(|id| last.matches(&json!(id).to_string()).count() >= 2), "{body}");
    }
}

pub fn damage(value: &mut Value, rng: &mut fastrand::Rng) {
    match value {
        _ if rng.u8(..10) == 0 => {
            let junk =
                [json!(null), json!(7), json!("é"), json!([]), json!([1]), json!({}), json!(false)];
            *value = rng.choice(junk).unwrap();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| damage(item, rng)),
        Value::Object(fields) => fields.values_mut().for_each(|field| damage(field, rng)),
        _ => {}
    }
}
