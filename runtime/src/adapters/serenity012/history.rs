//! Discord's messages as the model gets them.

use super::download::download;
use selfknow::{Attachment, Embed, Message, Part, View};
use serenity::all::{
    self as discord, CacheHttp, ChannelId, GetMessages, Http, MessageFlags, MessageId, MessageType,
    ReactionType, UserId,
};
use std::time::{Duration, UNIX_EPOCH};

/// The messages that Discord gives for one request.
const PAGE: usize = 100;

/// The chat up to and including `latest`, as [parts for the model](View::history).
///
/// It fetches as many messages as `short_term_limit` keeps, or none if that is not set; with
/// `history.reply_chain`, it follows the replies. It downloads only the files that the view would open. One that fails to download becomes a note.
/// Discord blanks what does not mention the bot unless it has the `MESSAGE_CONTENT` intent.
pub async fn history(
    discord: impl CacheHttp,
    view: &View,
    latest: &discord::Message,
) -> serenity::Result<Vec<Part>> {
    let (me, count) = (me(&discord).await?, view.history_limit().unwrap_or(0).saturating_sub(1));
    let earlier =
        earlier(discord.http(), latest, Some(latest.id), count, view.reads_reply_chain()).await?;
    let messages = Vec::from_iter(earlier.iter().chain([latest]).map(|it| message(it, me)));
    let limit = view.max_download_bytes();
    let download = |file: Attachment| download(limit, file.url().unwrap_or_default().to_owned());
    Ok(view.history_downloading(messages, download).await)
}

pub(super) async fn me(discord: &impl CacheHttp) -> serenity::Result<UserId> {
    match discord.cache().map(|cache| cache.current_user().id) {
        Some(me) => Ok(me),
        None => Ok(discord.http().get_current_user().await?.id),
    }
}

/// Oldest first: the chain of replies that leads to `latest`, or else the last of its channel.
pub(super) async fn earlier(
    http: &Http,
    latest: &discord::Message,
    before: Option<MessageId>,
    count: usize,
    follows_replies: bool,
) -> serenity::Result<Vec<discord::Message>> {
    let mut messages = match follows_replies {
        true => chain(http, latest, count).await,
        false => preceding(http, latest.channel_id, before, count).await?,
    };
    messages.reverse();
    Ok(messages)
}

/// Latest first.
async fn preceding(
    http: &Http,
    channel: ChannelId,
    before: Option<MessageId>,
    count: usize,
) -> serenity::Result<Vec<discord::Message>> {
    let mut messages: Vec<discord::Message> = Vec::new();
    while let wanted @ 1.. = count.saturating_sub(messages.len()).min(PAGE) {
        let before = messages.last().map(|it| it.id).or(before);
        let request = before.into_iter().fold(GetMessages::new(), GetMessages::before);
        let page = channel.messages(http, request.limit(wanted as u8)).await?;
        let is_last = page.len() < wanted;
        messages.extend(page);
        if is_last {
            break;
        }
    }
    Ok(messages)
}

/// Latest first. It ends at a message that has been deleted.
async fn chain(http: &Http, latest: &discord::Message, count: usize) -> Vec<discord::Message> {
    let mut messages = Vec::new();
    while messages.len() < count {
        let reply: &discord::Message = messages.last().unwrap_or(latest);
        let reference =
            reply.message_reference.as_ref().filter(|_| reply.kind == MessageType::InlineReply);
        // A message comes with its original, but that one comes without its own.
        let original = match (&reply.referenced_message, reference.and_then(|it| it.message_id)) {
            (Some(original), _) => Some((**original).clone()),
            (None, Some(id)) => http.get_message(reply.channel_id, id).await.ok(),
            (None, None) => None,
        };
        let Some(original) = original else { break };
        messages.push(original);
    }
    for at in (1..messages.len()).rev() {
        let mut original = messages[at].clone();
        original.referenced_message = None;
        messages[at - 1].referenced_message = Some(Box::new(original));
    }
    messages
}

