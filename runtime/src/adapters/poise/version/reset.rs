//! The built-in `/reset`, as a command that poise registers and runs.

use super::attach::bot;
use super::poise::{BoxFuture, Command, Context, FrameworkError};
use super::{asker, described, quiet};
use crate::Entry;
use crate::adapters::poise::asker::logged;

pub(super) fn command<U: Send + Sync, E>(entry: &Entry) -> Command<U, E> {
    Command { slash_action: Some(|ctx| run(ctx.into())), ..described(entry) }
}

fn run<U: Send + Sync, E>(
    ctx: Context<'_, U, E>,
) -> BoxFuture<'_, Result<(), FrameworkError<'_, U, E>>> {
    Box::pin(async move {
        let Some(bot) = bot(ctx) else { return Ok(()) };
        let reply = match asker(ctx).view(bot).await.run("/reset").await {
            // Those who were talking should know, and the words mark the place in the history.
            Ok(done) => quiet(&done.text()).ephemeral(false),
            Err(refusal) => quiet(&refusal.to_string()),
        };
        logged(ctx.send(reply).await);
        Ok(())
    })
}
