//! An Anthropic that refuses a block of thinking once anything before it has changed.

use crate::script::{Line, calls, response, says};
use selfknow::Provider::Anthropic;
use selfknow::{Bot, Caller, Entry, Error, Outcome, Part, Turn, View};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};

fn signature(request: &Value, messages: &[Value]) -> String {
    let mut hasher = DefaultHasher::new();
    json!([request["system"], request["tools"], messages]).to_string().hash(&mut hasher);
    hasher.finish().to_string()
}

/// With the blocks of thinking in each request, or `None` for one that was refused.
async fn play(turn: &mut Turn, lines: &[Line<'_>]) -> (Outcome, Vec<Option<usize>>) {
    let (mut lines, mut blocks) = (lines.iter(), Vec::new());
    let model = async |request: Value| {
        let messages = request["messages"].as_array().unwrap();
        let thoughts = Vec::from_iter(
            messages.iter().enumerate().filter(|(_, it)| it["content"][0]["type"] == "thinking"),
        );
        let is_valid = thoughts
            .iter()
            .all(|(at, it)| it["content"][0]["signature"] == signature(&request, &messages[..*at]));
        blocks.push(is_valid.then_some(thoughts.len()));
        if !is_valid {
            return Err(Error::invalid("This block is bound to a different conversation."));
        }
        let mut response = response(Anthropic, *lines.next().unwrap());
        let thought = json!({ "type": "thinking", "thinking": "", "signature": signature(&request, messages) });
        response["content"].as_array_mut().unwrap().insert(0, thought);
        Ok(response)
    };
    (turn.run(model).await.unwrap(), blocks)
}

fn view() -> View {
    let tools = ["pay", "erase", "sing", "dance"]
        .map(|name| Entry::tool(name, &format!("Go and {name} now.")).with_handler(async |_| ()));
    let bot = Bot::builder().entries(tools).confirm_tools(|tool| tool.name() == "erase");
    bot.build().unwrap().view(&Caller::in_dm("ada"))
}

fn turn(view: &View) -> Turn {
    view.turn(Anthropic).with_parts([Part::text("Hello.")])
}

#[tokio::test]
async fn a_turn_keeps_its_own_thinking_and_no_earlier_turns() {
    let (view, mut earlier) = (view(), Vec::new());
    for number in 0..14 {
        let mut turn =
            turn(&view).with_persona(format!("Day {number}.")).with_earlier(earlier.clone());
        let (outcome, blocks) =
            play(&mut turn, &[calls(&[("pay", "{}")]), calls(&[("sing", "{}")]), says("Done.")])
                .await;
        assert_eq!(blocks, [Some(0), Some(1), Some(2)]);
        earlier.push(outcome.messages().to_vec());
    }
}

#[tokio::test]
async fn a_search_that_changes_the_tools_drops_the_thinking_before_it() {
    let mut turn = turn(&view()).with_max_tools(2).without_deferred_loading();
    let lines = [
        calls(&[("search_more_tools", r#"{"query": "dance"}"#)]),
        calls(&[("dance", "{}")]),
        says("Done."),
    ];
    assert_eq!(play(&mut turn, &lines).await.1, [Some(0), Some(0), Some(1)]);
}

#[tokio::test]
async fn a_paused_turn_keeps_its_prompt_and_one_that_lacks_it_is_tried_again_without_thinking() {
    for (has_frame, expected) in [(true, &[Some(1)][..]), (false, &[None, Some(0)])] {
        let view = view();
        let mut first = turn(&view).with_persona("Speak English.");
        let (outcome, _) = play(&mut first, &[calls(&[("erase", "{}")])]).await;
        let mut saved: Value = first.save().parse().unwrap();
        saved.as_object_mut().unwrap().retain(|key, _| has_frame || key != "frame");

        let mut second = view.turn(Anthropic).with_persona("Sprich Deutsch.");
        second.restore(&saved.to_string()).unwrap();
        second.approve(outcome.confirmation().unwrap().token()).await.unwrap();
        assert_eq!(play(&mut second, &[says("Gone.")]).await.1, expected);
    }
}

#[tokio::test]
async fn the_second_refusal_is_the_last() {
    let mut requests = Vec::new();
    let model = async |request: Value| {
        requests.push(request.get("thinking").is_some());
        Err::<Value, _>(Error::invalid("This block is bound to a different conversation."))
    };
    let mut turn = turn(&view()).with_field("thinking", json!({ "type": "adaptive" }));
    assert!(turn.run(model).await.is_err());
    assert_eq!(requests, [true, false]);
}