/// Converts one message, for a bot that gathers history its own way. `me` is the bot's user.
///
/// A mention of a user gains their name, as in `<@1001> (Ada)`; a forwarded message becomes an
/// embed, and keeps its own embeds and files; files have their URLs and no content.
pub fn message(message: &discord::Message, me: UserId) -> Message {
    // A thread that was made from a post starts with an empty message that points to it.
    if let (MessageType::ThreadStarterMessage, Some(post)) =
        (message.kind, &message.referenced_message)
    {
        return alone(post, me);
    }
    let original = message.referenced_message.iter().map(|original| alone(original, me));
    original.fold(alone(message, me), Message::with_reply_to)
}

fn alone(message: &discord::Message, me: UserId) -> Message {
    let time = u64::try_from(message.timestamp.unix_timestamp()).ok();
    let time = time.and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds)));
    let mut converted = time
        .into_iter()
        .fold(words(message, me).with_id(message.id.to_string()), Message::with_time);
    for reaction in &message.reactions {
        let emoji = match &reaction.reaction_type {
            ReactionType::Custom { name: Some(name), .. } => format!(":{name}:"),
            other => other.to_string(),
        };
        converted = converted.with_reaction(emoji, reaction.count);
    }
    converted = with_content(
        converted,
        &message.embeds,
        &message.sticker_items,
        &message.attachments,
        message.flags,
    );
    message.message_snapshots.iter().fold(converted, |converted, it| {
        let forwarded = converted
            .with_embed(Embed::new().with_title("Forwarded").with_description(&it.content));
        with_content(forwarded, &it.embeds, &it.sticker_items, &it.attachments, it.flags)
    })
}

fn with_content(
    converted: Message,
    embeds: &[discord::Embed],
    stickers: &[discord::StickerItem],
    files: &[discord::Attachment],
    flags: Option<MessageFlags>,
) -> Message {
    let converted = embeds.iter().map(embed).fold(converted, Message::with_embed);
    let converted = stickers.iter().map(|it| &it.name).fold(converted, Message::with_sticker);
    let is_voice = flags.is_some_and(|flags| flags.contains(MessageFlags::IS_VOICE_MESSAGE));
    let files = files.iter().map(|file| {
        let remote = Attachment::remote(&file.filename, file.size.into(), &file.url);
        file.content_type.iter().fold(remote, Attachment::with_mime)
    });
    files.fold(converted, if is_voice { Message::with_voice } else { Message::with_attachment })
}

fn words(message: &discord::Message, me: UserId) -> Message {
    // One pass, so that a name which looks like a mention is not taken for one.
    let pieces = message.content.split_inclusive('>').map(|piece| {
        let id = piece.rsplit_once("<@").map(|(_, id)| id.trim_matches(['!', '>']));
        match message.mentions.iter().find(|user| id == Some(&user.id.to_string())) {
            Some(user) => format!("{piece} ({})", user.display_name()),
            None => piece.to_owned(),
        }
    });
    let text: String = pieces.collect();
    if message.author.id == me {
        Message::own(text)
    } else {
        // Fetched messages lack the nickname, and one person must have one name throughout.
        Message::new(message.author.display_name(), text)
            .with_author_id(message.author.id.to_string())
    }
}

fn embed(embed: &discord::Embed) -> Embed {
    let mut converted = Embed::new()
        .with_title(embed.title.as_deref().unwrap_or_default())
        .with_url(embed.url.as_deref().unwrap_or_default())
        .with_description(embed.description.as_deref().unwrap_or_default());
    let author = embed.author.iter().map(|author| ("Author", &author.name));
    let fields = embed.fields.iter().map(|field| (field.name.as_str(), &field.value));
    let footer = embed.footer.iter().map(|footer| ("Footer", &footer.text));
    for (name, value) in author.chain(fields).chain(footer) {
        converted = converted.with_field(name, value);
    }
    // Only Discord's copy is fetched: the original address is whatever the sender chose.
    let image = embed.image.iter().filter_map(|image| image.proxy_url.as_ref());
    let thumbnail = embed.thumbnail.iter().filter_map(|image| image.proxy_url.as_ref());
    let pictures = image.chain(thumbnail).map(|url| {
        let path = url.split('?').next().unwrap_or_default();
        Attachment::remote(path.rsplit('/').next().unwrap_or_default(), 0, url)
    });
    pictures.fold(converted, Embed::with_image)
}
