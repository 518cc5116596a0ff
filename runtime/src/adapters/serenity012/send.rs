//! Hands messages to serenity. They go through its builders, since only those number the uploads.

use super::content::Content;
use selfknow::Reply;
use selfknow::discord::{UPLOAD_LIMIT, message_bodies};
use serenity::all::{
    CacheHttp, ChannelId, CreateMessage, Http, HttpError, Message, MessageReference, PremiumTier,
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
    reply_in_channel(&discord, to, reply).await.map(drop)
}

/// The same, and gives the IDs of the messages.
pub(super) async fn reply_in_channel(
    discord: &impl CacheHttp,
    to: &Message,
    reply: &Reply,
) -> serenity::Result<Vec<String>> {
    let reference = MessageReference::from(to).fail_if_not_exists(false);
    post(discord.http(), to.channel_id, Some(reference), upload_limit(discord, to), reply).await
}

pub(super) async fn post(
    http: &Http,
    channel: ChannelId,
    mut reference: Option<MessageReference>,
    limit: u64,
    reply: &Reply,
) -> serenity::Result<Vec<String>> {
    let (mut waiting, mut posted) = (VecDeque::from(message_bodies(reply, limit)), Vec::new());
    while let Some((body, files)) = waiting.pop_front() {
        let it = Content::read(&body, &files)?;
        let (text, is_rich) = (it.text.clone(), !it.embeds.is_empty() || !it.rows.is_empty());
        let message = CreateMessage::new().content(it.text).files(it.files).embeds(it.embeds);
        let message = message.components(it.rows).allowed_mentions(it.mentions);
        let message = reference.iter().cloned().fold(message, CreateMessage::reference_message);
        let error = match channel.send_message(http, message).await {
            Ok(sent) => {
                posted.push(sent.id.to_string());
                reference = None;
                continue;
            }
            Err(error) => error,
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
    Ok(posted)
}

pub(super) fn refusal_code(error: &serenity::Error) -> Option<isize> {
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
