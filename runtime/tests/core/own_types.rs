//! `#[parse]`, the labels of choices, and `blocking`.

use crate::{assert_says, builder, outcome, view};
use selfknow::{Bot, Choice, Entry, Param, ParamKind, View, command, discord};
use serde_json::json;
use std::net::Ipv4Addr;
use std::str::FromStr;

#[derive(Debug)]
struct Span(u32);

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        assert!(text != "boom");
        text.split(' ')
            .map(|part| part.strip_suffix('m')?.parse::<u32>().ok())
            .sum::<Option<u32>>()
            .map(Self)
            .ok_or("write minutes, as in 5m")
    }
}

/// Route to a machine.
#[command(tool)]
fn trace(
    /// Its address.
    #[parse]
    to: Ipv4Addr,
    /// Where to start.
    #[parse]
    #[default("127.0.0.1")]
    from: Ipv4Addr,
    /// How long to try.
    #[parse]
    within: Option<Span>,
) -> String {
    format!("{from}>{to} {:?}", within.map(|span| span.0))
}

/// Silence the room.
#[command]
fn hush(
    /// For how long.
    #[parse]
    span: Option<Span>,
    /// Why.
    reason: Option<String>,
) -> String {
    format!("{span:?} {reason:?}")
}

#[derive(Choice, Debug)]
enum Language {
    /// As written in Japan.
    #[choice(name = "ja_JP", label = "日本語")]
    Japanese,
    #[choice(label = "British English")]
    English,
}

/// Choose how I speak.
#[command(tool)]
fn speak(
    /// In which language.
    language: Language,
    /// How fast.
    #[choices(1 = "Slowly", 2)]
    speed: Option<u8>,
) -> String {
    format!("{language:?} {speed:?}")
}

/// Say where this runs.
#[command(tool, blocking)]
fn thread() -> String {
    std::thread::current().name().unwrap_or_default().to_owned()
}

fn bot() -> View {
    view(builder(selfknow::module!()))
}

#[test]
fn a_type_of_the_authors_is_read_from_text() {
    for (typed, expected) in [
        ("/trace 10.0.0.1", "127.0.0.1>10.0.0.1 None"),
        ("/trace 10.0.0.1 10.0.0.2 5m 2m", "10.0.0.2>10.0.0.1 Some(7)"),
        ("/trace within:3m to:10.0.0.1", "127.0.0.1>10.0.0.1 Some(3)"),
        ("/trace 10.0.0.1 within:3m", "127.0.0.1>10.0.0.1 Some(3)"),
        ("/hush 5m too loud", "Some(Span(5)) Some(\"too loud\")"),
        ("/hush too loud", "None Some(\"too loud\")"),
    ] {
        assert_eq!(outcome(bot().run(typed)), expected, "{typed}");
    }
    assert_says(outcome(bot().run("/trace 10.0.0.1 3m")), &["`from` cannot be", "`within:…`"]);
    assert_eq!(
        outcome(bot().call("trace", r#"{"to": "10.0.0.1", "within": ""}"#)),
        "127.0.0.1>10.0.0.1 None"
    );
    assert_says(
        outcome(bot().run("/trace 10.0 within:soon")),
        &["Invalid: ", "`to` cannot be \"10.0\": invalid IPv4", "as in 5m", "Usage:"],
    );
    assert_says(outcome(bot().run("/hush 5x too loud")), &["Invalid: ", "`span` cannot be \"5x\""]);
    assert_says(outcome(bot().run("/trace 10.0.0.1 within:boom")), &["Invalid: ", "`within`"]);
    assert_eq!(bot().find_tool("trace").unwrap().schema()["properties"]["to"]["type"], "string");
}

#[test]
fn people_see_a_label_and_may_type_it_or_the_value() {
    for (typed, expected) in [
        ("/speak 日本語 slowly", "Japanese Some(1)"),
        ("/speak JA_JP 2", "Japanese Some(2)"),
        ("/speak language:British English speed: Slowly", "English Some(1)"),
        ("/speak british english 1", "English Some(1)"),
    ] {
        assert_eq!(outcome(bot().run(typed)), expected, "{typed}");
    }
    assert_says(
        bot().guide("日本語"),
        &["`ja_JP` (日本語: As written in Japan)", "`1` (Slowly) or `2`"],
    );
    let view = bot();
    let language = &view.find_tool("speak").unwrap().schema()["properties"]["language"];
    assert_eq!(language["enum"], json!(["ja_JP", "english"]));
    assert_says(&language["description"], &["english: British English"]);
    let menu = discord::commands(&builder(selfknow::module!()).build().unwrap()).unwrap();
    assert_says(
        menu,
        &[r#"{"name":"British English","value":"english"}"#, r#"{"name":"Slowly","value":1}"#],
    );

    let twice = Param::new("size", ParamKind::Text, "How large.")
        .with_labelled_choice("s", "M")
        .with_choices(["m"]);
    let problems = Bot::builder()
        .entry(Entry::command("order", "Ask for one.").with_param(twice))
        .build()
        .unwrap_err();
    assert_says(problems, &["\"M\" already stands for another choice"]);
}

#[test]
fn a_blocking_handler_runs_off_the_executor() {
    let closure =
        Entry::tool("closure", "Say where this runs.").with_blocking_handler(|_| thread());
    let view = view(builder(selfknow::module!()).entry(closure));
    for place in [
        outcome(view.run("/thread")),
        outcome(view.call("thread", "")),
        outcome(view.call("closure", "")),
    ] {
        assert_eq!(place, "selfknow");
    }
}
