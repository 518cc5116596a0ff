use crate::{Context, Error};
use poise::serenity_prelude::ChannelId;
use std::collections::HashMap;
use tokio::sync::Mutex;

pub type Board = Mutex<HashMap<ChannelId, Vec<String>>>;

/// Leave notes for others in a channel.
///
/// Notes last until the bot restarts.
#[selfknow::group(guild_only, keywords("memo", "remember"))]
struct Notes;

/// Read and write this channel's notes.
#[selfknow::poise::command(
    slash_command,
    prefix_command,
    subcommands("add", "list", "clear"),
    subcommand_required
)]
async fn note(_: Context<'_>) -> Result<(), Error> {
    Ok(())
}

/// Write a note.
#[selfknow::poise::command(slash_command, prefix_command, user_cooldown = 5)]
async fn add(
    ctx: Context<'_>,
    /// What it should say.
    #[rest]
    #[max_length = 300]
    text: String,
) -> Result<(), Error> {
    ctx.data().notes.lock().await.entry(ctx.channel_id()).or_default().push(format!("- {text}"));
    ctx.say("Noted.").await?;
    Ok(())
}

/// Show the notes.
#[selfknow::poise::command(slash_command, prefix_command, aliases("ls"))]
async fn list(ctx: Context<'_>) -> Result<(), Error> {
    let text = ctx.data().notes.lock().await.get(&ctx.channel_id()).map(|notes| notes.join("\n"));
    for page in selfknow::pages(text.as_deref().unwrap_or("There are no notes."), 2000) {
        ctx.say(page).await?;
    }
    Ok(())
}

/// Throw all the notes away.
#[selfknow::poise::command(slash_command, required_permissions = "MANAGE_MESSAGES")]
async fn clear(ctx: Context<'_>) -> Result<(), Error> {
    ctx.data().notes.lock().await.remove(&ctx.channel_id());
    ctx.say("Cleared.").await?;
    Ok(())
}
