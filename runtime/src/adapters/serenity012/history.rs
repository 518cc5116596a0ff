//! Discord's messages as the model gets them.

use super::download::download;
use selfknow::{Attachment, Embed, Message, Part, View};
use serenity::all::{self as discord, CacheHttp, GetMessages, MessageFlags, ReactionType, UserId};

/// The messages that Discord gives for one request.
const PAGE: usize = 100;

/// The chat up to and including `latest`, as [parts for the model](View::history).
///
/// It fetches as many messages as `short_term_limit` keeps, or none if that is not set, and
/// downloads only the files that the view would open. One that fails to download becomes a note.
/// Discord blanks what does not mention the bot unless it has the `MESSAGE_CONTENT` intent.
pub async fn history(
    discord: impl CacheHttp,
    view: &View,
    latest: &discord::Message,
) -> serenity::Result<Vec<Part>> {
    let me = match discord.cache().map(|cache| cache.current_user().id) {
        Some(me) => me,
        None => discord.http().get_current_user().await?.id,
    };
    let (mut messages, mut oldest) = (vec![message(latest, me)], latest.id);
    while let wanted @ 1.. =
        view.history_limit().unwrap_or(0).saturating_sub(messages.len()).min(PAGE)
    {
        let request = GetMessages::new().before(oldest).limit(wanted as u8);
        let page = latest.channel_id.messages(discord.http(), request).await?;
        messages.extend(page.iter().map(|earlier| message(earlier, me)));
        match page.last() {
            Some(last) if page.len() == wanted => oldest = last.id,
            _ => break,
        }
    }
    messages.reverse();
    let download = |file: Attachment| download(view, file.url().unwrap_or_default().to_owned());
    Ok(view.history_downloading(messages, download).await)
}

/// Converts one message, for a bot that gathers history its own way. `me` is the bot's user.
///
/// A mention of a user gains their name, as in `<@1001> (Ada)`; a forwarded message becomes an
/// embed; files have their URLs and no content.
pub fn message(message: &discord::Message, me: UserId) -> Message {
    let mut converted = words(message, me);
    if let Some(original) = &message.referenced_message {
        converted = converted.with_reply_to(words(original, me));
    }
    for reaction in &message.reactions {
        let emoji = match &reaction.reaction_type {
            ReactionType::Custom { name: Some(name), .. } => format!(":{name}:"),
            other => other.to_string(),
        };
        converted = converted.with_reaction(emoji, reaction.count);
    }
    let forwarded = message.message_snapshots.iter();
    let forwarded =
        forwarded.map(|it| Embed::new().with_title("Forwarded").with_description(&it.content));
    converted =
        message.embeds.iter().map(embed).chain(forwarded).fold(converted, Message::with_embed);
    converted =
        message.sticker_items.iter().map(|it| &it.name).fold(converted, Message::with_sticker);

    let is_voice =
        message.flags.is_some_and(|flags| flags.contains(MessageFlags::IS_VOICE_MESSAGE));
    let files = message.attachments.iter().map(|file| {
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
