//! A Slack app that keeps a team's tasks until it stops. Its commands are under `/tasks`. It talks
//! through a model when it is mentioned, and remembers conversations in `bot.redb`.
//!
//! The first line prints the manifest to paste at <https://api.slack.com/apps>, and the second runs
//! the app. Leave out the key if your model's server needs none.
//!
//! ```text
//! cargo run -p slack-bot -- commands --format slack --name Tasks
//! SLACK_BOT_TOKEN=.. SLACK_APP_TOKEN=.. LLM_URL=https://HOST/v1 LLM_MODEL=.. LLM_KEY=.. cargo run -p slack-bot
//! ```

use selfknow::{Bot, Builder, Chat, Endpoint, Provider, RedbStore, SlackApp, command};
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
struct Tasks(Mutex<Vec<String>>);

impl Tasks {
    fn lock(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Put a task on the team's list.
#[command(tool = "add_task")]
fn add(
    tasks: &Tasks,
    /// What is to be done.
    #[length(1, 200)]
    task: String,
) -> &'static str {
    tasks.lock().push(task);
    "It is on the list."
}

/// Show the team's tasks.
#[command(tool = "list_tasks", read_only)]
fn list(tasks: &Tasks) -> String {
    match &tasks.lock()[..] {
        [] => "There is nothing to do.".to_owned(),
        all => all.iter().map(|task| format!("- {task}\n")).collect(),
    }
}

/// Erase all of the team's tasks.
#[command(tool = "clear_tasks", destructive, requires(MANAGE_MESSAGES))]
fn clear(tasks: &Tasks) -> &'static str {
    tasks.lock().clear();
    "The list is empty."
}

/// The chat is part of it, so that the manifest has the scopes for talking.
fn builder(model: Endpoint) -> Builder {
    let chat = Chat::new(model).with_persona("You keep a team's tasks. Answer briefly.");
    let builder = Bot::builder().include(selfknow::module!()).state(Tasks::default());
    builder.open_text().slack_command("tasks").chat(chat)
}

fn model() -> Endpoint {
    let [url, name, key] =
        ["LLM_URL", "LLM_MODEL", "LLM_KEY"].map(|it| var(it).unwrap_or_default());
    Endpoint::new(Provider::OpenAiChat, url, name).with_key(key)
}

fn var(name: &str) -> Result<String, String> {
    std::env::var(name).map_err(|_| format!("set {name}"))
}

async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let (bot_token, app_token) = (var("SLACK_BOT_TOKEN")?, var("SLACK_APP_TOKEN")?);
    var("LLM_URL").and(var("LLM_MODEL"))?;
    model().check()?;
    let bot = builder(model()).store(RedbStore::open("bot.redb")?).build()?;
    Ok(SlackApp::new(&bot, bot_token, app_token).run().await?)
}

#[tokio::main]
async fn main() -> ExitCode {
    if std::env::args_os().len() > 1 {
        return selfknow::cli::run(builder(model())).await;
    }
    let Err(error) = serve().await else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

#[test]
fn nothing_is_undescribed_or_past_slacks_limits() {
    builder(model()).build().unwrap().check().unwrap();
}
