//! A rig agent on rig's own scripted model.

use crate::rules::CHAT;
use crate::{toolbox, view_of};
use rig_agent::{Agent, AgentBuilder, completion::PromptError};
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use selfknow::rig044::{TURN_ENDED, Toolkit};
use serde_json::json;

fn agent(turns: Vec<MockTurn>) -> (Agent, Toolkit, MockCompletionModel) {
    let model = MockCompletionModel::from_turns(turns);
    let toolkit = Toolkit::new(view_of(toolbox::ENTRIES)).unwrap();
    let builder = AgentBuilder::new(model.clone()).preamble("Be brief.").default_max_turns(10);
    (toolkit.equip(builder).build(), toolkit, model)
}

#[tokio::test]
async fn the_agent_gets_the_about_block_the_tools_and_each_outcome() {
    let calls = [
        ("add", json!({ "a": 2, "b": "7" }), "\"9\""),
        ("add", json!({ "a": 2, "b": 10 }), "from 0 to 9"),
        ("functions.add", json!({ "a": 2, "b": 6 }), "\"8\""),
        ("jam", json!({}), "Out of paper."),
        ("chart", json!({}), "UE5H"),
        ("wipe", json!({}), "Done."),
        ("ban", json!({}), "servers only"),
        ("chat", json!({}), "did you mean `chart`?"),
    ];
    let turns = calls.iter().enumerate();
    let turns =
        turns.map(|(at, call)| MockTurn::tool_call(format!("c{at}"), call.0, call.1.clone()));
    let (agent, _, model) = agent(turns.chain([MockTurn::text("All done.")]).collect());
    assert_eq!(agent.prompt("Go.").await.unwrap().output(), "All done.");

    let (requests, view) = (model.requests(), view_of(toolbox::ENTRIES));
    let preamble = json!(format!("Be brief.\n\n{}", view.clone().unattended().about())).to_string();
    assert!(json!(requests[0].chat_history[0]).to_string().contains(&preamble));
    let definitions =
        CHAT.tools(&view.tools()).unwrap().into_iter().map(|mut tool| tool["function"].take());
    assert_eq!(json!(requests[0].tools), json!(Vec::from_iter(definitions)));
    for (request, (_, _, expected)) in requests[1..].iter().zip(calls) {
        let result = json!(request.chat_history.last()).to_string();
        assert!(result.contains(expected), "{result}");
    }
}

#[tokio::test]
async fn a_tool_hands_over_a_file_and_ends_that_run_alone() {
    let turns = vec![MockTurn::tool_call("c", "report", json!({})), MockTurn::text("Hello.")];
    let (agent, toolkit, model) = agent(turns);
    let Err(PromptError::Cancelled { reason, chat_history }) = agent.prompt("Report.").await else {
        panic!("the run went on");
    };
    assert_eq!((reason.as_str(), model.request_count()), (TURN_ENDED, 1));
    assert!(json!(chat_history.last()).to_string().contains("Sent."));
    assert_eq!(toolkit.take_files()[0].bytes(), b"secret");
    assert!(toolkit.take_files().is_empty());
    assert_eq!(agent.prompt("Hi.").await.unwrap().output(), "Hello.");
}
