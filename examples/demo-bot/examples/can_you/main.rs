//! Puts "Can you…?" questions about two bots to a model, with no block, with the About block, and
//! with the block and the briefing. `docs/answers.md` has the method and the figures.

#[path = "../../../../runtime/examples/catalog/mod.rs"]
#[expect(dead_code, reason = "no name is looked up")]
mod catalog;

#[path = "../../src"]
mod demo {
    pub mod bot;
    pub mod dice;
    pub mod meaning;
    pub mod memory;
    pub mod moderation;
    pub mod music;
    pub mod reminders;
    pub mod shared;
    pub mod subtitles;
}

use clap::{Parser, ValueEnum};
use demo::{memory, moderation, music, reminders, shared};
use selfknow::{Bot, Caller, Endpoint, Model, Provider, Settings, View};
use serde_json::{Value, json};
use std::error::Error;
use std::path::{Path, PathBuf};

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const PERSONA: &str = "You are a chat bot.";

#[derive(Parser)]
struct Arguments {
    /// An OpenAI-compatible API, such as http://127.0.0.1:8080/v1
    url: String,
    model: String,
    #[arg(long, env = "API_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Lines of JSON with `bot`, `question` and `can`
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/can_you/held-out.jsonl"))]
    questions: PathBuf,
    /// What the model is given
    #[arg(long, value_delimiter = ',', default_value = "nothing,block,briefing")]
    given: Vec<Given>,
    #[command(flatten)]
    meaning: demo::meaning::Flags,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, ValueEnum)]
enum Given {
    Nothing,
    Block,
    /// The block too
    Briefing,
}

#[derive(serde::Deserialize)]
struct Question {
    bot: Which,
    question: String,
    /// Whether the bot does it for an ordinary member, by a tool or by a command that they type.
    can: bool,
}

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Which {
    Demo,
    Office,
}

fn main() -> Result<(), Box<dyn Error>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(measure(Arguments::parse()))
}

async fn measure(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let questions: Vec<Question> = catalog::read_queries(&arguments.questions)?;
    let endpoint = Endpoint::new(Provider::OpenAiChat, &arguments.url, &arguments.model);
    let endpoint = arguments.key.iter().fold(endpoint, |endpoint, key| endpoint.with_key(key));
    let mut views = Vec::new();
    for bot in bots(&arguments.meaning)? {
        bot.warm_up().await?;
        views.push(bot.view(&Caller::in_guild("member", "server")));
    }
    println!("| Given | Right | False yes | False no |\n|---|---|---|---|");
    for given in arguments.given {
        let mut wrong = [0, 0];
        for Question { bot, question, can } in &questions {
            let request = request(&views[*bot as usize], question, given).await;
            if says_yes(&(&endpoint).respond(request).await?) != Some(*can) {
                eprintln!("{given:?}: wrong on {question:?}");
                wrong[usize::from(*can)] += 1;
            }
        }
        let (all, [yes, no]) = (questions.len(), wrong);
        println!("| {given:?} | {} of {all} | {yes} | {no} |", all - yes - no);
    }
    Ok(())
}

/// In the order of [`Which`].
fn bots(meaning: &demo::meaning::Flags) -> Result<[Bot; 2], Box<dyn Error>> {
    let demo = meaning.join(demo::bot::builder(selfknow::module!()))?.build()?;
    let office = Bot::builder()
        .open_pdfs()
        .settings(Settings::new().with("short_term_limit", 50))
        .limitation("Cannot approve requests or make payments.");
    let catalog = Path::new(HERE).join("../../runtime/tests/guide/sets/office/catalog.json");
    Ok([demo, catalog::Catalog::read(&catalog)?.join(meaning.join(office)?)?.0])
}

/// The block and the briefing stand where a turn puts them.
async fn request(view: &View, question: &str, given: Given) -> Value {
    let about = if given >= Given::Block { view.about() } else { String::new() };
    let brief = if given == Given::Briefing { view.brief(question).await } else { String::new() };
    json!({
        "messages": [
            { "role": "system", "content": format!("{PERSONA}\n\n{about}").trim() },
            { "role": "user", "content": format!("{question} Answer Yes or No.\n\n{brief}").trim() },
        ],
        "max_tokens": 1, "temperature": 0, "logprobs": true, "top_logprobs": 20,
    })
}

/// The likelier of the two words or, from a server that gives no odds, the one that it wrote.
fn says_yes(response: &Value) -> Option<bool> {
    let choice = &response["choices"][0];
    let likeliest =
        choice["logprobs"]["content"][0]["top_logprobs"].as_array().into_iter().flatten();
    let words = likeliest.map(|it| &it["token"]).chain([&choice["message"]["content"]]);
    words.filter_map(Value::as_str).find_map(|word| match &*word.trim().to_lowercase() {
        "yes" => Some(true),
        "no" => Some(false),
        _ => None,
    })
}
