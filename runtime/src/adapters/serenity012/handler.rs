//! A whole event handler, for a bot that has none of its own.

use super::{Failure, answer_with, register};
use selfknow::{Bot, Caller, Chat, View};
use serenity::all::{Context, EventHandler, GatewayIntents, Interaction, Ready};
use std::fmt;

/// An event handler that [registers](register) the bot's commands, [answers](super::answer) them
/// and, if it is given a chat, talks. Handlers may take serenity's `&Context`, if you declare it
/// with [`per_call`](selfknow::Builder::per_call).
///
/// ```no_run
/// use selfknow::serenity012::Handler;
///
/// # async fn serve(bot: selfknow::Bot, token: &str) -> serenity::Result<()> {
/// let client = serenity::Client::builder(token, Handler::INTENTS).event_handler(Handler::new(bot));
/// client.await?.start().await
/// # }
/// ```
pub struct Handler {
    bot: Bot,
    view: Box<MakeView>,
    log: Box<dyn Fn(Failure) + Send + Sync>,
    chat: Option<Chat>,
}

type MakeView = dyn Fn(&Bot, Caller) -> View + Send + Sync;

impl Handler {
    /// What it needs to know roles, and to read the chat. Turn on Message Content in Discord's
    /// developer portal, or leave that one out.
    pub const INTENTS: GatewayIntents = GatewayIntents::GUILDS
        .union(GatewayIntents::GUILD_MESSAGES)
        .union(GatewayIntents::DIRECT_MESSAGES)
        .union(GatewayIntents::MESSAGE_CONTENT);

    /// Serves this bot's commands.
    pub fn new(bot: Bot) -> Self {
        Self {
            bot,
            view: Box::new(|bot, caller| bot.view(&caller)),
            log: Box::new(|cause| eprintln!("selfknow: {cause}")),
            chat: None,
        }
    }

    /// Also [answers mentions and direct messages](super::converse). The chat becomes
    /// [the bot's own](Bot::set_chat).
    #[must_use]
    #[track_caller]
    pub fn with_chat(self, chat: Chat) -> Self {
        self.report(self.bot.set_chat(chat.clone()));
        Self { chat: Some(chat), ..self }
    }

    /// Sets how a caller gets their view: to name the bot's owner, or to attach values.
    #[must_use]
    pub fn with_view(self, view: impl Fn(&Bot, Caller) -> View + Send + Sync + 'static) -> Self {
        Self { view: Box::new(view), ..self }
    }

    /// Sets what is done with the cause of a failure. By default it goes to standard error.
    #[must_use]
    pub fn on_error(self, log: impl Fn(Failure) + Send + Sync + 'static) -> Self {
        Self { log: Box::new(log), ..self }
    }

    fn view(&self, ctx: &Context, caller: Caller) -> View {
        (self.view)(&self.bot, caller).with(ctx.clone())
    }

    fn report<T>(&self, outcome: Result<T, impl Into<Failure>>) {
        if let Err(cause) = outcome {
            (self.log)(cause.into());
        }
    }
}

#[serenity::async_trait]
impl EventHandler for Handler {
    async fn ready(&self, ctx: Context, _: Ready) {
        self.report(register(&ctx, &self.bot, Vec::new()).await);
    }

    async fn interaction_create(&self, ctx: Context, interaction: Interaction) {
        self.report(answer_with(&ctx, &interaction, |caller| self.view(&ctx, caller)).await);
    }

    async fn message(&self, ctx: Context, message: serenity::all::Message) {
        let Some(chat) = &self.chat else { return };
        self.report(
            super::converse_with(&ctx, chat, &message, |caller| self.view(&ctx, caller)).await,
        );
    }
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handler").field("bot", &self.bot).finish_non_exhaustive()
    }
}
