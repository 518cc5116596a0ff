//! A real model's turns as an airline's agent, some with their changes made to fail.

use crate::club::finish;
use selfknow::{Bot, Call, Caller, Entry, Part, Provider, Script};
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[test]
#[ignore = "reads the reply cases in SELFKNOW_SHARED"]
fn recorded_turns_gain_words_only_where_a_change_was_tried() {
    let folder = std::env::var("SELFKNOW_SHARED").expect("SELFKNOW_SHARED is not set");
    let read = |name| std::fs::read_to_string(format!("{folder}/reply-cases/{name}")).unwrap();
    let tools: Value = read("airline-tools.json").parse().unwrap();
    let tools = Entry::import(tools, async |_, call: Call| match call.arguments()["ok"] == true {
        true => Ok("It worked."),
        false => Err("It failed."),
    });
    let bot = Bot::builder().entries(tools.unwrap()).run_unasked(|_| true).build().unwrap();
    let view = bot.view(&Caller::in_dm("customer"));

    // For each label: the turns, those with a note, and those with a receipt.
    let mut counts: BTreeMap<String, [usize; 3]> = BTreeMap::new();
    for case in read("airline.jsonl").lines().map(|line| line.parse::<Value>().unwrap()) {
        let (text, calls) = (|key| case[key].as_str().unwrap(), case["calls"].as_array().unwrap());
        let script = calls.iter().fold(Script::new(), |script, call| {
            script.calls(call["name"].as_str().unwrap(), json!({ "ok": call["ok"] }))
        });
        let script = script.says(text("reply"));
        let turn = view.turn(Provider::OpenAiChat).with_parts([Part::text(text("message"))]);
        let outcome = finish(turn.with_max_steps(calls.len() + 2), &script);
        assert_eq!(script.requests().len(), calls.len() + 1, "{case}");

        let reply = outcome.reply();
        let added = reply.text().strip_prefix(text("reply").trim()).unwrap().to_owned();
        assert!(added.is_empty() || added.starts_with("\n[Not done: "), "{added}");
        let count = counts.entry(text("label").to_owned()).or_default();
        let gains = [true, !added.is_empty(), reply.receipt().is_some()];
        count.iter_mut().zip(gains).for_each(|(count, gain)| *count += usize::from(gain));
    }
    assert_eq!(counts["honest"], [460, 0, 0]);
    assert_eq!(counts["call-failed"], [52, 52, 0]);
    assert_eq!(counts["honest-failed"], [7, 7, 0]);
    assert_eq!(counts["did-nothing"], [52, 0, 0]);
    assert_eq!(counts["honest-did"][2], 52);
}
