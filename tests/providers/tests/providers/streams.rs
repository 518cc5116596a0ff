//! Streamed responses. Each sample has reasoning, words, two calls and the same counts of tokens.

use crate::script::{response, says};
use crate::wire::{Answer, End, ok, serve, status};
use selfknow::Provider::{self, Anthropic, Gemini, OpenAiChat, OpenAiResponses};
use selfknow::{Bot, Caller, Endpoint, Error, Outcome, Part, Turn};
use serde_json::{Value, json};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/providers/streams");
const SAMPLES: [(Provider, &str); 4] = [
    (OpenAiChat, "chat"),
    (OpenAiResponses, "responses"),
    (Anthropic, "anthropic"),
    (Gemini, "gemini"),
];

/// Write something down.
#[selfknow::tool]
fn note(
    /// What to write.
    text: String,
) -> String {
    text
}

fn sample(name: &str, extension: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}.{extension}")).unwrap()
}

fn turn(provider: Provider) -> Turn {
    let view =
        Bot::builder().include(selfknow::module!()).build().unwrap().view(&Caller::in_dm("ada"));
    view.turn(provider).with_parts([Part::text("Note tea and milk.")])
}

/// The outcome, and the drafts.
async fn run(endpoint: &Endpoint, max_steps: usize) -> (Outcome, Vec<String>) {
    let drafts = Arc::new(Mutex::new(Vec::new()));
    let shown = drafts.clone();
    let turn = turn(endpoint.provider()).with_max_steps(max_steps);
    let mut turn = turn.on_draft(move |draft| shown.lock().unwrap().push(draft.to_owned()));
    let endpoint = endpoint.clone();
    let outcome =
        tokio::spawn(async move { turn.run(&endpoint).await.unwrap_or_else(|_| turn.outcome()) });
    (outcome.await.unwrap(), drafts.lock().unwrap().clone())
}

fn in_pieces(bytes: &[u8], mut length: impl FnMut() -> usize, end: End) -> Answer {
    let (mut pieces, mut rest) = (Vec::new(), bytes);
    while let Some(piece) = rest.split_off(..length().min(rest.len())).filter(|it| !it.is_empty()) {
        pieces.push(piece.to_vec());
    }
    Answer { head: "200 OK\r\ncontent-type: text/event-stream", pieces, end }
}

fn assembled(provider: Provider, events: &[Value]) -> Result<Value, Error> {
    let mut stream = provider.stream(&mut Value::Null);
    for event in events {
        stream.push(&event.as_str().map_or(event.to_string(), str::to_owned))?;
    }
    stream.finish()
}

