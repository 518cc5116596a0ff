//! The errors that handlers return.

use crate::{assert_omits, assert_says, builder, outcome, view};
use pollster::block_on;
use selfknow::{Attachment, Call, Entry, Error, ErrorKind, Reply, View, tool};
use std::error::Error as _;

/// Open the safe.
#[tool]
fn safe(
    /// What goes wrong.
    how: &str,
) -> Result<(), Error> {
    let make = match how {
        "refused" => Error::refused,
        "invalid" => Error::invalid,
        _ => Error::failed,
    };
    Err(make("It stays shut.").with_source("the key is hunter2"))
}

/// Pass a call on.
#[tool]
async fn forward(
    view: &View,
    /// Which tool.
    tool: &str,
    /// With what.
    arguments: &str,
) -> Result<Reply, Box<dyn std::error::Error>> {
    Ok(view.call(tool, arguments).await?)
}

/// Pass a command on.
#[tool]
async fn relay(
    view: &View,
    /// What to type.
    text: &str,
) -> Result<Reply, Error> {
    view.run(text).await
}

/// Say what went wrong in other words.
#[tool]
async fn reword(view: &View) -> Result<Reply, String> {
    view.call("safe", r#"{"how": "refused"}"#).await.map_err(|error| format!("No: {error}"))
}

/// Fail with borrowed words.
#[tool]
fn borrow(
    /// The words.
    text: &str,
) -> Result<(), &str> {
    Err(text)
}

/// Locked files
#[selfknow::attachment(extensions("key"))]
fn locked() -> Result<(), Error> {
    Err(Error::refused("it is locked.").with_source("hunter2"))
}

fn bot() -> View {
    let closure = Entry::tool("closure", "Say no.")
        .with_handler(async |_: Call| Err::<(), _>(Error::refused("")));
    view(
        builder(selfknow::module!())
            .entries([closure, Entry::command("theirs", "Left to the host.")]),
    )
}

#[test]
fn the_kind_and_the_source_survive_and_only_the_text_is_shown() {
    let view = bot();
    for (how, kind) in [
        ("refused", ErrorKind::Refused),
        ("invalid", ErrorKind::Invalid),
        ("failed", ErrorKind::Failed),
    ] {
        let direct = serde_json::json!({ "how": how }).to_string();
        let forwarded = serde_json::json!({ "tool": "safe", "arguments": direct }).to_string();
        for error in [view.call("safe", &direct), view.call("forward", &forwarded)]
            .map(|it| block_on(it).unwrap_err())
        {
            assert_eq!((error.kind(), error.to_string().as_str()), (kind, "It stays shut."));
            assert_eq!(error.source().unwrap().to_string(), "the key is hunter2");
        }
    }
    assert_eq!(outcome(view.call("closure", "")), "Refused: That is not allowed.");
    assert_says(
        outcome(view.call("forward", r#"{"tool": "nothing", "arguments": ""}"#)),
        &["Unknown: "],
    );

    let note = block_on(view.open(Attachment::new("a.key", "x"))).remove(0);
    assert!(note.to_string().contains("was not opened"));
    assert_omits(note, &["hunter2"]);
}

#[test]
fn any_other_error_has_failed() {
    let view = bot();
    assert_eq!(outcome(view.call("reword", "")), "Failed: No: It stays shut.");
    assert_eq!(
        outcome(view.call("borrow", r#"{"text": "It stays shut."}"#)),
        "Failed: It stays shut."
    );
    for text in ["hello", "/theirs"] {
        assert_says(
            outcome(view.call("relay", &format!(r#"{{"text": "{text}"}}"#))),
            &["Failed: "],
        );
    }
}

#[test]
fn an_error_keeps_its_auto_traits() {
    fn has<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>(_: &T) {}
    let error = Error::failed("No.").with_source(std::fmt::Error);
    has(&error);
    assert_eq!(error, Error::failed("No."));
}

#[test]
fn the_causes_that_an_error_prints_on_request_become_the_source() {
    let report = std::fmt::from_fn(|f| {
        f.write_str(if f.alternate() { "No rules: disk full" } else { "No rules" })
    });
    let error = selfknow::IntoReply::into_reply(Err::<(), _>(report)).unwrap_err();
    assert_eq!(
        [error.to_string(), error.source().unwrap().to_string()],
        ["That did not work.", "No rules: disk full"]
    );
}
