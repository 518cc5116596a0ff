//! Hands messages to serenity. They go through its builders, since only those number the uploads.

use super::content::Content;
use selfknow::discord::{UPLOAD_LIMIT, message_bodies, room_traits};
use selfknow::{Reply, Traits};
use serenity::all::{
    CacheHttp, ChannelId, CreateAllowedMentions, CreateMessage, EditMessage, Http, HttpError,
    Message, MessageId, MessageReference, PremiumTier, StatusCode,
};
use std::collections::VecDeque;
use std::time::Duration;

/// Discord's code for a reply by a bot that may not read the channel's history.
const CANNOT_QUOTE: isize = 160_002;
const UNKNOWN_MESSAGE: isize = 10_008;

/// Discord publishes no limit for edits. Five in five seconds is what it has been seen to allow.
const EDIT_GAP: Duration = Duration::from_millis(1200);
const MAX_CONTENT: usize = 2000;

pub(super) fn traits() -> Traits {
    room_traits().with_edits(EDIT_GAP, MAX_CONTENT)
}

/// Answers a message in its channel, split and with pings as for a
/// [command](selfknow::discord::Interaction::respond). An empty reply sends nothing, and nothing
/// sent this way is ephemeral.
///
/// Where the bot may not quote the message or upload a file, the text is sent without. Embeds and
/// buttons that Discord refuses become text.
pub async fn reply(discord: impl CacheHttp, to: &Message, reply: &Reply) -> serenity::Result<()> {
    reply_in_channel(&discord, to, &[], reply).await.map(drop)
}

/// The same in the place of the messages `stale`, and gives the IDs of those that hold it.
pub(super) async fn reply_in_channel(
    discord: &impl CacheHttp,
    to: &Message,
    stale: &[String],
    reply: &Reply,
) -> serenity::Result<Vec<String>> {
    let reference = MessageReference::from(to).fail_if_not_exists(false);
    post(discord.http(), to.channel_id, Some(reference), upload_limit(discord, to), stale, reply)
        .await
}

pub(super) async fn post(
    http: &Http,
    channel: ChannelId,
    mut reference: Option<MessageReference>,
    limit: u64,
    stale: &[String],
    reply: &Reply,
) -> serenity::Result<Vec<String>> {
    let (mut waiting, mut posted) = (VecDeque::from(message_bodies(reply, limit)), Vec::new());
    let mut stale = VecDeque::from_iter(stale.iter().filter_map(|id| id.parse::<MessageId>().ok()));
    while let Some((body, files)) = waiting.pop_front() {
        let it = Content::read(&body, &files)?;
        let (text, is_rich) = (it.text.clone(), !it.embeds.is_empty() || !it.rows.is_empty());
        let sent = match stale.front() {
            // Without its own list, an edit gets the default mentions back.
            Some(id) => {
                let edit =
                    EditMessage::new().content(it.text).embeds(it.embeds).components(it.rows);
                let edit = it.files.into_iter().fold(edit, EditMessage::new_attachment);
                let edit = edit.allowed_mentions(CreateAllowedMentions::new());
                patiently(|| channel.edit_message(http, *id, edit.clone())).await
            }
            None => {
                let message =
                    CreateMessage::new().content(it.text).files(it.files).embeds(it.embeds);
                let message = message.components(it.rows).allowed_mentions(it.mentions);
                let message =
                    reference.iter().cloned().fold(message, CreateMessage::reference_message);
                patiently(|| channel.send_message(http, message.clone())).await
            }
        };
        let error = match sent {
            Ok(sent) => {
                posted.push(stale.pop_front().unwrap_or(sent.id).to_string());
                reference = None;
                continue;
            }
            Err(error) => error,
        };
        let instead = match refusal_code(&error) {
            Some(UNKNOWN_MESSAGE) if stale.pop_front().is_some() => vec![(body, files)],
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
    for id in stale {
        // The reply is out, and must not be sent again for this.
        let _ = patiently(|| channel.delete_message(http, id)).await;
    }
    Ok(posted)
}

/// serenity waits out a rate limit itself, unless the host has turned that off. Then it does not
/// pass on how long to wait.
async fn patiently<T, F>(request: impl Fn() -> F) -> serenity::Result<T>
where
    F: Future<Output = serenity::Result<T>>,
{
    for seconds in [1, 2, 4, 8, 16, 32, 64] {
        match request().await {
            Err(serenity::Error::Http(error))
                if error.status_code() == Some(StatusCode::TOO_MANY_REQUESTS) =>
            {
                tokio::time::sleep(Duration::from_secs(seconds)).await;
            }
            sent => return sent,
        }
    }
    request().await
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
