//! Tells Discord which commands there are.

use super::Failure;
use selfknow::discord::commands;
use selfknow::{Bot, Entry};
use serde_json::Value;
use serenity::all::{CacheHttp, Command, CreateCommand, GuildId};
use serenity::http::{Http, LightMethod, Request, Route};

/// Registers the bot's [commands] everywhere, together with `own`: those that you build
/// and answer yourself. **Discord deletes any other**, but for an Activity's Entry Point command,
/// which is kept. Where both have a name, yours is registered. If yours is `/help` or `/reset`, it
/// also takes the place of the built-in one in the bot, so that [`answer`](super::answer) leaves it to you.
///
/// The error is the [`Problems`](selfknow::Problems) that Discord would refuse the commands for, in
/// which case nothing was sent, or a [`serenity::Error`].
pub async fn register(
    discord: impl CacheHttp,
    bot: &Bot,
    own: Vec<CreateCommand>,
) -> Result<Vec<Command>, Failure> {
    let mut body = body(bot, own)?;
    if !body.iter().any(is_entry_point) {
        body.extend(entry_point(discord.http()).await);
    }
    Ok(discord.http().create_global_commands(&body).await?)
}

fn is_entry_point(command: &Value) -> bool {
    command["type"] == 4
}

/// The command that starts the app's Activity, exactly as it is registered. If this request fails
/// and there is one, Discord refuses the overwrite, so nothing is lost.
async fn entry_point(http: &Http) -> Option<Value> {
    let route = Route::Commands { application_id: http.application_id()? };
    let request = Request::new(route, LightMethod::Get)
        .params(Some(vec![("with_localizations", "true".into())]));
    http.fire::<Vec<Value>>(request).await.ok()?.into_iter().find(is_entry_point)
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
    for name in ["help", "reset"] {
        let Some(own) = body.iter().find(|it| identity(it) == (name.into(), 1)) else { continue };
        let label = format!("/{name}");
        if !bot.entries().iter().any(|it| it.label() == label && !it.has_handler()) {
            // It fails only if the host has given the bot such a command with a handler, which then stays.
            let summary = own["description"].as_str().unwrap_or_default();
            let _ = bot.add([Entry::command(name, summary).adopted()]);
        }
    }
    let ours: Vec<Value> = serde_json::from_value(commands(bot)?)?;
    body.extend(ours.into_iter().filter(|command| !taken.contains(&identity(command))));
    Ok(body)
}
