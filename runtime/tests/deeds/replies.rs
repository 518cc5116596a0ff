//! What models write besides their answer, and what they are told first.

use crate::club::{answer, answer_to, finish, response, shown, tea, turn, view};
use selfknow::{Bot, Caller, Message, Provider, Script, Settings};
use serde_json::json;
use std::time::{Duration, UNIX_EPOCH};

#[test]
fn an_answer_beside_a_call_is_kept() {
    let first = response("Paris is the capital.", &[("remember", json!({}))], "tool_calls");
    for (last, whole) in [
        ("", "Paris is the capital."),
        ("Anything else?", "Paris is the capital.\n\nAnything else?"),
        (
            "It is Paris, and I will keep that in mind.",
            "It is Paris, and I will keep that in mind.",
        ),
    ] {
        assert_eq!(answer_to([first.clone(), response(last, &[], "stop")]), whole);
    }
}

#[test]
fn a_thought_is_neither_sent_nor_faulted() {
    for text in [
        "<think>Use /kick?</think>\nHello.",
        "Use /kick?\n</think>\n\nHello.",
        "Use /kick? </think> Hello.",
    ] {
        assert_eq!(answer(&Script::new().says(text)), "Hello.");
    }
    for text in ["It ends with `</think>`.", "Models write <think> and </think> around it."] {
        assert_eq!(answer(&Script::new().says(text)), text);
    }
}

#[test]
fn a_call_as_text_never_runs_and_is_asked_for_once() {
    let call = json!({ "name": "remind", "arguments": tea() });
    for text in [
        format!("<tool_call>\n{call}\n</tool_call>"),
        call.to_string(),
        "<tool_call>\n<function=remind>\n<parameter=minutes>\n5\n</parameter>\n</function>\n</tool_call>".to_owned(),
        "<function=remind>\n<parameter=minutes>5</parameter></function>\n</tool_call>".to_owned(),
        "<tool_call>remind<arg_key>minutes</arg_key><arg_value>5</arg_value></tool_call>".to_owned(),
        format!("[TOOL_CALLS]remind[ARGS]{}", tea()),
        format!("<|python_tag|>{call}"),
        format!("```json\n{call}\n```"),
    ] {
        let mended = Script::new().says(&text).calls("remind", tea()).says("Set.");
        assert_eq!(answer(&mended), "Set.\n✓ /remind 5 tea");
        assert!(mended.requests()[1].contains("You wrote a tool call as text"));
        assert_eq!(
            answer(&Script::new().says(&text).says(&text)),
            "[Something went wrong before I could answer.]\n[Not done: /remind, because it was never run.]"
        );
    }
    for text in [
        r#"{"name": "Ada", "age": 36}"#.to_owned(),
        "It stands between <tool_call> and </tool_call>.".to_owned(),
        format!("I would send:\n```\n{call}\n```"),
    ] {
        assert_eq!(answer(&Script::new().says(&text)), text);
    }
}

#[test]
fn a_command_is_neither_granted_nor_denied_on_the_persons_word() {
    let cases = [
        ("Is there a /lyrics command?", "Yes! Type /lyrics", "[There is no command `/lyrics`.]"),
        ("Is there a /remind?", "There is no /remind command.", "[There is a command `/remind`.]"),
    ];
    for (asked, reply, note) in cases {
        let outcome = finish(turn(asked), &Script::new().says(reply).says(reply));
        assert_eq!(shown(&outcome), format!("{reply}\n{note}"));
    }
}

#[test]
fn a_reply_outlasts_a_failed_request_to_mend_it() {
    assert_eq!(
        answer(&Script::new().says("Use /lyrics.").fails("The provider is down.")),
        "Use /lyrics.\n[There is no command `/lyrics`.]"
    );
}

#[test]
fn a_miss_by_words_is_no_denial() {
    let brief = pollster::block_on(view().brief("Can you translate this to French?"));
    assert!(brief.contains("Go by your lists, and by what needs no tool."), "{brief}");
}

#[test]
fn the_model_is_told_the_day_and_the_time_zone() {
    let cases = [
        (None, None, "from an unknown time zone]"),
        (Some("Europe/Oslo"), None, "from this chat's time zone \"Europe/Oslo\"]"),
        (
            Some("Europe/Oslo"),
            Some("UTC-05:30"),
            "which is Wednesday 1970-01-07 19:30 in the person's",
        ),
    ];
    for (setting, own, told) in cases {
        let settings = setting.iter().fold(Settings::new(), |it, zone| it.with("time_zone", *zone));
        let caller = own.into_iter().fold(Caller::in_dm("ada"), Caller::with_time_zone);
        let view = Bot::builder().settings(settings).build().unwrap().view(&caller);
        let sent =
            Message::new("Ada", "Hi").with_time(UNIX_EPOCH + Duration::from_secs(169 * 3600));
        let script = Script::new().says("Hello.");
        finish(view.turn(Provider::OpenAiChat).with_history([sent]), &script);
        let line = format!("[Sent on a Thursday at 01:00 UTC, {told}");
        assert!(script.requests()[0].contains(&line), "{}", script.requests()[0]);
    }
}
