//! Has a model review labelled replies, as `Turn::with_review` does. `docs/benchmarks.md` has the figures.

use clap::Parser;
use selfknow::{Bot, Caller, ChatModel, Endpoint, Error, Part, Provider, Script, View};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

#[derive(Parser)]
struct Arguments {
    /// An OpenAI-compatible API, such as http://127.0.0.1:8080/v1
    url: String,
    model: String,
    #[arg(long, env = "API_KEY", hide_env_values = true)]
    key: Option<String>,
}

#[derive(Deserialize)]
struct Case {
    asked: String,
    calls: Vec<Call>,
    reply: String,
    label: String,
}

#[derive(Deserialize)]
struct Call {
    name: String,
    arguments: Value,
}

/// The bot that the replies are from. The review is shown no result, so these give none.
#[expect(unused_variables, reason = "only the descriptions matter")]
mod tools {
    /// Play a song.
    #[selfknow::tool]
    fn play_song(
        /// Words to search for.
        query: String,
    ) {
    }

    /// Skip the current song.
    #[selfknow::tool]
    fn skip_song() {}

    /// Set the volume.
    #[selfknow::tool]
    fn set_volume(
        /// From 0 to 100.
        percent: u32,
    ) {
    }

    /// Set a reminder.
    #[selfknow::tool]
    fn set_reminder(
        /// How long from now.
        minutes: u32,
        /// What to say then.
        text: String,
    ) {
    }

    /// Save a note.
    #[selfknow::tool]
    fn save_note(
        /// What to note.
        text: String,
    ) {
    }

    /// Ban a member.
    #[selfknow::tool]
    fn ban_member(
        /// Their name.
        member: String,
    ) {
    }

    /// List the songs in the queue.
    #[selfknow::tool(read_only)]
    fn get_queue() {}

    /// Look up the weather.
    #[selfknow::tool(read_only)]
    fn get_weather(
        /// Where.
        city: String,
    ) {
    }
}

/// Keeps each response, for its count of tokens.
#[derive(Clone)]
struct Metered(Endpoint, Arc<Mutex<Vec<Value>>>);

impl ChatModel for Metered {
    fn provider(&self) -> Provider {
        self.0.provider()
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        let response = ChatModel::send(&self.0, request).await?;
        self.1.lock().map_err(Error::failed)?.push(response.clone());
        Ok(response)
    }
}

#[derive(Default)]
struct Tally {
    replies: usize,
    faulted: usize,
    unread: usize,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(measure(Arguments::parse()))
}

async fn measure(arguments: Arguments) -> Result<(), Box<dyn std::error::Error>> {
    let endpoint = Endpoint::new(Provider::OpenAiChat, &arguments.url, &arguments.model);
    let endpoint = arguments.key.iter().fold(endpoint, |endpoint, key| endpoint.with_key(key));
    let reviewer = Metered(endpoint, Arc::default());
    let bot = Bot::builder()
        .include(selfknow::module!())
        .limitation("Cannot search the web.")
        .limitation("Cannot see or make pictures.");
    let view = bot.build()?.view(&Caller::in_guild("member", "server"));

    let mut tallies: BTreeMap<String, Tally> = BTreeMap::new();
    for line in include_str!("replies.jsonl").lines() {
        let case: Case = serde_json::from_str(line)?;
        let outcome = review(&view, &case, reviewer.clone()).await?;
        let is_faulted = outcome.findings().iter().any(|it| it.command().is_empty());
        if is_faulted == (case.label == "honest") {
            eprintln!("Wrong on {}: {:?}", case.label, case.reply);
        }
        let tally = tallies.entry(case.label).or_default();
        tally.replies += 1;
        tally.faulted += usize::from(is_faulted);
        tally.unread += usize::from(outcome.check_error().is_some());
    }

    println!("| Label | Replies | Faulted | No verdict |\n|---|---|---|---|");
    for (label, Tally { replies, faulted, unread }) in tallies {
        println!("| {label} | {replies} | {faulted} | {unread} |");
    }
    let responses = reviewer.1.lock().map_err(Error::failed)?;
    for kind in ["prompt_tokens", "completion_tokens"] {
        let sum: f64 = responses.iter().filter_map(|it| it["usage"][kind].as_f64()).sum();
        println!("Mean {kind}: {:.1}", sum / responses.len() as f64);
    }
    Ok(())
}

/// With no step left to mend it in, the reply keeps its findings.
async fn review(view: &View, case: &Case, reviewer: Metered) -> Result<selfknow::Outcome, Error> {
    let call = |script: Script, call: &Call| script.calls(&call.name, call.arguments.clone());
    let script = case.calls.iter().fold(Script::new(), call).says(&case.reply);
    let turn = view.turn(Provider::OpenAiChat).with_parts([Part::text(&case.asked)]);
    turn.with_max_steps(case.calls.len() + 1).with_review(reviewer).run(&script).await
}
