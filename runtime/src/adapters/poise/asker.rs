//! Whoever ran a poise command, as a caller.

#![allow(missing_debug_implementations)]

use super::relay::Standing;
use crate::access::talk::SharedTerms;
use crate::bot::snapshot::Snapshot;
use crate::entry::restriction::Rule;
use crate::{Bot, Caller, Permissions, View};
use serenity::all::{
    ChannelId, GuildChannel, GuildId, Message, PartialGuild, PartialMember, RoleId, User,
};

pub trait Context: Send + Sync {
    fn asker(&self) -> Asker<'_>;
}

#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub(super) discord: &'a serenity::all::Context,
    pub(super) user: &'a User,
    pub(super) guild: Option<GuildId>,
    pub(super) channel: ChannelId,
    pub(super) member: Option<Member<'a>>,
    /// Known only for an interaction.
    pub(super) in_thread: bool,
    pub(super) standing: Standing,
    /// Discord sends it with an interaction alone.
    pub(super) locale: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub(super) enum Member<'a> {
    /// From an interaction, with permissions.
    Whole(&'a serenity::all::Member),
    /// From a message, without.
    Partial(&'a PartialMember),
}

impl<'a> Asker<'a> {
    pub(super) fn author(
        discord: &'a serenity::all::Context,
        message: &'a Message,
        standing: Standing,
    ) -> Self {
        Self {
            discord,
            user: &message.author,
            guild: message.guild_id,
            channel: message.channel_id,
            member: message.member.as_deref().map(Member::Partial),
            in_thread: false,
            standing,
            locale: None,
        }
    }

    pub(super) async fn view(self, bot: &Bot) -> View {
        let view = self.standing.view(bot, self.caller(&bot.snapshot()).await);
        view.in_discord_channel().unwrap_or(view)
    }

    pub(super) async fn caller(self, snapshot: &Snapshot) -> Caller {
        let id = self.user.id.to_string();
        let mut caller = match self.guild {
            Some(guild) => Caller::in_guild(id, guild.to_string()),
            None => Caller::in_dm(id).on_platform(),
        };
        let (nick, roles, mut permissions): (_, &[RoleId], _) = match self.member {
            Some(Member::Whole(member)) => (
                member.nick.as_deref(),
                &member.roles,
                member.permissions.map(|it| own(it, self.in_thread)),
            ),
            Some(Member::Partial(member)) => (member.nick.as_deref(), &member.roles, None),
            None => (None, &[], None),
        };
        caller = (self.locale.into_iter().fold(caller, Caller::with_locale))
            .with_name(nick.unwrap_or(self.user.display_name()))
            .with_channel(self.channel.to_string())
            .with_owner(self.standing.is_owner)
            .with_roles(roles.iter().map(ToString::to_string));

        // A custom check may ask about anything.
        let asks = |about: fn(&Rule) -> bool| {
            let of_chat = snapshot.state.get::<SharedTerms>().map(|terms| &terms.0.restrictions);
            let of_entries = snapshot.catalog.entries.iter().map(|entry| &entry.restrictions);
            let mut rules = of_entries.chain(of_chat).flatten();
            rules.any(|rule| {
                about(&rule.rule)
                    || matches!(
                        rule.rule,
                        Rule::Check { .. } | Rule::Condition { test: Some(_), .. }
                    )
            })
        };
        let wants_permissions =
            permissions.is_none() && asks(|rule| matches!(rule, Rule::Requires(_)));
        let wants_names = !roles.is_empty() && asks(|rule| matches!(rule, Rule::Roles(_)));
        if (wants_permissions || wants_names)
            && let Some(guild) = self.guild
            && let Some(guild) = logged(guild.to_partial_guild(self.discord).await)
        {
            let names = roles.iter().filter_map(|role| guild.roles.get(role));
            caller = caller.with_role_names(names.map(|role| &role.name));
            if wants_permissions {
                permissions = self.permissions_in(&guild).await;
            }
        }
        caller.with_permissions(permissions.unwrap_or_default())
    }

    async fn permissions_in(self, guild: &PartialGuild) -> Option<Permissions> {
        let Member::Partial(member) = self.member? else { return None };
        let mut channel = self.fetch(self.channel).await?;
        // A thread has the permissions of the channel that it is in.
        let parent = channel.parent_id.filter(|_| channel.thread_metadata.is_some());
        if let Some(parent) = parent {
            channel = self.fetch(parent).await?;
        }
        let granted = guild.partial_member_permissions_in(&channel, self.user.id, member);
        Some(own(granted, parent.is_some()))
    }

    async fn fetch(self, channel: ChannelId) -> Option<GuildChannel> {
        logged(channel.to_channel(self.discord).await)?.guild()
    }
}

fn own(granted: serenity::all::Permissions, in_thread: bool) -> Permissions {
    let granted = Permissions::from_bits(granted.bits());
    if in_thread { granted.in_thread() } else { granted }
}

/// A bot's error type need not be able to hold serenity's, so these go to the log, as poise's own do.
pub(super) fn logged<T>(outcome: serenity::Result<T>) -> Option<T> {
    outcome
        .inspect_err(
            |error| tracing::warn!(target: "selfknow", %error, "a request to Discord failed"),
        )
        .ok()
}
