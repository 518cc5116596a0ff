//! Answers an interaction before Discord gives up on it.

use super::caller::with_role_names;
use super::download::download;
use super::send::send;
use selfknow::discord::{DEFER_AFTER, Interaction};
use selfknow::{Bot, Caller, Error, Reply, View};
use serenity::all::{CacheHttp, Interaction as Incoming};
use tokio::task::JoinHandle;

/// Answers an interaction if it is for one of the bot's commands or buttons, and says whether it did. A
/// handler that takes over [1.5 seconds](DEFER_AFTER) is deferred, and then has 15 minutes.
///
/// Anything else gives `false`, with nothing sent: your own buttons, commands that the bot does not know,
/// and those that it only describes, once the caller has passed their restrictions.
///
/// File arguments are downloaded first. Roles count by ID and, from the cache, by name. A handler
/// may take `&CommandInteraction`, if you declare it with [`per_call`](selfknow::Builder::per_call).
/// A click brings a `ComponentInteraction` in its place.
///
/// If the view has a `Chat`, as state or attached, a turn that waited for approval goes on.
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
    let read = match interaction {
        Incoming::Command(command) | Incoming::Autocomplete(command) => Interaction::read(command),
        Incoming::Component(click) => Interaction::read(click),
        _ => return Ok(false),
    };
    let (incoming, read) = (interaction, read.map_err(std::io::Error::other)?);
    let Some(interaction) = read else { return Ok(false) };
    let view = view(with_role_names(&discord, interaction.caller().clone()));
    if !interaction.is_for(&view) {
        return Ok(false);
    }
    let view = match incoming {
        Incoming::Command(command) | Incoming::Autocomplete(command) => view.with(command.clone()),
        Incoming::Component(click) => view.with(click.clone()),
        _ => view,
    };
    let (http, entry) = (discord.http(), interaction.entry(&view).filter(|it| it.has_handler()));

    let (responses, cause) = if let Some(suggestions) = interaction.complete(&view).await {
        (vec![suggestions], None)
    } else if let Some(entry) = entry {
        // A click may approve a call of any handler.
        let may_block = entry.is_synchronous() || interaction.button().is_some();
        let mut running = start(may_block, interaction.clone(), view.clone());
        match tokio::time::timeout(DEFER_AFTER, &mut running).await {
            Ok(ran) => {
                let (outcome, cause) = ran.map_err(std::io::Error::other)?;
                (interaction.respond(outcome), cause)
            }
            Err(_) => {
                send(http, incoming, interaction.defer()).await?;
                let (outcome, cause) = running.await.map_err(std::io::Error::other)?;
                (interaction.respond_late(outcome), cause)
            }
        }
    } else {
        // The first response is the host's to give, so this one is never deferred.
        (interaction.respond(interaction.run(&view).await), None)
    };
    let answered = !responses.is_empty();
    for response in responses {
        send(http, incoming, response).await?;
    }
    cause.map_or(Ok(answered), |cause| Err(std::io::Error::other(cause).into()))
}

/// The outcome, and the cause if a turn went on and then failed.
type Ran = (Result<Reply, Error>, Option<Error>);

fn start(may_block: bool, interaction: Interaction, view: View) -> JoinHandle<Ran> {
    let run = async move {
        #[cfg(feature = "endpoint")]
        if let Some((chat, line)) = view.get::<selfknow::Chat>().zip(interaction.button())
            && let Some(resumed) = chat.resume(&view, line).await.transpose()
        {
            let cause = resumed.as_ref().ok().and_then(|outcome| outcome.error().cloned());
            return (resumed.map(|outcome| outcome.reply().clone()), cause);
        }
        (interaction.run_with(&view, |url| download(view.max_download_bytes(), url)).await, None)
    };
    match may_block {
        // On a worker thread, a slow plain function would hold up the very timer that defers it.
        true => tokio::task::spawn_blocking(|| tokio::runtime::Handle::current().block_on(run)),
        false => tokio::spawn(run),
    }
}