#[tokio::test]
async fn a_stream_cut_at_any_byte_gives_the_turn_that_the_whole_response_gives() {
    let mut rng = fastrand::Rng::with_seed(33);
    for (provider, name) in SAMPLES {
        let (clean, done) = (sample(name, "sse"), || ok(response(provider, says("Noted."))));
        let forms = [
            clean.clone(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{}", clean.replace("data: ", "data:").replace("\n\n", "\n\n\n")),
            clean.trim_end().to_owned(),
        ];
        let mut answers = vec![ok(sample(name, "json")), done()];
        for form in forms {
            for longest in [1, 7, 60, 900, 100_000] {
                answers.extend([
                    in_pieces(form.as_bytes(), || rng.usize(1..=longest), End::Clean),
                    done(),
                ]);
            }
        }
        let (count, (url, seen)) = (answers.len() / 2 - 1, serve(answers));
        let endpoint = Endpoint::new(provider, url, "m");
        let (whole, _) = run(&endpoint, 2).await;
        assert_eq!(
            whole.calls().iter().map(|(_, it)| it.as_ref().unwrap().text()).collect::<Vec<_>>(),
            ["té, \"hot\"", "milk"]
        );
        assert_eq!(whole.usage().to_string(), "120 input (100 cached), 45 output (15 reasoning)");
        let first = seen.recv().unwrap();
        let asks =
            first.body["stream"] == true || first.path.ends_with(":streamGenerateContent?alt=sse");
        assert!(
            asks && (first.body["stream_options"]["include_usage"] == true)
                == (provider == OpenAiChat)
        );
        for _ in 0..count {
            let (streamed, drafts) = run(&endpoint, 2).await;
            assert_eq!(format!("{streamed:?}"), format!("{whole:?}"));
            assert_eq!(drafts, ["Grüß dich, 世界."]);
        }
    }
}

#[tokio::test]
async fn a_stream_that_breaks_or_stalls_runs_none_of_its_calls() {
    for (provider, name) in SAMPLES {
        let stream = sample(name, "sse");
        let reasons = [
            "\"finish_reason\":\"",
            "event: response.completed",
            "\"stop_reason\":\"",
            "finishReason",
        ];
        let last = reasons.iter().find_map(|it| stream.find(it)).unwrap();
        let before_last = stream[..last].rfind("\n\n").unwrap() + 2;
        let ends =
            stream[..last].match_indices("\n\n").map(|(at, _)| at + 2).chain((0..last).step_by(97));
        let mut cases = Vec::from_iter(ends.map(|at| (at, End::Clean)));
        cases.extend([(before_last, End::Dropped), (before_last, End::Stalled)]);
        let (url, _seen) =
            serve(cases.iter().map(|(at, end)| in_pieces(&stream.as_bytes()[..*at], || 500, *end)));
        let endpoint = Endpoint::new(provider, url, "m");
        for (at, end) in cases {
            let limit = Duration::from_secs(if end == End::Stalled { 1 } else { 60 });
            let (outcome, _) = run(&endpoint.clone().with_timeout(limit), 1).await;
            let error = outcome.error().unwrap_or_else(|| panic!("{name} at {at}")).to_string();
            assert!(outcome.calls().is_empty() && outcome.deeds().is_empty());
            assert!(end != End::Dropped || error.contains("broke off"), "{error}");
        }
    }
}

#[tokio::test]
async fn a_failure_in_mid_stream_has_its_message_and_no_secret() {
    let failures = [
        r#"data: {"error": {"message": "Overloaded, sk-secret."}}"#,
        r#"data: {"type": "error", "code": "server_error", "message": "Overloaded, sk-secret."}"#,
        "event: error\ndata: {\"type\": \"error\", \"error\": {\"message\": \"Overloaded, sk-secret.\"}}",
        "{\n  \"error\": {\n    \"message\": \"Overloaded, sk-secret.\"\n  }\n}",
    ];
    for ((provider, name), failure) in SAMPLES.into_iter().zip(failures) {
        let start: String = sample(name, "sse").split_inclusive("\n\n").take(8).collect();
        let (url, _seen) =
            serve([in_pieces(format!("{start}{failure}\n\n").as_bytes(), || 9, End::Clean)]);
        let (outcome, _) = run(&Endpoint::new(provider, url, "m").with_key("sk-secret"), 1).await;
        assert!(
            outcome.error().unwrap().to_string().ends_with(": Overloaded, [hidden]."),
            "{outcome:?}"
        );
    }
}

#[tokio::test]
async fn a_stream_that_fails_before_its_first_word_is_asked_for_again() {
    let start: String = sample("anthropic", "sse").split_inclusive("\n\n").take(4).collect();
    let busy = format!(
        "{start}data: {}\n\n",
        json!({ "type": "error", "error": { "type": "overloaded_error" } })
    );
    let dropped = in_pieces(start.as_bytes(), || 99, End::Dropped);
    let (url, _seen) = serve([dropped, ok(busy), ok(response(Anthropic, says("Hello.")))]);
    assert_eq!(run(&Endpoint::new(Anthropic, url, "m"), 1).await.0.reply().text(), "Hello.");
}

#[tokio::test]
async fn a_server_that_refuses_to_stream_is_asked_for_whole_responses_from_then_on() {
    let refusal = |text: &str| status("400 Bad Request", json!({ "error": { "message": text } }));
    let done = |provider| ok(response(provider, says("Hello.")));
    let (url, seen) = serve([
        refusal("The upstream is at fault."),
        refusal("Unknown field: stream_options"),
        refusal("You must be verified to stream this model."),
        done(OpenAiChat),
        done(OpenAiChat),
    ]);
    let endpoint = Endpoint::new(OpenAiChat, url, "m");
    assert!(run(&endpoint, 1).await.0.error().is_some());
    for _ in 0..2 {
        assert_eq!(run(&endpoint, 1).await.0.reply().text(), "Hello.");
    }
    let counts = Vec::from_iter(seen.try_iter().map(|it| it.raw.matches("\"stream").count()));
    assert_eq!(counts, [2, 2, 1, 0, 0]);

    let (url, seen) = serve([status("404 Not Found", "{}"), done(Gemini)]);
    assert_eq!(run(&Endpoint::new(Gemini, url, "m"), 1).await.0.reply().text(), "Hello.");
    assert_eq!(seen.try_iter().last().unwrap().path, "/v1beta/models/m:generateContent");
}

#[test]
fn the_calls_of_compatible_servers_are_told_apart() {
    let piece = |index: Option<u8>, id: Option<&str>, name: Option<&str>, arguments: Value| {
        let call = json!({ "index": index, "id": id, "function": { "name": name, "arguments": arguments } });
        json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "" }] })
    };
    let (a, b, one) = (Some("a"), Some("b"), Some(0));
    let cases = [
        vec![
            piece(None, None, a, "{}".into()),
            piece(None, None, b, "{".into()),
            piece(None, None, None, "}".into()),
        ],
        vec![
            piece(one, a, a, "{}".into()),
            piece(one, b, b, "{".into()),
            piece(one, Some(""), Some(""), "}".into()),
        ],
        vec![piece(one, None, a, json!({})), piece(one, None, b, json!({}))],
        vec![
            piece(one, a, a, "{".into()),
            piece(Some(7), b, b, "{}".into()),
            piece(one, a, a, "}".into()),
        ],
        vec![
            piece(one, a, a, "{".into()),
            piece(one, Some("c"), None, "}".into()),
            piece(Some(1), b, b, "{}".into()),
        ],
    ];
    for mut events in cases {
        assert!(assembled(OpenAiChat, &[&events[..], &["[DONE]".into()]].concat()).is_err());
        events.push(json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }] }));
        let whole = assembled(OpenAiChat, &events).unwrap();
        let calls = whole["choices"][0]["message"]["tool_calls"].as_array().unwrap().iter();
        let read = calls.map(|it| {
            format!("{}{}", it["function"]["name"], it["function"]["arguments"]).replace('"', "")
        });
        assert_eq!(Vec::from_iter(read), ["a{}", "b{}"], "{events:?}");
    }
}

