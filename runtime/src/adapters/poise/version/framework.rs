//! What poise's framework knows of a message.

use super::super::parse_invocation;
use super::poise::{FrameworkContext, MessageDispatchTrigger};
use crate::adapters::poise::converse::{PoiseFramework, sealed};
use serenity::all::{Context, Message, UserId};

impl<U: Send + Sync, E: Send> PoiseFramework for FrameworkContext<'_, U, E> {}

impl<U: Send + Sync, E: Send> sealed::Framework for FrameworkContext<'_, U, E> {
    fn is_owner(&self, user: UserId) -> bool {
        self.options.owners.contains(&user)
    }

    async fn is_command(&self, discord: &Context, message: &Message) -> bool {
        let (data, mut parents) = (tokio::sync::Mutex::new(Box::new(()) as _), Vec::new());
        let trigger = MessageDispatchTrigger::MessageCreate;
        let parsed = parse_invocation(*self, discord, message, trigger, &data, &mut parents);
        matches!(parsed.await, Ok(Some(_)))
    }
}
