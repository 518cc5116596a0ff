//! All that names a type of poise. It is compiled once for each version.

#![allow(clippy::useless_conversion, reason = "text is `String` in 0.6 and `Cow` in 0.7")]

mod attach;
mod framework;
mod help;
mod localisations;
mod read;
mod reset;

use super::poise;
use crate::adapters::poise::asker::{self, Asker, Member};
use crate::adapters::poise::definition::{self, Definition};
use crate::adapters::poise::{PoiseCommand, PoiseContext, PoiseReply, said};
use crate::{Bot, Entry};
use poise::{ApplicationContext, Command, Context, CreateReply, PrefixContext};
use serenity::all::{CreateAllowedMentions, EditMessage};

#[diagnostic::do_not_recommend]
impl<U: Send + Sync + 'static, E: 'static> PoiseCommand for Command<U, E> {}

impl<U: Send + Sync + 'static, E: 'static> definition::Command for Command<U, E> {
    fn definition(&self) -> Definition {
        read::top_level(self)
    }

    fn help(entry: &Entry) -> Self {
        help::command(entry)
    }

    fn reset(entry: &Entry) -> Self {
        reset::command(entry)
    }

    fn attach(commands: &mut Vec<Self>, bot: &Bot) {
        attach::attach(commands, bot);
    }
}

impl PoiseReply for CreateReply {}

impl said::Reply for CreateReply {
    fn to_message(&self) -> EditMessage {
        self.clone().to_prefix_edit(EditMessage::new())
    }
}

macro_rules! contexts {
    ($($context:ident)*) => {$(
        impl<U: Send + Sync, E> PoiseContext for $context<'_, U, E> {}

        impl<U: Send + Sync, E> asker::Context for $context<'_, U, E> {
            fn asker(&self) -> Asker<'_> {
                asker((*self).into())
            }
        }
    )*};
}
contexts!(Context ApplicationContext PrefixContext);

fn asker<U, E>(ctx: Context<'_, U, E>) -> Asker<'_> {
    let (discord, standing) =
        (ctx.serenity_context(), framework::standing(ctx.framework(), ctx.author().id));
    let interaction = match ctx {
        Context::Prefix(ctx) => return Asker::author(discord, ctx.msg, standing),
        Context::Application(ctx) => ctx.interaction,
    };
    Asker {
        discord,
        user: &interaction.user,
        guild: interaction.guild_id,
        channel: interaction.channel_id,
        member: interaction.member.as_deref().map(Member::Whole),
        in_thread: interaction.channel.as_ref().is_some_and(|it| it.thread_metadata.is_some()),
        locale: Some(&interaction.locale),
        standing,
    }
}

/// One of the ready commands, with no action yet.
fn described<U, E>(entry: &Entry) -> Command<U, E> {
    let name = || entry.name.clone().into();
    Command {
        name: name(),
        qualified_name: name(),
        identifying_name: name(),
        source_code_name: name(),
        description: Some(entry.summary.clone().into()),
        ..Command::default()
    }
}

/// That of the command which is being run, with its parents'.
fn whole_name<U, E>(ctx: Context<'_, U, E>) -> String {
    let path = ctx.parent_commands().iter().copied().chain([ctx.command()]);
    path.fold(String::new(), |parent, command| definition::below(&parent, &command.name))
}

/// A reply that pings nobody and, where Discord allows, only the asker sees.
fn quiet(text: &str) -> CreateReply {
    CreateReply::default()
        .content(text)
        .ephemeral(true)
        .allowed_mentions(CreateAllowedMentions::new())
}
