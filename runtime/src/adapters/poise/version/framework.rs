//! What poise's framework knows of a message, and its running of one.

use super::super::{bot_id, parse_invocation};
use super::poise::{
    Context as Invoked, FrameworkContext, FrameworkError, MessageDispatchTrigger, run_invocation,
};
use super::whole_name;
use crate::adapters::poise::PoiseFramework;
use crate::adapters::poise::relay::{Framework, Ran, Standing};
use serenity::all::{Context, Message, UserId};
use serenity::futures::FutureExt;
use std::panic::AssertUnwindSafe;

const TRIGGER: MessageDispatchTrigger = MessageDispatchTrigger::MessageCreate;

pub(super) fn standing<U, E>(framework: FrameworkContext<'_, U, E>, user: UserId) -> Standing {
    let is_owner = framework.options.owners.contains(&user);
    Standing { is_owner, skips_checks: is_owner && framework.options.skip_checks_for_owners }
}

impl<U: Send + Sync, E: Send> PoiseFramework for FrameworkContext<'_, U, E> {}

impl<U: Send + Sync, E: Send> Framework for FrameworkContext<'_, U, E> {
    fn standing(&self, user: UserId) -> Standing {
        standing(*self, user)
    }

    fn sure_prefix(&self) -> Option<String> {
        let options = &self.options.prefix_options;
        let mention = || options.mention_as_prefix.then(|| format!("<@{}> ", bot_id(*self)));
        options.prefix.as_deref().map(str::to_owned).or_else(mention)
    }

    async fn is_command(&self, discord: &Context, message: &Message) -> bool {
        let (data, mut parents) = (tokio::sync::Mutex::new(Box::new(()) as _), Vec::new());
        let parsed = parse_invocation(*self, discord, message, TRIGGER, &data, &mut parents);
        matches!(parsed.await, Ok(Some(_)))
    }

    async fn run(&self, discord: &Context, message: &Message, name: &str) -> Ran {
        let (data, mut parents) = (tokio::sync::Mutex::new(Box::new(()) as _), Vec::new());
        let parsed = parse_invocation(*self, discord, message, TRIGGER, &data, &mut parents).await;
        // An argument may be the name of a subcommand.
        let Some(ctx) = parsed.ok().flatten().filter(|it| whole_name(Invoked::Prefix(*it)) == name)
        else {
            return Ran::OtherCommand;
        };
        let error = match AssertUnwindSafe(run_invocation(ctx)).catch_unwind().await {
            Ok(Ok(())) => return Ran::Done,
            Ok(Err(error)) => error,
            Err(_) => return Ran::Failed,
        };
        let ran = match &error {
            // That is the model's to mend, so the person is not told.
            FrameworkError::ArgumentParse { error, .. } => return Ran::Misread(error.to_string()),
            FrameworkError::Command { .. } => Ran::Failed,
            FrameworkError::CooldownHit { remaining_cooldown, .. } => {
                Ran::Cooling(*remaining_cooldown)
            }
            FrameworkError::MissingBotPermissions { .. } => {
                Ran::Refused("the bot lacks a permission")
            }
            FrameworkError::NsfwOnly { .. } => Ran::Refused("age-restricted channels only"),
            _ => Ran::Refused("this person may not use it here"),
        };
        error.handle(self.options).await;
        ran
    }
}
