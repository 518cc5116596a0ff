//! Whoever ran a poise command, as a caller.

#![allow(missing_debug_implementations)]

use crate::entry::restriction::Rule;
use crate::{Bot, Caller, Permissions, View};
use serenity::all::{ChannelId, GuildChannel, GuildId, PartialGuild, PartialMember, RoleId, User};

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
    pub(super) is_owner: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Member<'a> {
    /// From an interaction, with permissions.
    Whole(&'a serenity::all::Member),
    /// From a message, without.
    Partial(&'a PartialMember),
}

impl Asker<'_> {
    pub(super) async fn view(self, bot: &Bot) -> View {
        let id = self.user.id.to_string();
        let mut caller = match self.guild {
            Some(guild) => Caller::in_guild(id, guild.to_string()),
            None => Caller::in_dm(id),
        };
        let (nick, roles, mut permissions): (_, &[RoleId], _) = match self.member {
            Some(Member::Whole(member)) => {
                (member.nick.as_deref(), &member.roles, member.permissions)
            }
            Some(Member::Partial(member)) => (member.nick.as_deref(), &member.roles, None),
            None => (None, &[], None),
        };
        caller = caller
            .with_name(nick.unwrap_or(self.user.display_name()))
            .with_channel(self.channel.to_string())
            .with_owner(self.is_owner)
            .with_roles(roles.iter().map(ToString::to_string));

        // A custom check may ask about anything.
        let snapshot = bot.snapshot();
        let asks = |about: fn(&Rule) -> bool| {
            let mut rules = snapshot.catalog.entries.iter().flat_map(|entry| &entry.restrictions);
            rules.any(|rule| {
                about(&rule.0)
                    || matches!(rule.0, Rule::Check { .. } | Rule::Condition { test: Some(_), .. })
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
            caller = caller.with_roles(names.map(|role| &role.name));
            if wants_permissions {
                permissions = self.permissions_in(&guild).await;
            }
        }
        bot.view(
            &caller.with_permissions(Permissions::from_bits(permissions.map_or(0, |it| it.bits()))),
        )
    }

    async fn permissions_in(self, guild: &PartialGuild) -> Option<serenity::all::Permissions> {
        let Member::Partial(member) = self.member? else { return None };
        let mut channel = self.fetch(self.channel).await?;
        // A thread has the permissions of the channel that it is in.
        if let Some(parent) = channel.parent_id.filter(|_| channel.thread_metadata.is_some()) {
            channel = self.fetch(parent).await?;
        }
        Some(guild.partial_member_permissions_in(&channel, self.user.id, member))
    }

    async fn fetch(self, channel: ChannelId) -> Option<GuildChannel> {
        logged(channel.to_channel(self.discord).await)?.guild()
    }
}

/// A bot's error type need not be able to hold serenity's, so these go to the log, as poise's own do.
pub(super) fn logged<T>(outcome: serenity::Result<T>) -> Option<T> {
    outcome
        .inspect_err(
            |error| tracing::warn!(target: "selfknow", %error, "a request to Discord failed"),
        )
        .ok()
}
