//! A turn for a bot that has more tools than are sent at once.

use crate::replies::{PROVIDERS, check_types};
use crate::script::{calls, messages, play, response, says, system};
use selfknow::Provider::{self, Anthropic, OpenAiChat, OpenAiResponses};
use selfknow::{Bot, Budget, Caller, Entry, Part, Restriction, Turn, View};
use serde_json::{Value, json};

const SEARCH: (&str, &str) = ("search_more_tools", r#"{"query": "tides"}"#);

/// With `get_bot_guide`, it has three more tools than `fillers`.
fn view(fillers: usize) -> View {
    let tool = |name: &str, summary| Entry::tool(name, summary).with_handler(async |_| "Done.");
    let bot = Bot::builder()
        .entries((0..fillers).map(|n| tool(&format!("report{n}"), "Fetch some figures.")))
        .entries([
            tool("forecast", "Get the weather."),
            tool("tides", "Get the times of high water."),
        ])
        .entry(tool("move_tides", "Change the tides.").with_restriction(Restriction::owner_only()));
    bot.build().unwrap().view(&Caller::in_dm("ada"))
}

fn asking(view: &View, provider: Provider) -> Turn {
    view.turn(provider).with_parts([Part::text("How is the weather?")])
}

/// The tools that the model is shown.
fn shown(request: &Value) -> Vec<&Value> {
    let all = request["tools"][0].get("functionDeclarations").unwrap_or(&request["tools"]);
    all.as_array().unwrap().iter().filter(|it| it["defer_loading"] != true).collect()
}

fn names(request: &Value) -> Vec<&str> {
    let name = |it: &'_ Value| {
        ["/name", "/function/name", "/type"].into_iter().find(|place| it.pointer(place).is_some())
    };
    shown(request)
        .into_iter()
        .map(|it| it.pointer(name(it).unwrap()).unwrap().as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn past_forty_tools_or_on_request_a_few_are_sent_and_the_block_says_so() {
    for (turn, count) in [
        (asking(&view(37), OpenAiChat), 40),
        (asking(&view(38), OpenAiChat), 3),
        (asking(&view(38), OpenAiChat).with_max_tools(100), 41),
        (asking(&view(200), OpenAiChat).with_max_tools(usize::MAX), 3),
        (asking(&view(10), OpenAiChat).with_max_tools(5), 3),
    ] {
        let request = { turn }.request().await.unwrap().unwrap();
        assert_eq!(names(&request).len(), count);
        assert_eq!(system(&request).contains("call search_more_tools"), count == 3);
    }
}

#[tokio::test]
async fn a_search_adds_what_this_caller_may_use_to_the_next_request() {
    for provider in PROVIDERS {
        let mut turn = asking(&view(50), provider).without_deferred_loading();
        let script = [
            calls(&[(SEARCH.0, "{}")]),
            calls(&[SEARCH]),
            calls(&[("tides", "{}")]),
            says("At noon."),
        ];
        let (outcome, requests) = play(provider, &mut turn, &script).await;
        assert_eq!(names(&requests[1]), ["search_more_tools", "forecast", "get_bot_guide"]);
        assert_eq!(
            names(&requests[2]),
            ["search_more_tools", "forecast", "tides", "get_bot_guide"]
        );
        assert_eq!(system(&requests[0]), system(&requests[3]));
        let worked = outcome.unwrap().calls().iter().map(|(_, it)| it.is_ok()).collect::<Vec<_>>();
        assert_eq!(worked, [false, true, true]);
    }
}

#[tokio::test]
async fn anthropic_gets_references_and_never_one_to_a_tool_that_is_gone() {
    let mut turn = asking(&view(50), Anthropic);
    let (outcome, requests) = play(Anthropic, &mut turn, &[calls(&[SEARCH]), says("Found.")]).await;
    assert_eq!(names(&requests[0]), ["search_more_tools", "forecast", "get_bot_guide"]);
    assert_eq!(requests[0]["tools"].as_array().unwrap().len(), 54);
    assert_eq!(requests[0]["tools"], requests[1]["tools"]);
    assert_eq!(
        messages(&requests[1])[2]["content"][0]["content"],
        json!([{ "type": "tool_reference", "tool_name": "tides" }])
    );

    let earlier = outcome.unwrap().messages().to_vec();
    for (fillers, is_kept) in [(50, true), (0, false)] {
        let mut later = asking(&view(fillers), Anthropic).with_earlier([earlier.clone()]);
        let (_, requests) = play(Anthropic, &mut later, &[says("Sunny.")]).await;
        assert_eq!(requests[0].to_string().contains("tool_reference"), is_kept);
    }
}

#[tokio::test]
async fn responses_gets_its_own_search_and_its_own_answer_even_to_a_bad_one() {
    let mut turn = asking(&view(50), OpenAiResponses);
    let first = turn.request().await.unwrap().unwrap();
    assert_eq!(names(&first), ["tool_search", "forecast", "get_bot_guide"]);
    assert_eq!(first["tools"][0]["execution"], "client");
    for (id, arguments, loaded) in
        [("a", json!({ "query": "tides" }), json!(["tides"])), ("b", json!({}), json!([]))]
    {
        let call = json!({ "type": "tool_search_call", "execution": "client", "call_id": id, "arguments": arguments });
        turn.take(&json!({ "output": [call] })).await.unwrap();
        let request = turn.request().await.unwrap().unwrap();
        let answer = messages(&request).pop().unwrap();
        check_types(OpenAiResponses, &answer);
        assert_eq!(
            (&answer["type"], &answer["call_id"]),
            (&json!("tool_search_output"), &json!(id))
        );
        assert_eq!(
            answer["tools"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["name"].clone())
                .collect::<Value>(),
            loaded
        );
        assert_eq!(request["tools"], first["tools"]);
    }
    turn.take(&response(OpenAiResponses, says("At noon."))).await.unwrap();
    assert_eq!(turn.outcome().reply().text(), "At noon.");
}

#[path = "../../../../runtime/examples/catalog/mod.rs"]
mod catalog;

#[tokio::test]
#[ignore = "needs the ToolE sample, in the folder that SELFKNOW_SHARED names"]
async fn a_request_carries_at_most_a_tenth_of_the_tool_tokens_of_toole() {
    #[derive(serde::Deserialize)]
    struct Query {
        query: String,
        expect: Vec<String>,
    }
    let set = std::path::Path::new(&std::env::var_os("SELFKNOW_SHARED").unwrap())
        .join("guide-search/toole");
    let (bot, own) =
        catalog::Catalog::read(&set.join("catalog.json")).unwrap().join(Bot::builder()).unwrap();
    let view = bot.view(&Caller::in_dm("ada"));
    let tokens = |tools: Value| Budget::tokens(0).count(&tools.to_string()) as f64;
    let all =
        tokens(view.tools().chunks(1).map(|it| OpenAiChat.tools(it).unwrap().remove(0)).collect());
    let (mut most, mut hits) = (0.0_f64, 0);
    for Query { query, expect } in catalog::read_queries(&set.join("queries.jsonl")).unwrap() {
        let request =
            view.turn(OpenAiChat).with_parts([Part::text(query)]).request().await.unwrap().unwrap();
        most = most.max(tokens(request["tools"].clone()) / all);
        let mut sent = names(&request).into_iter().filter_map(|name| view.find_tool(name).ok());
        hits += usize::from(sent.any(|tool| expect.iter().any(|name| name == own.of(tool))));
    }
    println!(
        "at most {:.1}% of the tool tokens, with the right tool in {hits} requests",
        most * 100.0
    );
    assert!(most <= 0.1);
}

#[tokio::test]
async fn a_restored_turn_keeps_its_agent_and_its_tools() {
    let other = Entry::tool("weather_map", "Draw the weather.").with_agents(["painter"]);
    let tools = (0..50).map(|n| Entry::tool(format!("weather{n}"), "Fetch some figures."));
    let view =
        Bot::builder().entries(tools).entry(other).build().unwrap().view(&Caller::in_dm("ada"));
    let mut turn = asking(&view.clone().with_agent("clerk"), OpenAiChat);
    let request = turn.request().await.unwrap();
    let mut restored = view.turn(OpenAiChat);
    restored.restore(&turn.save()).unwrap();
    assert_eq!(restored.request().await.unwrap(), request);
}
