//! All that names a type of poise. It is compiled once for each version.

#![allow(clippy::useless_conversion, reason = "text is `String` in 0.6 and `Cow` in 0.7")]

mod attach;
#[cfg(all(feature = "endpoint", feature = "serenity012"))]
mod framework;
mod help;
mod localisations;
mod read;

use super::poise;
use crate::adapters::poise::asker::{self, Asker, Member};
use crate::adapters::poise::sketch::{self, Sketch};
use crate::adapters::poise::{PoiseCommand, PoiseContext};
use crate::{Bot, Entry};
use poise::{ApplicationContext, Command, Context, CreateReply, PrefixContext};
use serenity::all::CreateAllowedMentions;

#[diagnostic::do_not_recommend]
impl<U: Send + Sync + 'static, E: 'static> PoiseCommand for Command<U, E> {}

impl<U: Send + Sync + 'static, E: 'static> sketch::Command for Command<U, E> {
    fn sketch(&self) -> Sketch {
        read::top_level(self)
    }

    fn help(entry: &Entry) -> Self {
        help::command(entry)
    }

    fn attach(commands: &mut Vec<Self>, bot: &Bot) {
        attach::attach(commands, bot);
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
    Asker {
        discord: ctx.serenity_context(),
        user: ctx.author(),
        guild: ctx.guild_id(),
        channel: ctx.channel_id(),
        member: match ctx {
            Context::Application(ctx) => ctx.interaction.member.as_deref().map(Member::Whole),
            Context::Prefix(ctx) => ctx.msg.member.as_deref().map(Member::Partial),
        },
        in_thread: match ctx {
            Context::Application(ctx) => ctx
                .interaction
                .channel
                .as_ref()
                .is_some_and(|channel| channel.thread_metadata.is_some()),
            Context::Prefix(_) => false,
        },
        locale: ctx.locale(),
        is_owner: ctx.framework().options().owners.contains(&ctx.author().id),
    }
}

/// A reply that pings nobody and, where Discord allows, only the asker sees.
fn quiet(text: &str) -> CreateReply {
    CreateReply::default()
        .content(text)
        .ephemeral(true)
        .allowed_mentions(CreateAllowedMentions::new())
}
