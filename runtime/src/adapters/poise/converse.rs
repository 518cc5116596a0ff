//! Answers a mention through a model, unless poise takes it for a command.

use crate::{Bot, Chat, serenity012};
use serenity::all::{Context, Message, UserId};

/// `poise::FrameworkContext`, of each version of poise whose feature is on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `FrameworkContext` of a version of poise that selfknow reads",
    note = "turn on selfknow's feature `poise06` or `poise07`, to match your version of poise"
)]
pub trait PoiseFramework: sealed::Framework {}

pub(super) mod sealed {
    use super::{Context, Message, UserId};

    pub trait Framework: Send + Sync {
        fn is_owner(&self, user: UserId) -> bool;

        fn is_command(
            &self,
            discord: &Context,
            message: &Message,
        ) -> impl Future<Output = bool> + Send;
    }
}

impl Bot {
    /// [Answers a mention or a direct message](serenity012::converse) through a model, unless poise
    /// runs it as a command. Call it from poise's `event_handler` for each new message. The owners
    /// are those in poise's `FrameworkOptions`. It needs the features `serenity012` and `endpoint`.
    pub async fn poise_converse(
        &self,
        discord: &Context,
        framework: impl PoiseFramework,
        chat: &Chat,
        message: &Message,
    ) -> Result<bool, Box<dyn std::error::Error + Send + Sync>> {
        if framework.is_command(discord, message).await {
            return Ok(false);
        }
        let is_owner = framework.is_owner(message.author.id);
        let view =
            |caller: crate::Caller| self.view(&caller.with_owner(is_owner)).with(discord.clone());
        serenity012::converse_with(discord, chat, message, view).await
    }
}
