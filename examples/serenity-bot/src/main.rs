//! A Discord bot that talks through a model, to the people you list, 20 times an hour each. It
//! remembers across restarts, in `bot.redb`, and has `/help` and `/reset`.
//!
//! Turn on the Message Content intent in Discord's developer portal. `ALLOWED` lists user IDs, with
//! commas between them. Leave out the key if your model's server needs none.
//!
//! ```text
//! DISCORD_TOKEN=.. ALLOWED=.. LLM_URL=https://HOST/v1 LLM_MODEL=.. LLM_KEY=.. cargo run -p serenity-bot
//! ```

use selfknow::serenity012::Handler;
use selfknow::{Bot, Builder, Chat, Context, Endpoint, Per, Provider, RedbStore, Restriction};
use std::time::Duration;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Roll a die.
#[selfknow::command(tool, read_only)]
fn roll(
    /// How many faces it has.
    #[range(2, 100)]
    #[default(6)]
    sides: u32,
) -> String {
    format!("You rolled **{}**.", fastrand::u32(1..=sides))
}

fn builder() -> Builder {
    Bot::builder().include(selfknow::module!()).open_images().open_text()
}

fn chat() -> Result<Chat, Failure> {
    let endpoint = Endpoint::new(Provider::OpenAiChat, var("LLM_URL")?, var("LLM_MODEL")?)
        .with_key(var("LLM_KEY").unwrap_or_default());
    endpoint.check()?;
    let allowed = var("ALLOWED")?;
    let is_allowed = move |it: &Context| allowed.split(',').any(|id| id.trim() == it.caller().id());
    Ok(Chat::new(endpoint)
        .with_persona("You are a friendly bot. Answer briefly.")
        .with_restriction(Restriction::check(is_allowed, "invited people only"))
        .with_restriction(Restriction::cooldown(20, Duration::from_secs(3600), Per::Person)))
}

fn var(name: &str) -> Result<String, String> {
    std::env::var(name).map_err(|_| format!("set {name}"))
}

#[tokio::main]
async fn main() -> Result<(), Failure> {
    let (token, chat) = (var("DISCORD_TOKEN")?, chat()?);
    let bot = builder().store(RedbStore::open("bot.redb")?).build()?;
    let client = serenity::Client::builder(token, Handler::INTENTS);
    Ok(client.event_handler(Handler::new(bot).with_chat(chat)).await?.start().await?)
}

#[test]
fn nothing_is_undescribed_or_dangling() {
    builder().chat(Chat::new(selfknow::Script::new())).build().unwrap().check().unwrap();
}
