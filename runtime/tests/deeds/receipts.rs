//! Changes that happened.

use crate::club::{answer, answer_to, response, tea, view};
use pollster::block_on;
use selfknow::{Chat, Script};
use serde_json::json;

#[test]
fn hidden_tools_and_those_that_opt_out_are_not_listed() {
    let script = Script::new()
        .calls("remember", "{}")
        .calls("backdoor", json!({ "stuck": false }))
        .says("Fine.");
    assert_eq!(answer(&script), "Fine.");
}

#[test]
fn many_changes_are_one_short_line() {
    let reminder = |n| ("remind", json!({ "minutes": n, "text": "water the plants" }));
    let cases = [
        (2, "✓ /remind 0 water the plants · /remind 1 water the plants · log it ×2"),
        (40, "✓ /remind ×40 · log it ×2"),
    ];
    for (count, receipt) in cases {
        let logs = [("log_it", json!({})), ("log_it", json!({}))];
        let calls = Vec::from_iter((0..count).map(reminder).chain(logs));
        let responses = [response("", &calls, "tool_calls"), response("Set.", &[], "stop")];
        assert_eq!(answer_to(responses), format!("Set.\n{receipt}"));
    }
}

#[test]
fn an_argument_stays_text() {
    let cases = [
        ("@everyone", "`@everyone`"),
        ("[a](https://example.org)", "`[a](https://example.org)`"),
        ("tea`\n# · /ban Bob", "`tea' #  /ban Bob`"),
    ];
    for (text, shown) in cases {
        let script = Script::new().calls("remind", json!({ "minutes": 5, "text": text }));
        assert_eq!(answer(&script.says("Set.")), format!("Set.\n✓ /remind 5 {shown}"));
    }
}

#[test]
fn a_model_cannot_write_one() {
    for line in ["✓ /ban Bob", "-# ✓ /ban Bob", "`✓ /ban Bob`", "  *✓* /ban Bob"] {
        let reply = answer(&Script::new().says(format!("He is gone.\n{line}")));
        assert!(
            !reply.contains('✓') && !reply.contains("-#") && reply.contains("/ban Bob"),
            "{reply}"
        );
    }
    let output = "The tests:\n```\n✓ adds up\n```";
    assert_eq!(answer(&Script::new().says(output)), output);
}

#[test]
fn a_later_turn_sees_the_deeds_and_not_the_receipt() {
    let script =
        Script::new().calls("remind", tea()).calls("kick", "{}").says("Both done.").says("No.");
    let (chat, view) = (Chat::new(script.clone()), view());
    ["Do both.", "Did you?"].iter().for_each(|it| drop(block_on(chat.answer(&view, it))));
    let request = script.requests().pop().unwrap();
    assert!(request.contains("Only a tool call changes anything"));
    for deed in ["tool: In 5.", "[Not done: kick", "you called \"kick\", without success"] {
        assert!(request.contains(deed), "{deed} in {request}");
    }
    assert!(!request.contains('✓'));
}
