//! The spans that dispatch emits.
#![cfg(feature = "tracing")]

use crate::{assert_omits, assert_says, outcome, view};
use tracing_subscriber::fmt::format::FmtSpan;

#[test]
fn a_span_names_the_entry_and_the_error_but_not_the_arguments() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt()
        .with_ansi(false)
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(log.reopen().unwrap());
    // Global, since a scoped one can miss a span that another test's thread meets first.
    subscriber.init();
    let entry = selfknow::Entry::tool("traced", "Be watched.").with_handler(async |_| "private");
    let error = || selfknow::Error::failed("Not now.").with_source("the disk is full");
    let failing = selfknow::Entry::tool("failing", "Go wrong.")
        .with_blocking_handler(move |_| Err::<(), _>(error()));
    let view = view(selfknow::Bot::builder().entries([entry, failing]));
    outcome(view.call("failing", ""));
    outcome(view.call("traced", ""));
    outcome(view.call("traced", r#"{"private": 1}"#));
    let counted = async |_: serde_json::Value| {
        let usage = serde_json::json!({ "prompt_tokens": 7, "completion_tokens": 3 });
        Ok::<_, selfknow::Error>(serde_json::json!({ "content": "Hi.", "usage": usage }))
    };
    pollster::block_on(view.turn(selfknow::Provider::OpenAiChat).run(counted)).unwrap();

    let log = std::fs::read_to_string(log).unwrap();
    let lines: Vec<_> = log.lines().filter(|line| line.contains("\"traced\"")).collect();
    assert_says(lines[0], &["dispatch{action=\"call\" entry=\"traced\"}"]);
    assert_says(lines[1], &["error=Invalid"]);
    assert_says(&log, &["a handler failed source=the disk is full"]);
    assert_says(&log, &["turn{input_tokens=7 cached_tokens=0 output_tokens=3 reasoning_tokens=0}"]);
    assert_omits(lines.concat(), &["private"]);
}
