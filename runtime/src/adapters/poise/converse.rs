//! Answers a mention through a model, unless poise takes it for a command.

use super::PoiseFramework;
use super::relay::Runner;
use crate::{Bot, Caller, Chat, serenity012};
use serenity::all::{ComponentInteraction, Context, Interaction, Message};

type Failure = Box<dyn std::error::Error + Send + Sync>;

impl Bot {
    /// [Answers a mention or a direct message](serenity012::converse) through a model, unless poise
    /// runs it as a command. Call it from poise's `event_handler` for each new message. The owners
    /// are those in poise's `FrameworkOptions`. It needs the feature `serenity012`.
    pub async fn poise_converse(
        &self,
        discord: &Context,
        framework: impl PoiseFramework,
        chat: &Chat,
        message: &Message,
    ) -> Result<bool, Failure> {
        if framework.is_command(discord, message).await {
            return Ok(false);
        }
        let standing = framework.standing(message.author.id);
        let runner = Runner::new(discord, &framework, message);
        let relay = runner.relay();
        let view =
            move |caller: Caller| standing.view(self, caller).with(discord.clone()).with(relay);
        runner.during(serenity012::converse_with(discord, chat, message, view)).await
    }

    /// Answers a click on a button that such an answer had, as Approve is, and says whether it was
    /// one. Call it from poise's `event_handler` for each interaction.
    pub async fn poise_click(
        &self,
        discord: &Context,
        framework: impl PoiseFramework,
        chat: &Chat,
        interaction: &Interaction,
    ) -> Result<bool, Failure> {
        let Interaction::Component(click) = interaction else { return Ok(false) };
        let standing = framework.standing(click.user.id);
        let message = as_message(click);
        let runner = Runner::new(discord, &framework, &message);
        let relay = runner.relay();
        let view = move |caller: Caller| {
            standing.view(self, caller).with(discord.clone()).with(chat.clone()).with(relay)
        };
        Ok(runner.during(serenity012::answer_with(discord, interaction, view)).await?)
    }
}

/// The message that the button is on, as if whoever clicked had just written it.
fn as_message(click: &ComponentInteraction) -> Message {
    let mut message = Message::default();
    (message.id, message.timestamp) = (click.message.id, click.id.created_at());
    (message.guild_id, message.channel_id) = (click.guild_id, click.channel_id);
    message.author = click.user.clone();
    message.member = click.member.clone().map(|member| Box::new(member.into()));
    message
}
