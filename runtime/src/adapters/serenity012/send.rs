//! Hands messages to serenity. They go through its builders, since only those number the uploads.

use selfknow::discord::{Response, UPLOAD_LIMIT, messages};
use selfknow::{Attachment, Reply};
use serde_json::Value;
use serenity::all::{
    CacheHttp, ChannelId, CommandInteraction, CreateAllowedMentions, CreateAttachment,
    CreateInteractionResponse, CreateInteractionResponseFollowup, CreateInteractionResponseMessage,
    CreateMessage, EditInteractionResponse, Http, HttpError, Message, MessageReference,
    PremiumTier,
};
use std::collections::VecDeque;

/// Discord's code for a reply by a bot that may not read the channel's history.
const CANNOT_QUOTE: isize = 160_002;

/// Answers a message in its channel, split and with pings as for a
/// [command](selfknow::discord::Interaction::respond). An empty reply sends nothing, and nothing
/// sent this way is ephemeral.
///
/// Where the bot may not quote the message or upload a file, the text is sent without.
pub async fn reply(discord: impl CacheHttp, to: &Message, reply: &Reply) -> serenity::Result<()> {
    let reference = MessageReference::from(to).fail_if_not_exists(false);
    post(discord.http(), to.channel_id, Some(reference), upload_limit(&discord, to), reply).await
}

/// Only an answer to an interaction can be ephemeral, so here such a reply goes to a direct message.
#[cfg(feature = "endpoint")]
pub(super) async fn reply_discreetly(
    discord: &impl CacheHttp,
    to: &Message,
    answer: &Reply,
) -> serenity::Result<()> {
    if to.guild_id.is_none() || !answer.is_ephemeral() {
        return reply(discord, to, answer).await;
    }
    let direct = async {
        let channel = to.author.id.create_dm_channel(discord).await?;
        post(discord.http(), channel.id, None, UPLOAD_LIMIT, answer).await
    };
    let notice = match direct.await {
        Ok(()) => "Answered privately.",
        Err(error) if refusal_code(&error).is_none() => return Err(error),
        Err(_) => {
            "That answer is private. Allow direct messages, so that I can send such answers there."
        }
    };
    reply(discord, to, &Reply::new(notice)).await
}

async fn post(
    http: &Http,
    channel: ChannelId,
    mut reference: Option<MessageReference>,
    limit: u64,
    reply: &Reply,
) -> serenity::Result<()> {
    let mut waiting = VecDeque::from(messages(reply, limit));
    while let Some((content, files)) = waiting.pop_front() {
        let message = CreateMessage::new()
            .content(&content)
            .files(uploads(&files))
            .allowed_mentions(mentions(reply.allows_pings()));
        let message = reference.iter().cloned().fold(message, CreateMessage::reference_message);
        let Err(error) = channel.send_message(http, message).await else {
            reference = None;
            continue;
        };
        match refusal_code(&error) {
            Some(CANNOT_QUOTE) if reference.take().is_some() => {
                waiting.push_front((content, files))
            }
            Some(_) if !files.is_empty() => {
                let note = |file: &Attachment| {
                    format!("{:?} was not sent: Discord refused it.", file.name())
                };
                let text = files
                    .iter()
                    .fold(Reply::new(content), |text, file| text.with_note(&note(file)));
                messages(&text, limit).into_iter().rev().for_each(|page| waiting.push_front(page));
            }
            _ => return Err(error),
        }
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
    to: &CommandInteraction,
    response: Response,
) -> serenity::Result<()> {
    if http.application_id().is_none() {
        http.set_application_id(to.application_id);
    }
    let body = response.body();
    let message = body.get("data").unwrap_or(body);
    let Some(content) = message["content"].as_str() else {
        return http.create_interaction_response(to.id, &to.token, body, Vec::new()).await;
    };
    let (ephemeral, files) = (message.get("flags").is_some(), uploads(response.files()));
    let mentions = mentions(message["allowed_mentions"]["parse"] != Value::Array(Vec::new()));
    // Only a callback wraps its message.
    match (body.get("data"), response.method()) {
        (Some(_), _) => {
            let message = CreateInteractionResponseMessage::new().content(content).files(files);
            let message = message.allowed_mentions(mentions).ephemeral(ephemeral);
            to.create_response(http, CreateInteractionResponse::Message(message)).await
        }
        (None, "PATCH") => {
            let edit = EditInteractionResponse::new().content(content).allowed_mentions(mentions);
            let edit = files.into_iter().fold(edit, EditInteractionResponse::new_attachment);
            to.edit_response(http, edit).await.map(drop)
        }
        (None, _) => {
            let message = CreateInteractionResponseFollowup::new().content(content).files(files);
            let message = message.allowed_mentions(mentions).ephemeral(ephemeral);
            to.create_followup(http, message).await.map(drop)
        }
    }
}

fn mentions(pings: bool) -> CreateAllowedMentions {
    CreateAllowedMentions::new().all_users(pings).all_roles(pings)
}

fn uploads(files: &[Attachment]) -> Vec<CreateAttachment> {
    files.iter().map(|file| CreateAttachment::bytes(file.bytes(), file.name())).collect()
}
