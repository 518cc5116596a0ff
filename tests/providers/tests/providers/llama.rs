//! A turn against llama.cpp and a real model, in each format that the server speaks.

use crate::script::{calls, play, says};
use selfknow::Provider::{Anthropic, OpenAiChat, OpenAiResponses};
use selfknow::{Bot, Caller, Endpoint, Message, Stop};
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

async fn start() -> (Server, String) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let shared = std::env::var("SELFKNOW_SHARED").unwrap_or("../../../shared".to_owned());
    let template = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/providers/tools.jinja");
    let mut command = Command::new("bash");
    // The model's own template leaves the tools out.
    command.args([&format!("{shared}/local-model/serve.sh"), "--chat-template-file", template]);
    command.env("MODEL", std::env::var("MODEL").unwrap_or("SmolLM2-135M-Instruct".to_owned()));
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
    let (_server, url) = start().await;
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
