//! A mention goes to poise or to the model, and never to both.

use super::discord::{Discord, Who};
use super::{Context, Error};
use poise::serenity_prelude::{self as serenity, FullEvent};
use selfknow::{Bot, Chat, Endpoint, Provider};
use serde_json::{Value, json};
use std::sync::OnceLock;

static TALKER: OnceLock<(Bot, Chat)> = OnceLock::new();

/// See whether the bot is awake.
#[poise::command(prefix_command, owners_only)]
async fn ping(ctx: Context<'_>) -> Result<(), Error> {
    ctx.say("Pong.").await?;
    Ok(())
}

pub async fn on_event(
    ctx: &serenity::Context,
    event: &FullEvent,
    framework: poise::FrameworkContext<'_, (), Error>,
) -> Result<(), Error> {
    if let (FullEvent::Message { new_message }, Some((bot, chat))) = (event, TALKER.get()) {
        bot.poise_converse(ctx, framework, chat, new_message).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_mention_is_answered_once_and_with_poises_owners() {
    let model = tiny_http::Server::http("127.0.0.1:0").unwrap();
    let chat = Chat::new(Endpoint::new(
        Provider::Anthropic,
        format!("http://{}", model.server_addr()),
        "any",
    ));
    std::thread::spawn(move || {
        for (count, mut request) in model.incoming_requests().enumerate() {
            let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
            let text = format!("{count} {}", body["system"].to_string().contains("owner only"));
            let answer = json!({ "content": [{ "type": "text", "text": text }] }).to_string();
            request.respond(tiny_http::Response::from_string(answer)).unwrap();
        }
    });
    let bot = Bot::builder().poise([ping()], "?").build().unwrap();
    let commands = bot.poise_commands().unwrap();
    TALKER.set((bot, chat)).unwrap();
    let mut discord =
        Discord::start_with(poise::FrameworkOptions { commands, ..crate::talking() }).await;
    assert_eq!(discord.say(Who::Owner, "<@9> ping").await["content"], "Pong.");
    assert_eq!(discord.say(Who::Owner, "<@9> good morning").await["content"], "0 false");
    assert_eq!(discord.say(Who::Member, "Hello, <@9>").await["content"], "1 true");
}
