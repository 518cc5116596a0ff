//! The ready help command. It is built by hand, as poise's macro can name only one version.

use super::super::{Suggested, suggested};
use super::attach::bot;
use super::poise::{
    ApplicationContext, BoxFuture, Command, CommandParameter, Context, FrameworkError,
};
use super::{asker, described, quiet};
use crate::adapters::poise::asker::logged;
use crate::adapters::poise::help::{Book, suggestions};
use crate::adapters::poise::relay::Relay;
use crate::{Entry, Invocation, Param};
use serenity::all::{CreateAutocompleteResponse, ResolvedValue};

pub(super) fn command<U: Send + Sync, E>(entry: &Entry) -> Command<U, E> {
    let mut command = Command {
        parameters: entry.params().iter().map(topic).collect(),
        slash_action: Some(|ctx| {
            let topic = ctx.args.iter().find_map(|option| match option.value {
                ResolvedValue::String(topic) => Some(topic),
                _ => None,
            });
            answer(ctx.into(), topic.unwrap_or_default(), ctx.interaction.id.get())
        }),
        ..described(entry)
    };
    if entry.invocations.iter().any(|way| matches!(way, Invocation::Prefix(_))) {
        command.prefix_action = Some(|ctx| answer(ctx.into(), ctx.args, ctx.msg.id.get()));
    }
    command
}

fn topic<U: Send + Sync, E>(param: &Param) -> CommandParameter<U, E> {
    CommandParameter {
        name: param.name.clone().into(),
        name_localizations: Default::default(),
        description: Some(param.summary.clone().into()),
        description_localizations: Default::default(),
        required: false,
        channel_types: None,
        choices: Default::default(),
        type_setter: Some(|text| text),
        autocomplete_callback: Some(complete),
        __non_exhaustive: (),
    }
}

fn complete<'a, U: Send + Sync, E>(
    ctx: ApplicationContext<'a, U, E>,
    partial: &'a str,
) -> BoxFuture<'a, Suggested> {
    Box::pin(async move {
        suggested(match bot(ctx.into()) {
            Some(bot) => suggestions(&asker(ctx.into()).view(bot).await, partial),
            None => CreateAutocompleteResponse::new(),
        })
    })
}

fn answer<'a, U: Send + Sync, E>(
    ctx: Context<'a, U, E>,
    topic: &'a str,
    id: u64,
) -> BoxFuture<'a, Result<(), FrameworkError<'a, U, E>>> {
    Box::pin(async move {
        let Some(bot) = bot(ctx) else { return Ok(()) };
        let book = Book::new(&asker(ctx).view(bot).await.with(Relay::for_show()), topic, id).await;
        let presses = book.has_buttons().then(|| book.presses(ctx.serenity_context()));
        let sent = logged(ctx.send(quiet(book.page(0)).components(book.buttons(0))).await);
        if let (Some(sent), Some(presses)) = (sent, presses) {
            let last = book.turn(ctx.serenity_context(), presses).await;
            logged(sent.edit(ctx, quiet(last).components(Vec::new())).await);
        }
        Ok(())
    })
}
