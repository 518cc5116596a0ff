//! Hands messages to serenity. They go through its builders, since only those number the uploads.

use super::content::Content;
use selfknow::Reply;
use selfknow::discord::{Response, UPLOAD_LIMIT, message_bodies};
use serenity::all::{
    Builder, CacheHttp, ChannelId, CreateInteractionResponse, CreateInteractionResponseFollowup,
    CreateInteractionResponseMessage, CreateMessage, EditInteractionResponse, Http, HttpError,
    Interaction, Message, MessageReference, PremiumTier,
};
use std::collections::VecDeque;

/// Discord's code for a reply by a bot that may not read the channel's history.
const CANNOT_QUOTE: isize = 160_002;

/// Answers a message in its channel, split and with pings as for a
/// [command](selfknow::discord::Interaction::respond). An empty reply sends nothing, and nothing
/// sent this way is ephemeral.
///
/// Where the bot may not quote the message or upload a file, the text is sent without. Embeds and
/// buttons that Discord refuses become text.
pub async fn reply(discord: impl CacheHttp, to: &Message, reply: &Reply) -> serenity::Result<()> {
    let reference = MessageReference::from(to).fail_if_not_exists(false);
    post(discord.http(), to.channel_id, Some(reference), upload_limit(&discord, to), reply).await
}

/// Only an answer to an interaction can be ephemeral, so here such a reply goes to a direct message.
#[cfg(feature = "endpoint")]
pub(super) async fn reply_discreetly(
    discord: &impl CacheHttp,
    view: &selfknow::View,
    to: &Message,
    answer: &Reply,
) -> serenity::Result<()> {
    if to.guild_id.is_none() || !answer.is_ephemeral() {
        return reply(discord, to, answer).await;
    }
    let mut answer = answer.clone();
    let buttons = answer.take_answer_buttons();
    let direct = async {
        let channel = to.author.id.create_dm_channel(discord).await?;
        post(discord.http(), channel.id, None, UPLOAD_LIMIT, &answer).await
    };
    let say = |notice| Reply::new(view.translate(notice, &[]));
    let notice = match direct.await {
        Ok(()) if buttons.is_empty() => say("Answered privately."),
        Ok(()) => {
            let notice = say("I have asked you privately. Answer here.");
            buttons.into_iter().fold(notice, Reply::with_button)
        }
        Err(error) if refusal_code(&error).is_none() => return Err(error),
        Err(_) => say(
            "That answer is private. Allow direct messages, so that I can send such answers there.",
        ),
    };
    reply(discord, to, &notice).await
}

async fn post(
    http: &Http,
    channel: ChannelId,
    mut reference: Option<MessageReference>,
    limit: u64,
    reply: &Reply,
) -> serenity::Result<()> {
    let mut waiting = VecDeque::from(message_bodies(reply, limit));
    while let Some((body, files)) = waiting.pop_front() {
        let it = Content::read(&body, &files)?;
        let (text, is_rich) = (it.text.clone(), !it.embeds.is_empty() || !it.rows.is_empty());
        let message = CreateMessage::new().content(it.text).files(it.files).embeds(it.embeds);
        let message = message.components(it.rows).allowed_mentions(it.mentions);
        let message = reference.iter().cloned().fold(message, CreateMessage::reference_message);
        let Err(error) = channel.send_message(http, message).await else {
            reference = None;
            continue;
        };
        let instead = match refusal_code(&error) {
            Some(CANNOT_QUOTE) if reference.take().is_some() => vec![(body, files)],
            Some(_) if is_rich => {
                let again = files.into_iter().fold(Reply::new(text), Reply::with_file);
                let again = reply.embeds().iter().cloned().fold(again, Reply::with_embed);
                message_bodies(
                    &reply.buttons().iter().cloned().fold(again, Reply::with_button).to_plain(),
                    limit,
                )
            }
            Some(_) if !files.is_empty() => {
                let notes = files
                    .iter()
                    .map(|it| format!("{:?} was not sent: Discord refused it.", it.name()));
                message_bodies(
                    &notes.fold(Reply::new(text), |text, note| text.with_note(&note)),
                    limit,
                )
            }
            _ => return Err(error),
        };
        instead.into_iter().rev().for_each(|message| waiting.push_front(message));
    }
    Ok(())
}

fn refusal_code(error: &serenity::Error) -> Option<isize> {
    match error {
        serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) => {
            response.status_code.is_client_error().then_some(response.error.code)
        }
        _ => None,
    }
}

/// Boosted servers take larger files.
fn upload_limit(discord: &impl CacheHttp, to: &Message) -> u64 {
    match to.guild_id.and_then(|guild| Some(discord.cache()?.guild(guild)?.premium_tier)) {
        Some(PremiumTier::Tier2) => 50 << 20,
        Some(PremiumTier::Tier3) => 100 << 20,
        _ => UPLOAD_LIMIT,
    }
}

pub(super) async fn send(
    http: &Http,
    to: &Interaction,
    response: Response,
) -> serenity::Result<()> {
    if http.application_id().is_none() {
        http.set_application_id(to.application_id());
    }
    let (body, id, token) = (response.body(), to.id(), to.token());
    let message = body.get("data").unwrap_or(body);
    if message.get("content").is_none() {
        return http.create_interaction_response(id, token, body, Vec::new()).await;
    }
    let it = Content::read(message, response.files())?;
    // Only a callback wraps its message.
    match (body.get("data"), response.method()) {
        (Some(_), _) => {
            let message = CreateInteractionResponseMessage::new().content(it.text).files(it.files);
            let message = message.embeds(it.embeds).components(it.rows);
            let message = message.allowed_mentions(it.mentions).ephemeral(it.is_ephemeral);
            CreateInteractionResponse::Message(message).execute(http, (id, token)).await
        }
        (None, "PATCH") => {
            let edit =
                EditInteractionResponse::new().content(it.text).allowed_mentions(it.mentions);
            let edit = it.files.into_iter().fold(edit, EditInteractionResponse::new_attachment);
            edit.embeds(it.embeds).components(it.rows).execute(http, token).await.map(drop)
        }
        (None, _) => {
            let message = CreateInteractionResponseFollowup::new().content(it.text).files(it.files);
            let message = message.embeds(it.embeds).components(it.rows);
            let message = message.allowed_mentions(it.mentions).ephemeral(it.is_ephemeral);
            message.execute(http, (None, token)).await.map(drop)
        }
    }
}
