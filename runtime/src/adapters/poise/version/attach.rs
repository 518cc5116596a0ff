//! Ties a list of commands to the bot that describes it.

use super::poise::{BoxFuture, Command, Context};
use super::{asker, localisations, quiet, read, whole_name};
use crate::adapters::poise::asker::logged;
use crate::adapters::poise::definition::below;
use crate::adapters::poise::guard::{self, Link, TEXT, is_off};
use crate::adapters::poise::linked::Maker;
use crate::bot::snapshot::Snapshot;
use crate::{Bot, Invocation};
use serenity::all::CommandType;

pub(super) fn attach<U: Send + Sync, E>(commands: &mut Vec<Command<U, E>>, bot: &Bot) {
    prune(commands, "", &bot.snapshot());
    if !bot.snapshot().editions.0.is_empty() {
        localisations::fill(commands, "", &bot.snapshot());
    }
    let is_free = |command: &Command<U, E>| {
        command.custom_data.is::<()>() || command.custom_data.is::<Maker>()
    };
    if !commands.is_empty() && !commands.iter().any(is_free) {
        // Nothing can run or register a command that has no action.
        commands.push(Command {
            name: "selfknow".into(),
            hide_in_help: true,
            ..Command::default()
        });
    }
    for command in commands {
        // poise runs a parent's checks for its subcommands too.
        command.checks.insert(0, check);
        if is_free(command) {
            command.custom_data = Box::new(Link(bot.clone()));
        }
    }
}

/// A parent that is switched off stays, with no action of its own, while a subcommand needs it.
fn prune<U, E>(commands: &mut Vec<Command<U, E>>, parent: &str, snapshot: &Snapshot) {
    let has_slash_below =
        |command: &Command<U, E>| command.subcommands.iter().any(|it| it.slash_action.is_some());
    commands.retain_mut(|command| {
        let name = below(parent, &command.name);
        let was_slash_parent = has_slash_below(command);
        prune(&mut command.subcommands, &name, snapshot);
        // With its subcommands gone, Discord would let people run the parent itself.
        if !has_slash_below(command)
            && (was_slash_parent || is_off(snapshot, &name, &Invocation::Slash))
        {
            command.slash_action = None;
        }
        let leads_nowhere = command.subcommand_required && command.subcommands.is_empty();
        if leads_nowhere || is_off(snapshot, &name, &TEXT) {
            command.prefix_action = None;
        }
        if read::menu(command).is_some_and(|menu| is_off(snapshot, &name, &menu)) {
            command.context_menu_action = None;
        }
        command.slash_action.is_some()
            || command.prefix_action.is_some()
            || command.context_menu_action.is_some()
            || !command.subcommands.is_empty()
    });
}

pub(super) fn bot<'a, U, E>(ctx: Context<'a, U, E>) -> Option<&'a Bot> {
    let own = ctx.parent_commands().first().copied().unwrap_or(ctx.command());
    let mut commands = [own].into_iter().chain(&ctx.framework().options().commands);
    let link = commands.find_map(|command| command.custom_data.downcast_ref::<Link>());
    if link.is_none() {
        tracing::error!(target: "selfknow", "no command's `custom_data` leads to the bot; set \
                                             yours before `poise_commands`, not after");
    }
    link.map(|Link(bot)| bot)
}

fn check<U: Send + Sync, E>(ctx: Context<'_, U, E>) -> BoxFuture<'_, Result<bool, E>> {
    Box::pin(async move {
        let Some(bot) = bot(ctx) else { return Ok(false) };
        let name = whole_name(ctx);
        let way = match ctx {
            Context::Prefix(_) => TEXT,
            Context::Application(it) => read::menu(ctx.command())
                .filter(|_| it.interaction.data.kind != CommandType::ChatInput)
                .unwrap_or(Invocation::Slash),
        };
        let Err(refusal) = guard::admit(bot, &name, &way, asker(ctx)).await else {
            return Ok(true);
        };
        logged(ctx.send(quiet(&refusal.to_string())).await);
        Ok(false)
    })
}
