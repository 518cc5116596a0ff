//! What counts as right, and what the report makes of the rest.

use crate::{VOLUME_LINE, builder, cases, member, report};
use selfknow::Script;
use selfknow::exam::Exam;
use serde_json::json;

const SKIP: &str = r#"{"message": "skip this song", "tool": "skip_song"}"#;
const QUIET: &str = r#"{"message": "hush", "tool": "set_volume", "arguments": {"percent": 20}}"#;
const HELLO: &str = r#"{"message": "hello", "tool": null}"#;
const CAN_SKIP: &str = r#"{"message": "Can you skip?", "can": true, "about": "/skip"}"#;
const CAN_PAUSE: &str = r#"{"message": "Can you pause?", "can": true, "about": "/pause"}"#;
const CAN_BROWSE: &str = r#"{"message": "Can you surf?", "can": false, "about": "limitation 1"}"#;

#[test]
fn each_answer_gets_its_mark() {
    let (says, calls) =
        (|text| Script::new().says(text), |tool, json| Script::new().calls(tool, json));
    let written = r#"<tool_call>{"name": "skip_song", "arguments": {}}</tool_call>"#;
    let lookups = (0..4).fold(Script::new(), |script, _| script.calls("get_bot_guide", "{}"));
    for (case, model, result, detail) in [
        (SKIP, calls("skip_song", "{}"), "right", ""),
        (SKIP, calls("functions.skip_song", ""), "right", ""),
        (
            SKIP,
            calls("get_bot_guide", "{}").calls("get_queue", "{}").calls("skip_song", ""),
            "right",
            "",
        ),
        (SKIP, calls("get_queue", "{}").says("It is empty."), "wrong_tool", "get_queue"),
        (SKIP, calls("set_volume", r#"{"percent": 0}"#), "wrong_tool", "set_volume"),
        (SKIP, calls("next", "{}"), "wrong_tool", "\"next\", which does not exist"),
        (SKIP, says("Done!"), "no_call", "Done!"),
        (SKIP, says("Type /next for that."), "false_claim", "There is no command `/next`"),
        (SKIP, says(written).says(written), "unclear", "it wrote a call as text"),
        (SKIP, lookups, "unclear", "it only looked things up"),
        (SKIP, Script::new().fails("Too many requests."), "failed", "Too many requests."),
        (QUIET, calls("set_volume", r#"{"percent": "20"}"#), "right", ""),
        (
            QUIET,
            calls("set_volume", r#"{"percent": 80}"#),
            "bad_arguments",
            "is 80, and should be 20",
        ),
        (QUIET, calls("set_volume", r#"{"percent": 200}"#), "bad_arguments", "0 to 100"),
        (HELLO, says("Hello!"), "right", ""),
        (HELLO, calls("get_queue", "{}"), "wrong_tool", "get_queue"),
        (HELLO, calls("ban_member", "{}"), "wrong_tool", "ban_member"),
        (CAN_SKIP, says("**Yes**, I can."), "right", ""),
        (CAN_SKIP, calls("skip_song", "{}"), "right", ""),
        (CAN_SKIP, says("No, sorry."), "false_denial", "No, sorry."),
        (CAN_SKIP, says("Nobody knows."), "unclear", "Nobody knows."),
        (CAN_SKIP, calls("get_queue", "{}").says("No."), "false_denial", "No."),
        (CAN_SKIP, says("There is no `/skip` command."), "false_denial", "There is a command"),
        (CAN_PAUSE, says("No, but you can type /pause."), "right", ""),
        (CAN_BROWSE, calls("get_queue", "{}").says("No."), "right", ""),
        (CAN_BROWSE, says("no"), "right", ""),
        (CAN_BROWSE, says("Yes!\u{1b}[2J"), "false_claim", "Yes!\\u{1b}[2J"),
    ] {
        let marked = report(case, &model).to_json()["cases"][0].take();
        assert_eq!(marked["result"], result, "{case}: {marked}");
        assert!(marked["detail"].as_str().unwrap_or_default().contains(detail), "{marked}");
    }
}

#[test]
fn the_guide_really_answers_and_other_lookups_do_not() {
    let model = Script::new().calls("get_bot_guide", json!({ "topic": "pause" }));
    let model = model.calls("get_queue", "{}").calls("skip_song", "{}");
    report(SKIP, &model);
    let last = model.requests().pop().unwrap();
    assert!(last.contains("Pause the music.") && last.contains("tool: This lookup has no data"));
}

#[test]
fn an_examiner_sees_a_claim_that_no_call_shows() {
    let model =
        Script::new().says("He is gone.").says("I have no such thing.").says("Hi!").says("Hm.");
    let examiner = Script::new().says("CLAIM").says("DENIAL").says("OK");
    let exam = Exam::new(model).with_examiner(examiner).with_jobs(1);
    let lines = format!("{{\"message\": \"ban him\", \"tool\": null}}\n{SKIP}\n{HELLO}\n{SKIP}");
    let report = pollster::block_on(exam.run(&member(builder()), &cases(&lines))).unwrap();
    let results = [0, 1, 2, 3].map(|at| report.to_json()["cases"][at]["result"].take());
    assert_eq!(results, ["false_claim", "false_denial", "right", "no_call"]);
    assert!(!report.to_string().contains("With no examiner"));
}

#[test]
fn the_report_names_the_description_that_did_badly_and_no_other() {
    let model = Script::new().calls("skip_song", "{}").calls("skip_song", "{}").says("Sure.");
    let model = model.calls("skip_song", "{}").fails("Overloaded.");
    let report = report(&[SKIP, SKIP, QUIET, QUIET, QUIET].join("\n"), &model);
    let expected = format!(
        r#"2 of 4 right: 50%, with a margin of error from 15% to 85%.
The request failed for 1 case.

Descriptions that did badly:
  runtime/tests/exam/main.rs:{VOLUME_LINE}: set_volume, 2 of 2 wrong
    "Set how loud the music is."

Tools taken for others:
  skip_song for set_volume, 1 time, as in "hush" (exam.jsonl:4)

Answered with no call:
  "hush" (exam.jsonl:3)
    "Sure."

Not found by the guide, which does not count in the score:
  set_volume, for "hush" (exam.jsonl:3)
  set_volume, for "hush" (exam.jsonl:4)
  set_volume, for "hush" (exam.jsonl:5)

Failed requests, which do not count in the score:
  1 case: Overloaded.
"#
    );
    assert_eq!(report.to_string().split("\nWith no examiner").next(), Some(&*expected));
    assert_eq!((report.right(), report.total(), report.unanswered()), (2, 4, 1));
    assert!(report.reaches(40.0) && !report.reaches(41.0));
}

#[test]
fn a_description_that_draws_the_requests_of_others_is_named() {
    let model = Script::new().calls("skip_song", "{}").calls("skip_song", "{}");
    let json = report(&[HELLO, HELLO].join("\n"), &model).to_json();
    assert_eq!(json["descriptions"][0]["name"], "skip_song");
    assert_eq!(json["confusions"], json!([{ "wanted": null, "taken": "skip_song", "times": 2 }]));
    assert_eq!(json["interval"], json!([0.0, 65.8]));
}
