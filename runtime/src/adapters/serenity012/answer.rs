//! Answers an interaction before Discord gives up on it.

use super::caller::with_role_names;
use super::click::Click;
use super::download::download;
use super::respond::{send, send_reply};
use selfknow::discord::{DEFER_AFTER, Interaction};
use selfknow::{Bot, Caller, Confirmation, Error, ErrorKind, Reply, View};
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
/// A click on Approve or Decline takes the buttons away, and a turn that waited for it goes on.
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

    if let (Incoming::Component(click), Some(line)) = (incoming, interaction.button())
        && Confirmation::is_answer(line)
    {
        let room =
            Click { http, incoming, click, interaction: &interaction, has_responded: false.into() };
        return Ok(view
            .handle(room, selfknow::Incoming::clicked(line))
            .await
            .map_err(std::io::Error::other)?);
    } else if let Some(suggestions) = interaction.complete(&view).await {
        return send(http, incoming, &suggestions).await.map(|_| true);
    }

    let (outcome, is_late) = match entry {
        Some(entry) => {
            let mut running = start(entry.is_synchronous(), interaction.clone(), view.clone());
            match tokio::time::timeout(DEFER_AFTER, &mut running).await {
                Ok(ran) => (ran, false),
                Err(_) => {
                    send(http, incoming, &interaction.defer()).await?;
                    (running.await, true)
                }
            }
        }
        // The first response is the host's to give, so this one is never deferred.
        None => (Ok(interaction.run(&view).await), false),
    };
    let reply = match outcome.map_err(std::io::Error::other)? {
        Ok(reply) => reply,
        Err(error)
            if matches!(error.kind(), ErrorKind::HandledElsewhere | ErrorKind::NotACommand) =>
        {
            return Ok(false);
        }
        Err(error) => error.reply().ephemeral(),
    };
    let respond = if is_late { Interaction::respond_late } else { Interaction::respond };
    send_reply(http, incoming, &reply, |reply| respond(&interaction, Ok(reply.clone()))).await?;
    Ok(true)
}

fn start(
    may_block: bool,
    interaction: Interaction,
    view: View,
) -> JoinHandle<Result<Reply, Error>> {
    let run = async move {
        interaction.run_with(&view, |url| download(view.max_download_bytes(), url)).await
    };
    match may_block {
        // On a worker thread, a slow plain function would hold up the very timer that defers it.
        true => tokio::task::spawn_blocking(|| tokio::runtime::Handle::current().block_on(run)),
        false => tokio::spawn(run),
    }
}
