//! Answers an interaction before Discord gives up on it.

use super::caller::with_role_names;
use super::download::download;
use super::send::send;
use selfknow::discord::{DEFER_AFTER, Interaction};
use selfknow::{Bot, Caller, Error, Reply, View};
use serenity::all::{CacheHttp, Interaction as Incoming};
use tokio::task::JoinHandle;

/// Answers an interaction if it is for one of the bot's commands, and says whether it did. A
/// handler that takes over [1.5 seconds](DEFER_AFTER) is deferred, and then has 15 minutes.
///
/// Anything else gives `false`, with nothing sent: buttons, commands that the bot does not know,
/// and those that it only describes, once the caller has passed their restrictions.
///
/// File arguments are downloaded first. Roles count by ID and, from the cache, by name. A handler
/// may take `&CommandInteraction`, if you declare it with [`per_call`](selfknow::Builder::per_call).
pub async fn answer(
    discord: impl CacheHttp,
    bot: &Bot,
    interaction: &Incoming,
) -> serenity::Result<bool> {
    answer_with(discord, interaction, |caller| bot.view(&caller)).await
}

/// Like [`answer`], with a view that you make: to name the bot's owner, or to attach values.
///
/// ```
/// use serenity::all::{Context, Interaction};
///
/// async fn answer(bot: &selfknow::Bot, ctx: &Context, interaction: &Interaction) -> serenity::Result<bool> {
///     selfknow::serenity012::answer_with(ctx, interaction, |caller| {
///         let is_owner = caller.id() == "1001";
///         bot.view(&caller.with_owner(is_owner)).with(ctx.clone())
///     })
///     .await
/// }
/// ```
pub async fn answer_with(
    discord: impl CacheHttp,
    interaction: &Incoming,
    view: impl FnOnce(Caller) -> View,
) -> serenity::Result<bool> {
    let (Incoming::Command(command) | Incoming::Autocomplete(command)) = interaction else {
        return Ok(false);
    };
    let read = Interaction::read(command).map_err(std::io::Error::other)?;
    let Some(interaction) = read else { return Ok(false) };
    let view = view(with_role_names(&discord, interaction.caller().clone()));
    if !interaction.is_for(&view) {
        return Ok(false);
    }
    let (http, view) = (discord.http(), view.with(command.clone()));
    let entry = interaction.entry(&view).filter(|entry| entry.has_handler());

    let responses = if let Some(suggestions) = interaction.suggest(&view) {
        vec![suggestions]
    } else if let Some(entry) = entry {
        let mut running = start(entry.is_synchronous(), interaction.clone(), view.clone());
        match tokio::time::timeout(DEFER_AFTER, &mut running).await {
            Ok(outcome) => interaction.respond(outcome.map_err(std::io::Error::other)?),
            Err(_) => {
                send(http, command, interaction.defer()).await?;
                interaction.respond_late(running.await.map_err(std::io::Error::other)?)
            }
        }
    } else {
        // The first response is the host's to give, so this one is never deferred.
        interaction.respond(interaction.run(&view).await)
    };
    let answered = !responses.is_empty();
    for response in responses {
        send(http, command, response).await?;
    }
    Ok(answered)
}

fn start(
    is_synchronous: bool,
    interaction: Interaction,
    view: View,
) -> JoinHandle<Result<Reply, Error>> {
    let run = async move {
        interaction.run_with(&view, |url| download(view.max_download_bytes(), url)).await
    };
    match is_synchronous {
        // On a worker thread, a slow plain function would hold up the very timer that defers it.
        true => tokio::task::spawn_blocking(|| tokio::runtime::Handle::current().block_on(run)),
        false => tokio::spawn(run),
    }
}
