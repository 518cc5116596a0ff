//! Changes that did not happen.

use crate::club::{answer, answer_to, response, tea, view};
use pollster::block_on;
use selfknow::{Chat, Script};
use serde_json::json;

#[test]
fn the_readme_opens_with_what_the_bot_sends() {
    let script = Script::new()
        .calls("remind", tea())
        .calls("ban", json!({ "member": "Bob" }))
        .says("Done! I've set your reminder and banned Bob.");
    let (chat, view) = (Chat::new(script), view());
    let asked = "Remind me about my tea in 5 minutes, and ban Bob.";
    let question = block_on(chat.answer(&view, asked)).unwrap();
    let decline = &question.buttons()[1];
    let reply = block_on(chat.answer(&view, decline.command().unwrap())).unwrap();

    let indented = |text: &str| text.replace('\n', "\n        ");
    let exchange = format!(
        "Member: {asked}\nBot:    {}\n        {}\nMember: (clicks {})\nBot:    {}\n        {}\n",
        indented(&question.text()),
        question.receipt().unwrap(),
        decline.label(),
        indented(&reply.text()),
        reply.receipt().unwrap(),
    );
    assert!(reply.text().ends_with("[Not done: /ban, because you declined.]"));
    assert!(include_str!("../../../README.md").contains(&exchange), "{exchange}");
}

#[test]
fn each_way_of_not_happening_has_its_note() {
    let cases = [
        ("kick", json!({}), "Not done: kick (needs the Kick Members permission)."),
        (
            "remind",
            json!({ "minutes": 5, "text": "nothing" }),
            "Not done: /remind, because it failed.",
        ),
        ("remind", json!({ "minutes": "soon" }), "Not done: /remind, because it failed."),
        ("@everyone", json!({}), "Not done: an action, because it was refused."),
        ("backdoor", json!({ "stuck": true }), "Not done: an action, because it failed."),
    ];
    for (tool, arguments, note) in cases {
        let script = Script::new().calls(tool, arguments).says("All done.");
        assert_eq!(answer(&script), format!("All done.\n[{note}]"));
    }
    assert_eq!(
        answer_to([response("On it.", &[("log_it", json!({}))], "length")]),
        "On it.\n[My answer was cut off.]\n[Not done: log it, because it was never run.]"
    );
}

#[test]
fn a_turn_that_changed_nothing_gets_nothing_added() {
    assert_eq!(answer(&Script::new().calls("weather", "{}").says("No idea.")), "No idea.");
}

#[test]
fn a_slip_that_is_mended_gets_no_note() {
    let slips = [
        ("remind", json!({ "minutes": "five", "text": "tea" })),
        ("remind", json!({ "text": "tea" })),
        ("remind_me", tea()),
    ];
    for (tool, arguments) in slips {
        let script = Script::new().calls(tool, arguments).calls("remind", tea()).says("Set.");
        assert_eq!(answer(&script), "Set.\n✓ /remind 5 tea");
    }
}

#[test]
fn another_call_to_the_same_tool_mends_nothing() {
    for first in
        [json!({ "minutes": 9, "text": "nothing" }), json!({ "minutes": "x", "text": "nothing" })]
    {
        let script = Script::new().calls("remind", first).calls("remind", tea()).says("Both set.");
        let reply = answer(&script);
        assert!(reply.ends_with(" nothing, because it failed.]\n✓ /remind 5 tea"), "{reply}");
    }
}

#[test]
fn silence_after_a_refusal_and_a_change_tells_both() {
    let calls = [("kick", json!({})), ("log_it", json!({}))];
    assert_eq!(
        answer_to([response("", &calls, "tool_calls"), response("", &[], "stop")]),
        "[Not done: kick (needs the Kick Members permission).]\n✓ log it"
    );
}

#[test]
fn a_call_that_timed_out_may_have_run() {
    assert_eq!(
        answer(&Script::new().calls("charge", "{}").fails("The provider is down.")),
        "[Something went wrong before I could answer.]\n[Cut short, and may have taken effect: charge.]"
    );
}
