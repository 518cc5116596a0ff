//! The HTTP client, against a server on loopback.

use crate::replies::PROVIDERS;
use crate::script::{response, says};
use crate::{toolbox, view_of};
use selfknow::Provider::{self, OpenAiChat};
use selfknow::{Endpoint, EndpointError};
use serde_json::{Value, json};
use std::error::Error as _;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

const KEY: &str = "sk-very-secret";

struct Seen {
    path: String,
    headers: Vec<String>,
    body: Value,
}

/// Each line is a status, a header and a body. After the last, requests get no answer.
fn serve(script: Vec<(u16, &'static str, String)>) -> (String, Receiver<Seen>) {
    let (server, (log, seen)) = (tiny_http::Server::http("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        let (mut script, mut unanswered) = (script.into_iter(), Vec::new());
        for mut request in server.incoming_requests() {
            let headers =
                request.headers().iter().map(|it| it.to_string().to_lowercase()).collect();
            let body = serde_json::from_reader(request.as_reader()).unwrap();
            log.send(Seen { path: request.url().to_owned(), headers, body }).ok();
            let Some((status, header, body)) = script.next() else {
                unanswered.push(request);
                continue;
            };
            let mut answer = tiny_http::Response::from_string(body).with_status_code(status);
            header.parse::<tiny_http::Header>().into_iter().for_each(|it| answer.add_header(it));
            request.respond(answer).unwrap();
        }
    });
    (url, seen)
}

async fn failure(script: Vec<(u16, &'static str, String)>) -> (EndpointError, usize) {
    let (url, seen) = serve(script);
    let endpoint = Endpoint::new(OpenAiChat, format!("{url}/v1?token=t0ken"), "m").with_key(KEY);
    let error = endpoint.with_header("x-team", "Bearer te4m").send(json!({})).await.unwrap_err();
    (error, seen.try_iter().count())
}

#[tokio::test]
async fn each_provider_gets_its_path_its_headers_and_the_models_name() {
    let expected = [
        ("/v1/chat/completions", "authorization: bearer sk-very-secret"),
        ("/v1/responses", "authorization: bearer sk-very-secret"),
        ("/v1/messages", "x-api-key: sk-very-secret"),
        ("/v1beta/models/m-1:generateContent", "x-goog-api-key: sk-very-secret"),
    ];
    for (provider, (path, header)) in PROVIDERS.into_iter().zip(expected) {
        for given in ["", "/", &path[..=path[1..].find('/').unwrap() + 1], path] {
            let (url, seen) =
                serve(vec![(200, "", response(provider, says("Hello.")).to_string())]);
            let endpoint = Endpoint::new(provider, format!(" {url}{given}\n"), "m-1")
                .with_key(format!("{KEY}\r\n"));
            let task = tokio::spawn(async move {
                view_of(toolbox::ENTRIES).turn(provider).run(&endpoint).await
            });
            assert_eq!(task.await.unwrap().unwrap().reply().text(), "Hello.");
            let seen = seen.recv().unwrap();
            assert_eq!(
                (seen.path.as_str(), seen.body["model"] == "m-1"),
                (path, provider != Provider::Gemini)
            );
            assert!(seen.headers.iter().filter(|it| it.contains("secret")).eq([header]));
            assert_eq!(
                seen.headers.iter().any(|it| it.starts_with("anthropic-version")),
                provider == Provider::Anthropic
            );
        }
    }
}

#[tokio::test]
async fn a_busy_server_is_asked_again_unless_it_wants_too_long() {
    let busy =
        |status, wait| (status, wait, json!({ "error": { "message": "Busy." } }).to_string());
    let (url, seen) = serve(vec![
        busy(429, "Retry-After: 0"),
        busy(503, "Retry-After: Sun, 06 Nov 1994 08:49:37 GMT"),
        busy(500, ""),
        (200, "", "{}".into()),
    ]);
    assert_eq!(Endpoint::new(OpenAiChat, url, "m").send(json!({})).await, Ok(json!({})));
    assert_eq!(seen.try_iter().count(), 4);

    for (wait, requests) in [
        ("Retry-After: 0", 4),
        ("Retry-After: 3600", 1),
        ("Retry-After: Fri, 31 Dec 9999 23:59:59 GMT", 1),
    ] {
        let (error, count) = failure(vec![busy(429, wait); 5]).await;
        assert_eq!(
            (error.to_string().as_str(), count),
            ("The endpoint answered 429 Too Many Requests: Busy.", requests)
        );
    }
}

#[tokio::test]
async fn an_error_has_the_status_and_the_message_and_no_secret() {
    let cases = [
        (404, "", r#"{"error": "model not found"}"#.to_owned(), "404 Not Found: model not found"),
        (
            401,
            "",
            format!(r#"{{"error": {{"message": "Bad key {KEY}, te4m"}}}}"#),
            "401 Unauthorized: Bad key [hidden], [hidden]",
        ),
        (200, "", format!(r#"{{"error": "{KEY}\nis used up"}}"#), "200 OK: [hidden] is used up"),
        (
            400,
            "",
            r#"[{"error": {"message": "Bad schema"}}]"#.to_owned(),
            "400 Bad Request: Bad schema",
        ),
        (
            404,
            "",
            "<p>No /v1?token=t0ken</p>".to_owned(),
            "404 Not Found: <p>No /v1?token=[hidden]</p>",
        ),
        (200, "", "<html>".to_owned(), "200 OK, but not in JSON; check its address"),
        (
            307,
            "Location: /elsewhere",
            String::new(),
            "307 Temporary Redirect; redirects are not followed",
        ),
        (403, "", format!("{}{KEY}", "x".repeat(460)), "403 Forbidden: xxx"),
    ];
    for (status, header, body, expected) in cases {
        let (error, requests) = failure(vec![(status, header, body)]).await;
        assert_eq!((error.status(), requests), (Some(status), 1));
        assert!(
            error.to_string().starts_with(&format!("The endpoint answered {expected}")),
            "{error}"
        );
        assert!(!format!("{error:?}").contains("sk-"));
    }
}

#[tokio::test]
async fn silence_and_malformed_settings_are_errors_that_repeat_no_secret() {
    let (url, _seen) = serve(Vec::new());
    let endpoint = Endpoint::new(OpenAiChat, format!("{url}/{KEY}"), "m")
        .with_key(KEY)
        .with_timeout(Duration::from_millis(50));
    let error = view_of(toolbox::ENTRIES).turn(OpenAiChat).run(&endpoint).await.unwrap_err();
    assert_eq!(error.to_string(), "The endpoint gave no reply in 50ms.");
    assert!(error.source().unwrap().is::<EndpointError>());

    let malformed = [
        (Endpoint::new(OpenAiChat, KEY, "m"), "must be a URL"),
        (Endpoint::new(OpenAiChat, &url, " "), "name is empty"),
        (endpoint.clone().with_key("sk-very secret"), "copy it again"),
        (endpoint.with_header(KEY, "a\nb"), "`with_header`"),
    ];
    for (endpoint, mend) in malformed {
        let error = endpoint.send(json!({})).await.unwrap_err();
        assert!(
            error.to_string().contains(mend) && !format!("{error:?} {endpoint:?}").contains("sk-"),
            "{error}"
        );
        assert_eq!(endpoint.check(), Err(error));
    }
}

#[tokio::test]
async fn a_response_that_no_model_wrote_is_refused_before_it_is_parsed() {
    let in_text = json!({ "arguments": json!(vec![0; 200_001]).to_string() });
    for body in [json!(vec![0; 200_001]), in_text, json!("x".repeat(8 << 20))] {
        let (error, _) = failure(vec![(200, "", body.to_string())]).await;
        assert!(error.to_string().contains("over 8 MiB or 200000 values"), "{error}");
    }
}
