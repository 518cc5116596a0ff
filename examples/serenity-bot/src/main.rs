//! A serenity bot that answers mentions and direct messages through a language model, which is told
//! what the bot can do, reads the chat with its images and text files, and calls the bot's tools.
//!
//! Turn on the Message Content intent in Discord's developer portal. The model may be at any server
//! that speaks OpenAI's Chat Completions; leave out the key if it needs none.
//!
//! ```text
//! DISCORD_TOKEN=.. LLM_URL=https://api.openai.com/v1 LLM_MODEL=.. LLM_KEY=.. cargo run -p serenity-bot
//! ```

mod notes;

use selfknow::serenity012::Handler;
use selfknow::{Bot, Chat, Endpoint, Problems, Provider, Settings};

fn bot() -> Result<Bot, Problems> {
    Bot::builder()
        .include(selfknow::module!())
        .state(notes::Notebook::default())
        .open_images()
        .open_text()
        .settings(Settings::new().with("short_term_limit", 20))
        .limitation("Cannot browse the web.")
        .build()
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let required = |name| std::env::var(name).map_err(|_| format!("set {name}"));
    let endpoint =
        Endpoint::new(Provider::OpenAiChat, required("LLM_URL")?, required("LLM_MODEL")?)
            .with_key(required("LLM_KEY").unwrap_or_default());
    endpoint.check()?;
    let chat = Chat::new(endpoint).with_persona("You are a friendly Discord bot. Answer briefly.");
    let client = serenity::Client::builder(required("DISCORD_TOKEN")?, Handler::INTENTS);
    Ok(client.event_handler(Handler::new(bot()?).with_chat(chat)).await?.start().await?)
}

#[test]
fn nothing_is_undescribed_or_dangling() {
    bot().unwrap().check().unwrap();
}