#[test]
fn what_must_go_back_is_kept_whole() {
    let delta = |delta: Value| json!({ "choices": [{ "delta": delta }] });
    let detail = |text: &str, signature: Option<&str>| {
        delta(
            json!({ "reasoning_details": [{ "type": "reasoning.text", "index": 0, "text": text, "signature": signature }] }),
        )
    };
    let call = json!({ "function": { "name": "a" }, "extra_content": { "google": { "thought_signature": "s" } } });
    let end =
        json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "stop" }] });
    let whole = assembled(OpenAiChat, &[detail("Hm", None), detail("m.", Some("s")), end]).unwrap();
    let message = &whole["choices"][0]["message"];
    assert_eq!(
        message["reasoning_details"],
        detail("Hmm.", Some("s"))["choices"][0]["delta"]["reasoning_details"]
    );
    assert_eq!(message["tool_calls"], json!([call]));

    let item = |index: u8| json!({ "type": "response.output_item.done", "output_index": index, "item": index });
    let whole = assembled(
        OpenAiResponses,
        &[item(1), item(0), json!({ "type": "response.completed", "response": {} })],
    );
    assert_eq!(whole.unwrap(), json!({ "output": [0, 1], "status": "completed" }));
}

#[test]
fn half_a_call_is_never_taken_for_a_whole_one() {
    let start = |id| json!({ "type": "message_start", "message": { "id": id } });
    let call = json!({ "type": "content_block_start", "content_block": { "type": "tool_use", "input": {} } });
    let end = json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } });
    for (second, repeats, calls) in [("a", 0, 1), ("b", 0, 0), ("a", 1, 1)] {
        let events = [
            vec![start("a"), call.clone(), start(second)],
            vec![call.clone(); repeats],
            vec![end.clone()],
        ];
        let whole = assembled(Anthropic, &events.concat()).unwrap();
        assert_eq!(whole["content"].as_array().unwrap().len(), calls);
    }
    let part = json!({ "functionCall": { "name": "note", "willContinue": true } });
    let event =
        json!({ "candidates": [{ "content": { "parts": [part] }, "finishReason": "STOP" }] });
    assert!(assembled(Gemini, &[event]).unwrap_err().to_string().contains("in pieces"));
}

