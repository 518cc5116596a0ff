//! Where each provider wants its options, and when it wants a request again.

use crate::replies::PROVIDERS;
use crate::script::{response, says};
use crate::wire::{Answer, End, ok, serve, status};
use crate::{toolbox, view_of};
use selfknow::Provider::{Anthropic, Gemini, OpenAiChat};
use selfknow::{Endpoint, Part, Turn};
use serde_json::{Value, json};
use std::time::Duration;

async fn first_request(mut turn: Turn) -> Value {
    turn.request().await.unwrap().unwrap()
}

#[tokio::test]
async fn the_temperature_and_the_limit_land_where_each_provider_wants_them() {
    let view = view_of(toolbox::ENTRIES);
    let places = [
        ("", "max_completion_tokens"),
        ("", "max_output_tokens"),
        ("", "max_tokens"),
        ("/generationConfig", "maxOutputTokens"),
    ];
    for (provider, (place, limit)) in PROVIDERS.into_iter().zip(places) {
        for turn in [
            view.turn(provider).with_temperature(0.2),
            view.turn(provider).with_field("temperature", 0.2),
        ] {
            let turn = turn
                .with_max_output_tokens(77)
                .with_field("generationConfig", json!({ "topK": 3 }));
            let request = first_request(turn).await;
            let options = request.pointer(place).unwrap();
            assert_eq!((&options["temperature"], &options[limit]), (&json!(0.2), &json!(77)));
            assert_eq!(
                (
                    request.to_string().matches("temperature").count(),
                    &request["generationConfig"]["topK"]
                ),
                (1, &json!(3))
            );
        }
    }
}

#[tokio::test]
async fn anthropic_gets_room_beside_its_thinking_and_caches_the_conversation() {
    let view = view_of(toolbox::ENTRIES);
    let request = first_request(view.turn(Anthropic)).await;
    assert_eq!(
        (&request["max_tokens"], &request["cache_control"]),
        (&json!(16_384), &json!({ "type": "ephemeral" }))
    );
    let thinking = view
        .turn(Anthropic)
        .with_field("thinking", json!({ "type": "enabled", "budget_tokens": 20_000 }));
    assert_eq!(first_request(thinking).await["max_tokens"], 36_384);
}

#[tokio::test]
async fn each_server_gets_the_name_of_the_limit_that_it_takes() {
    let refusals = [
        (
            "'max_tokens' is not supported. Use 'max_completion_tokens' instead.",
            "max_completion_tokens",
        ),
        ("Extra inputs are not permitted: max_completion_tokens", "max_tokens"),
    ];
    for (refusal, taken) in refusals {
        let (url, seen) =
            serve([status("400 Bad Request", json!({ "message": refusal })), ok("{}"), ok("{}")]);
        let endpoint = Endpoint::new(OpenAiChat, url, "m");
        for _ in 0..2 {
            endpoint.send(json!({ "max_completion_tokens": 9 })).await.unwrap();
        }
        let both = json!({ "max_tokens": 9, "max_completion_tokens": 9, "model": "m" });
        let one = json!({ taken: 9, "model": "m" });
        assert_eq!(Vec::from_iter(seen.try_iter().map(|it| it.body)), [both, one.clone(), one]);
    }
}

#[tokio::test]
async fn a_request_is_sent_again_as_the_server_says() {
    let delay =
        |delay| json!({ "error": { "details": [{ "reason": "QUOTA" }, { "retryDelay": delay }] } });
    let cases = [
        (status("", ""), true),
        (Answer { end: End::Dropped, ..ok("{") }, true),
        (status("408 Request Timeout\r\nretry-after-ms: 1\r\nretry-after: 3600", ""), true),
        (status("409 Conflict\r\nretry-after: 0", ""), true),
        (status("429 Too Many Requests", delay("0.01s")), true),
        (status("400 Bad Request\r\nx-should-retry: true\r\nretry-after: 0", ""), true),
        (status("429 Too Many Requests", delay("3600s")), false),
        (status("429 Too Many Requests\r\nretry-after-ms: 3600000", ""), false),
        (status("500 Internal Server Error\r\nx-should-retry: false", ""), false),
    ];
    for (answer, is_retried) in cases {
        let (head, (url, _seen)) = (answer.head, serve([answer, ok("{}")]));
        let endpoint = Endpoint::new(OpenAiChat, url, "m").with_timeout(Duration::from_secs(60));
        assert_eq!(endpoint.send(json!({})).await.is_ok(), is_retried, "{head}");
    }
}

#[tokio::test]
async fn an_address_as_a_vendor_publishes_it_gets_its_version() {
    for (provider, given, path) in [
        (Anthropic, "/anthropic/", "/anthropic/v1/messages"),
        (Anthropic, "/v1/account/anthropic", "/v1/account/anthropic/v1/messages"),
        (Anthropic, "/anthropic/v1", "/anthropic/v1/messages"),
        (Anthropic, "/own/messages", "/own/messages"),
        (Gemini, "/gemini", "/gemini/v1beta/models/m:generateContent"),
        (Gemini, "/v1/publishers/google", "/v1/publishers/google/models/m:generateContent"),
        (OpenAiChat, "/v1beta/openai/", "/v1beta/openai/chat/completions"),
    ] {
        let (url, seen) = serve([ok("{}")]);
        Endpoint::new(provider, url + given, "m").send(json!({})).await.unwrap();
        assert_eq!(seen.recv().unwrap().path, path);
    }
}

#[tokio::test]
async fn gemini_continues_from_the_same_request_with_its_token() {
    let mut turn = view_of(toolbox::ENTRIES).turn(Gemini).with_parts([Part::text("Tell a tale.")]);
    let mut request = turn.request().await.unwrap().unwrap();
    for (words, token, draft) in
        [("Once upon ", "t1", None), ("a time. The ", "t2", Some("Once upon a time."))]
    {
        assert_eq!(turn.follow(words), draft);
        let mut partial = response(Gemini, says(words));
        partial["candidates"][0]["finishReason"] = "CONTINUATION".into();
        partial["candidates"][0]["continuationToken"] = token.into();
        turn.take(&partial).await.unwrap();
        request["continuationToken"] = token.into();
        assert_eq!(turn.request().await.unwrap().unwrap(), request);
    }
    turn.take(&response(Gemini, says("end."))).await.unwrap();
    let outcome = turn.outcome();
    assert_eq!(
        (&*outcome.reply().text(), outcome.messages().len()),
        ("Once upon a time. The end.", 2)
    );
}
