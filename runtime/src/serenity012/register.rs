//! Tells Discord which commands there are.

use crate::bot::Bot;
use crate::export::discord::commands;
use serde_json::Value;
use serenity::all::{CacheHttp, Command, CreateCommand, GuildId};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Registers the bot's [commands] everywhere, together with `own`: those that you build
/// and answer yourself. **Discord deletes any other.** Where both have a name, yours is registered.
///
/// The error is the [`Problems`](crate::Problems) that Discord would refuse the commands for, in
/// which case nothing was sent, or a [`serenity::Error`].
pub async fn register(
    discord: impl CacheHttp,
    bot: &Bot,
    own: Vec<CreateCommand>,
) -> Result<Vec<Command>, Failure> {
    let body = body(bot, own)?;
    Ok(discord.http().create_global_commands(&body).await?)
}

/// Like [`register`], for one server.
pub async fn register_in(
    discord: impl CacheHttp,
    guild: GuildId,
    bot: &Bot,
    own: Vec<CreateCommand>,
) -> Result<Vec<Command>, Failure> {
    let mut body = body(bot, own)?;
    // Only global commands have contexts.
    for command in body.iter_mut().filter_map(Value::as_object_mut) {
        command.remove("contexts");
    }
    Ok(discord.http().create_guild_commands(guild, &body).await?)
}

fn body(bot: &Bot, own: Vec<CreateCommand>) -> Result<Vec<Value>, Failure> {
    // A command with no type is a slash command.
    let identity =
        |command: &Value| (command["name"].clone(), command["type"].as_u64().unwrap_or(1));
    let mut body = own.iter().map(serde_json::to_value).collect::<Result<Vec<_>, _>>()?;
    let taken: Vec<_> = body.iter().map(identity).collect();
    let ours: Vec<Value> = serde_json::from_value(commands(bot)?)?;
    body.extend(ours.into_iter().filter(|command| !taken.contains(&identity(command))));
    Ok(body)
}