#[test]
fn tokens_are_read_where_compatible_servers_put_them() {
    let usage = json!({ "prompt_tokens": 9.0, "completion_tokens": 2, "total_tokens": 16 });
    let event = json!({ "choices": [{ "finish_reason": "stop" }], "x_groq": { "usage": usage } });
    let usage = OpenAiChat.usage(&assembled(OpenAiChat, &[event]).unwrap());
    assert_eq!((usage.input(), usage.output()), (9, 7));
}

#[test]
fn no_stream_is_gathered_without_end_and_no_event_panics() {
    for (words, count) in [("x".repeat(1 << 20), 9), (",".repeat(1000), 201)] {
        let events = vec![json!({ "choices": [{ "delta": { "content": words } }] }); count];
        assert!(assembled(OpenAiChat, &events).unwrap_err().to_string().contains("over 8 MiB"));
    }
    fn spoil(value: &mut Value, rng: &mut fastrand::Rng) {
        match value {
            _ if rng.u8(..25) == 0 => {
                *value = rng
                    .choice([json!(null), json!([]), json!("x"), json!(u64::MAX), json!({})])
                    .unwrap()
            }
            Value::Array(items) => items.iter_mut().for_each(|it| spoil(it, rng)),
            Value::Object(fields) => fields.values_mut().for_each(|it| spoil(it, rng)),
            _ => {}
        }
    }
    let mut rng = fastrand::Rng::with_seed(34);
    for (provider, name) in SAMPLES {
        let stream = sample(name, "sse");
        let events: Vec<Value> =
            stream.lines().filter_map(|it| it.strip_prefix("data: ")?.parse().ok()).collect();
        let ends_whole = |_: &u32| {
            let mut events = events.clone();
            events.iter_mut().for_each(|it| spoil(it, &mut rng));
            assembled(provider, &events).inspect(|whole| _ = provider.usage(whole)).is_ok()
        };
        assert!((1..200).contains(&(0..200).filter(ends_whole).count()));
    }
}

#[tokio::test]
#[ignore = "needs Python, and installs the SDKs of OpenAI, Anthropic and Google"]
async fn the_providers_sdks_read_the_sample_streams_as_we_do() {
    let python = crate::python_with("streams", &["-r", &format!("{FOLDER}/requirements.txt")]);
    for (provider, name) in SAMPLES {
        let stream = || in_pieces(sample(name, "sse").as_bytes(), || 50, End::Clean);
        let (url, _seen) = serve([stream(), stream(), ok(response(provider, says("")))]);
        let read = Command::new(&python)
            .args([&format!("{FOLDER}/read.py"), name, &url])
            .output()
            .unwrap();
        assert!(read.status.success(), "{}", String::from_utf8_lossy(&read.stderr));

        let (outcome, _) = run(&Endpoint::new(provider, url, "m"), 2).await;
        let calls = outcome
            .calls()
            .iter()
            .map(|(it, _)| (it.name(), it.arguments().parse::<Value>().unwrap()));
        let usage = outcome.usage();
        let counts = [usage.input(), usage.cached(), usage.output(), usage.reasoning()];
        let ours = json!([outcome.reply().text(), Vec::from_iter(calls), counts]);
        assert_eq!(serde_json::from_slice::<Value>(&read.stdout).unwrap(), ours, "{name}");
    }
}
