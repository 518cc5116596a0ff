//! Who wrote a message, and what serenity's cache knows of them.

use selfknow::{Caller, Permissions};
use serenity::all::{CacheHttp, GuildId, Message, RoleId};

/// The author of a message that has just arrived, as a caller.
///
/// Their permissions and the names of their roles come from the cache, which needs the `GUILDS`
/// intent. Without it they have no permissions, and their roles count by ID alone. Discord sends no
/// locale with a message, so they have the one that their server has chosen, if any.
pub fn caller(discord: impl CacheHttp, message: &Message) -> Caller {
    let user = message.author.id.to_string();
    let caller = match message.guild_id {
        Some(guild) => Caller::in_guild(user, guild.to_string()),
        None => Caller::in_dm(user).on_platform(),
    };
    let nick = message.member.as_ref().and_then(|member| member.nick.as_deref());
    let roles = message.member.iter().flat_map(|member| &member.roles);
    let caller = caller
        .with_name(nick.unwrap_or(message.author.display_name()))
        .with_channel(message.channel_id.to_string())
        .with_permissions(permissions(&discord, message).unwrap_or_default())
        .with_roles(roles.map(RoleId::to_string));
    with_role_names(
        &discord,
        locale(&discord, message).into_iter().fold(caller, Caller::with_locale),
    )
}

/// Every server starts with `en-US`, so that says nothing of what its members read.
fn locale(discord: &impl CacheHttp, message: &Message) -> Option<String> {
    let locale = discord.cache()?.guild(message.guild_id?)?.preferred_locale.clone();
    Some(locale).filter(|locale| locale != "en-US")
}

fn permissions(discord: &impl CacheHttp, message: &Message) -> Option<Permissions> {
    let guild = discord.cache()?.guild(message.guild_id?)?;
    // A thread has no overwrites of its own: those of its channel apply.
    let thread = guild.threads.iter().find(|thread| thread.id == message.channel_id);
    let channel =
        guild.channels.get(&thread.map_or(Some(message.channel_id), |it| it.parent_id)?)?;
    let granted =
        guild.partial_member_permissions_in(channel, message.author.id, message.member.as_ref()?);
    let granted = Permissions::from_bits(granted.bits());
    Some(if thread.is_some() { granted.in_thread() } else { granted })
}

/// Adds the names of the roles whose IDs the caller has.
pub(super) fn with_role_names(discord: &impl CacheHttp, caller: Caller) -> Caller {
    let id = caller.guild().and_then(|guild| guild.parse::<GuildId>().ok());
    let Some(guild) = id.and_then(|id| discord.cache()?.guild(id)) else { return caller };
    let roles = caller.roles().iter().filter_map(|id| guild.roles.get(&id.parse().ok()?));
    let names: Vec<&String> = roles.map(|role| &role.name).collect();
    caller.with_role_names(names)
}
