//! Answers a mention through a model.

use super::Failure;
use super::caller::caller;
use super::download::download;
use super::history::{gather, me, message as convert};
use super::send::reply_discreetly;
use selfknow::{Attachment, Bot, Caller, Chat, ErrorKind, Part, Turn, View};
use serenity::all::{CacheHttp, ChannelId, Http, Message, MessageType, UserId};
use std::convert::Infallible;
use std::time::Duration;

/// Discord shows "typing…" for ten seconds.
const TYPING_EVERY: Duration = Duration::from_secs(8);

/// Answers a message through a model if it mentions the bot or is a direct message, and says
/// whether it did. It fetches the [history](super::history) and its files, shows "typing…", runs
/// the [`Turn`], and sends the pages and files. Other bots and text commands are left alone.
///
/// After a failure the person has been sent a short notice, and the error is the cause. A handler
/// may take `&Message`, if you declare it with [`per_call`](selfknow::Builder::per_call).
///
/// ```
/// use serenity::all::{Context, Message};
///
/// async fn message(bot: &selfknow::Bot, chat: &selfknow::Chat, ctx: Context, message: Message) {
///     if let Err(cause) = selfknow::serenity012::converse(&ctx, bot, chat, &message).await {
///         eprintln!("could not answer: {cause}");
///     }
/// }
/// ```
pub async fn converse(
    discord: impl CacheHttp,
    bot: &Bot,
    chat: &Chat,
    message: &Message,
) -> Result<bool, Failure> {
    converse_with(discord, chat, message, |caller| bot.view(&caller)).await
}

/// Like [`converse`], with a view that you make: to name the bot's owner, or to attach values.
pub async fn converse_with(
    discord: impl CacheHttp,
    chat: &Chat,
    message: &Message,
    view: impl FnOnce(Caller) -> View,
) -> Result<bool, Failure> {
    let is_written = matches!(message.kind, MessageType::Regular | MessageType::InlineReply);
    if message.author.bot || !is_written {
        return Ok(false);
    }
    let me = me(&discord).await?;
    if !is_addressed(&discord, message, me) {
        return Ok(false);
    }
    let view = view(caller(&discord, message)).with(message.clone());
    if is_text_command(&view, &message.content) {
        return Ok(false);
    }
    let mut turn = chat.turn(&view);
    let thinking = async {
        let unfetched;
        (turn, unfetched) = with_history(turn, &discord, message, me).await;
        let ran = turn.run(chat.endpoint()).await;
        (turn.outcome(), ran, unfetched)
    };
    let (outcome, ran, unfetched) =
        while_typing(discord.http(), message.channel_id, thinking).await;
    let sent = reply_discreetly(&discord, &view, message, outcome.reply()).await;
    ran?;
    sent.and(unfetched)?;
    Ok(true)
}

fn is_addressed(discord: &impl CacheHttp, message: &Message, me: UserId) -> bool {
    let Some(guild) = message.guild_id else { return true };
    // Discord offers the bot's own role under the same name, and people pick either.
    let is_own_role = |role| {
        let guild = discord.cache().and_then(|cache| cache.guild(guild));
        guild.is_some_and(|it| it.roles.get(role).is_some_and(|role| role.tags.bot_id == Some(me)))
    };
    message.mentions_user_id(me) || message.mention_roles.iter().any(is_own_role)
}

/// A slash command that arrives as text is run by nobody, so the model may as well explain.
fn is_text_command(view: &View, text: &str) -> bool {
    let found = view.find_command(text).map_err(|error| error.kind());
    !text.trim_start().starts_with('/') && matches!(found, Ok(_) | Err(ErrorKind::Refused))
}

/// If the earlier messages cannot be fetched, the model is told so, and answers this one.
async fn with_history(
    turn: Turn,
    discord: &impl CacheHttp,
    latest: &Message,
    me: UserId,
) -> (Turn, serenity::Result<()>) {
    let limit = turn.view().max_download_bytes();
    let turn = turn.with_download(move |file: Attachment| {
        download(limit, file.url().unwrap_or_default().to_owned())
    });
    match gather(discord.http(), turn.view(), latest, me).await {
        Ok(messages) => (turn.with_history(messages), Ok(())),
        Err(error) => {
            let note = Part::text("[The earlier messages could not be fetched.]");
            (turn.with_history([convert(latest, me)]).with_parts([note]), Err(error))
        }
    }
}

async fn while_typing<T>(http: &Http, channel: ChannelId, work: impl Future<Output = T>) -> T {
    // The answer matters, and this does not.
    let show = async || drop(channel.broadcast_typing(http).await);
    let keep_showing = async {
        loop {
            tokio::time::sleep(TYPING_EVERY).await;
            show().await;
        }
    };
    // One that arrived after the answer would linger.
    show().await;
    tokio::select! {
        output = work => output,
        never = keep_showing => match never as Infallible {},
    }
}
