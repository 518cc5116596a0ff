//! A serenity bot that answers mentions and direct messages through a language model, which is told
//! what the bot can do, reads the chat with its images and text files, and calls the bot's tools.
//!
//! Turn on the Message Content intent in Discord's developer portal. The model may be at any server
//! that speaks OpenAI's Chat Completions; leave out the key if it needs none.
//!
//! ```text
//! DISCORD_TOKEN=.. LLM_URL=https://api.openai.com/v1 LLM_MODEL=.. LLM_KEY=.. cargo run -p serenity-bot
//! ```

mod model;
mod notes;

use model::Model;
use selfknow::{Bot, Problems, Reply, Settings, serenity012};
use serenity::all::{Client, Context, EventHandler, GatewayIntents, Interaction, Message, Ready};

type Error = Box<dyn std::error::Error + Send + Sync>;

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

struct Handler {
    bot: Bot,
    model: Model,
}

impl Handler {
    async fn converse(&self, ctx: &Context, message: &Message) -> Result<Reply, Error> {
        let _typing = message.channel_id.start_typing(&ctx.http);
        let view = self.bot.view(&serenity012::caller(ctx, message));
        let chat = serenity012::history(ctx, &view, message).await?;
        self.model.answer(&view, &chat).await
    }
}

#[serenity::async_trait]
impl EventHandler for Handler {
    async fn ready(&self, ctx: Context, _: Ready) {
        if let Err(error) = serenity012::register(&ctx, &self.bot, Vec::new()).await {
            eprintln!("could not register the commands: {error}");
        }
    }

    async fn interaction_create(&self, ctx: Context, interaction: Interaction) {
        if let Err(error) = serenity012::answer(&ctx, &self.bot, &interaction).await {
            eprintln!("could not answer a command: {error}");
        }
    }

    async fn message(&self, ctx: Context, message: Message) {
        let me = ctx.cache.current_user().id;
        if message.author.bot || !(message.guild_id.is_none() || message.mentions_user_id(me)) {
            return;
        }
        let reply = self.converse(&ctx, &message).await.unwrap_or_else(|error| {
            eprintln!("got no answer: {error}");
            Reply::new("Something went wrong; my log has the cause.")
        });
        if let Err(error) = serenity012::reply(&ctx, &message, &reply).await {
            eprintln!("could not reply: {error}");
        }
    }
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let required = |name| std::env::var(name).map_err(|_| format!("set {name}"));
    let token = required("DISCORD_TOKEN")?;
    let model = Model::new(&required("LLM_URL")?, required("LLM_MODEL")?, required("LLM_KEY").ok());
    let intents = GatewayIntents::GUILDS
        | GatewayIntents::GUILD_MESSAGES
        | GatewayIntents::DIRECT_MESSAGES
        | GatewayIntents::MESSAGE_CONTENT;
    let handler = Handler { bot: bot()?, model };
    Ok(Client::builder(token, intents).event_handler(handler).await?.start().await?)
}

#[test]
fn nothing_is_undescribed_or_dangling() {
    bot().unwrap().check().unwrap();
}
