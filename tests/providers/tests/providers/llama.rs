//! A turn against llama.cpp and a real model, in each format that the server speaks.

use crate::script::{calls, play, says};
use selfknow::Provider::{Anthropic, OpenAiChat, OpenAiResponses};
use selfknow::exam::{Cases, Exam};
use selfknow::{Bot, Caller, Chat, Endpoint, Entry, Message, Stop};
use serde_json::{Value, json};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Get the temperature outside.
#[selfknow::tool(read_only)]
fn get_temperature() -> &'static str {
    "It is 17 degrees outside."
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// `template` is below this crate. A model's own leaves the tools out.
async fn start(model: &str, template: &str) -> (Server, String) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let shared = std::env::var("SELFKNOW_SHARED").unwrap_or("../../../shared".to_owned());
    let template = format!("{}/{template}", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("bash");
    command.args([&format!("{shared}/local-model/serve.sh"), "--chat-template-file", &template]);
    command.env("MODEL", std::env::var("MODEL").unwrap_or(model.to_owned()));
    let mut server =
        Server(command.env("PORT", port.to_string()).stderr(Stdio::null()).spawn().unwrap());
    let url = format!("http://127.0.0.1:{port}/v1");
    let probe = Endpoint::new(OpenAiChat, &url, "any");
    let hello = json!({ "messages": [{ "role": "user", "content": "Hi" }], "max_tokens": 1 });
    while probe.send(hello.clone()).await.is_err() {
        assert_eq!(server.0.try_wait().unwrap(), None, "serve.sh ended; run it by hand to see why");
        tokio::time::sleep(Duration::from_millis(500)).await;
    }
    (server, url)
}

#[tokio::test]
#[ignore = "needs SELFKNOW_SHARED and micromamba, and downloads llama.cpp and a model"]
async fn llama_cpp_calls_a_tool_and_takes_its_result() {
    let (_server, url) = start("SmolLM2-135M-Instruct", "tests/providers/tools.jinja").await;
    let bot = Bot::builder()
        .include(selfknow::module!())
        .switch_off(selfknow::Switch::tool("get_bot_guide"));
    let view = bot.build().unwrap().view(&Caller::in_dm("ada"));
    for provider in [OpenAiChat, OpenAiResponses, Anthropic] {
        let endpoint = Endpoint::new(provider, &url, "any").with_timeout(Duration::from_secs(600));
        let turn = |earlier: &[Vec<Value>]| {
            let turn = view.turn(provider).with_earlier(earlier.to_vec()).with_temperature(0.0);
            turn.with_history([Message::new("Ada", "How warm is it outside?")])
        };
        // A model this small calls a tool only once it has seen that done a few times.
        let (example, mut earlier) =
            ([calls(&[("get_temperature", "{}")]), says("It is mild.")], Vec::new());
        for _ in 0..4 {
            earlier.push(
                play(provider, &mut turn(&earlier), &example).await.0.unwrap().messages().to_vec(),
            );
        }

        let outcome = turn(&earlier).with_max_output_tokens(200).run(&endpoint).await.unwrap();
        let [(call, Ok(_))] = outcome.calls() else { panic!("{provider}: {outcome:?}") };
        assert_eq!((call.name(), outcome.stop()), ("get_temperature", Stop::Done));

        let drafts = Arc::new(Mutex::new(Vec::new()));
        let shown = drafts.clone();
        let streamed = turn(&earlier).with_max_output_tokens(200);
        let mut streamed =
            streamed.on_draft(move |draft| shown.lock().unwrap().push(draft.to_owned()));
        let streamed = streamed.run(&endpoint).await.unwrap();
        assert_eq!((streamed.calls().len(), streamed.stop()), (1, Stop::Done), "{provider}");
        assert!(streamed.reply().text().starts_with(drafts.lock().unwrap().last().unwrap()));
        assert!(streamed.usage().cached() > 0 && streamed.usage().output() > 0, "{streamed:?}");

        earlier.push(outcome.messages().to_vec());
        let cut = turn(&earlier).with_max_output_tokens(12).run(&endpoint).await.unwrap();
        // llama.cpp says of every reply in the Responses format that it was completed.
        assert!(cut.stop() == Stop::CutOff || provider == OpenAiResponses, "{provider}: {cut:?}");
        assert!(cut.calls().iter().all(|(_, outcome)| outcome.is_err()));
    }
}

#[tokio::test]
#[ignore = "needs SELFKNOW_SHARED and micromamba, and downloads llama.cpp and a model"]
async fn the_exam_names_the_two_descriptions_that_were_made_vague() {
    let (_server, url) =
        start("SmolLM2-1.7B-Instruct", "../../examples/demo-bot/exam/smollm2.jinja").await;
    let endpoint = Endpoint::new(OpenAiChat, &url, "any").with_timeout(Duration::from_secs(600));
    // The names do not say what the tools do, so all depends on the descriptions.
    let tools = [
        (
            "main_switch",
            "Turn the lights on.",
            ["lights on please", "switch the lights on", "it's dark, turn on the light"],
        ),
        (
            "atlas",
            "Lock the front door.",
            ["lock the door", "please lock up the house", "make sure the front door gets locked"],
        ),
        (
            "rover",
            "Start the vacuum cleaner.",
            ["vacuum the floor", "start vacuuming", "run the vacuum cleaner now"],
        ),
        (
            "brew",
            "Make a cup of coffee.",
            ["make me a coffee", "one cup of coffee please", "I'd love some coffee"],
        ),
    ];
    let lines = tools.iter().flat_map(|(tool, _, messages)| {
        messages.map(|it| format!("{}\n", json!({ "message": it, "tool": tool })))
    });
    let cases = Cases::parse("home.jsonl", &String::from_iter(lines)).unwrap();
    for vague in [&[][..], &["atlas", "rover"]] {
        let entries = tools.map(|(name, own, _)| {
            Entry::tool(name, if vague.contains(&name) { "Do the usual thing." } else { own })
        });
        let chat = Chat::new(endpoint.clone()).with_temperature(0.0).with_max_output_tokens(40);
        let view = Bot::builder()
            .entries(entries)
            .chat(chat)
            .build()
            .unwrap()
            .view(&Caller::in_guild("you", "home"));
        let report = Exam::new(endpoint.clone()).with_jobs(1).run(&view, &cases).await.unwrap();
        println!("{report}");
        let weak = report.to_json()["descriptions"].take();
        let mut named =
            Vec::from_iter(weak.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()));
        named.sort_unstable();
        assert_eq!((&named[..], report.unanswered()), (vague, 0));
    }
}
