//! Telegram's messages as the model gets them.

use super::files::attached;
use selfknow::telegram::command_text;
use selfknow::{Bot, Message};
use std::time::{Duration, UNIX_EPOCH};
use teloxide::types::{
    self as telegram, Location, Me, MessageEntityKind, MessageKind, MessageOrigin,
};

/// `None` for a notice, such as that someone has joined.
pub(super) fn convert(bot: &Bot, me: &Me, message: &telegram::Message) -> Option<Message> {
    let is_written = matches!(message.kind, MessageKind::Common(_) | MessageKind::Dice(_));
    if !is_written || message.chat_migration().is_some() {
        return None;
    }
    // In a forum, every message answers the one that opened its topic.
    let original = message.reply_to_message().filter(|it| it.forum_topic_created().is_none());
    let original = original.map(|original| alone(bot, me, original));
    Some(original.into_iter().fold(alone(bot, me, message), Message::with_reply_to))
}

fn alone(bot: &Bot, me: &Me, message: &telegram::Message) -> Message {
    let written = with_links(message);
    let written: String =
        written.split_inclusive(char::is_whitespace).map(|word| unspelled(bot, me, word)).collect();
    let converted = match message.forward_origin() {
        Some(origin) => by_its_sender(me, message, String::new())
            .with_detail("Forwarded from", author_of(origin))
            .with_detail("The forwarded message", written),
        None => by_its_sender(me, message, written),
    };
    // teloxide does not turn on the feature of chrono that converts to a `SystemTime`.
    let time = UNIX_EPOCH + Duration::from_secs(message.date.timestamp().try_into().unwrap_or(0));
    let mut converted = converted.with_id(message.id.to_string()).with_time(time);
    if let Some(quote) = message.quote() {
        converted = converted
            .with_detail("It quotes these words of the message that it answers", &quote.text);
    }
    match (message.sticker(), attached(message), other_content(message)) {
        (Some(sticker), ..) => converted.with_sticker(sticker.emoji.as_deref().unwrap_or_default()),
        (_, Some(file), _) if message.voice().is_some() => converted.with_voice(file),
        (_, Some(file), _) => converted.with_attachment(file),
        (.., Some((heading, text))) => converted.with_detail(heading, text),
        _ => converted,
    }
}

fn by_its_sender(me: &Me, message: &telegram::Message, text: String) -> Message {
    match (&message.sender_chat, &message.from) {
        (None, Some(user)) if user.id == me.id => Message::own(text),
        (None, Some(user)) => {
            Message::new(user.full_name(), text).with_author_id(user.id.to_string())
        }
        (sender, _) => {
            let chat = sender.as_ref().unwrap_or(&message.chat);
            Message::new(chat.title().unwrap_or_default(), text).with_author_id(chat.id.to_string())
        }
    }
}

fn author_of(origin: &MessageOrigin) -> String {
    match origin {
        MessageOrigin::User { sender_user, .. } => sender_user.full_name(),
        MessageOrigin::HiddenUser { sender_user_name, .. } => sender_user_name.clone(),
        MessageOrigin::Chat { sender_chat: chat, .. } | MessageOrigin::Channel { chat, .. } => {
            chat.title().unwrap_or_default().to_owned()
        }
    }
}

/// The text, with what each linked word leads to after it.
fn with_links(message: &telegram::Message) -> String {
    let text = message.text().or(message.caption()).unwrap_or_default();
    let entities = message.entities().or(message.caption_entities()).unwrap_or_default();
    let links = Vec::from_iter(entities.iter().filter_map(|entity| {
        let target = match &entity.kind {
            MessageEntityKind::TextLink { url } => format!(" ({url})"),
            MessageEntityKind::TextMention { user } => format!(" (user {})", user.id),
            _ => return None,
        };
        Some((entity.offset.saturating_add(entity.length), target))
    }));
    let (mut written, mut units) = (String::new(), 0);
    for c in text.chars() {
        written.push(c);
        units += c.len_utf16();
        written.extend(links.iter().filter(|(end, _)| *end == units).map(|(_, target)| &**target));
    }
    written
}

/// What a message holds that is neither text nor a file, with a heading for it.
fn other_content(message: &telegram::Message) -> Option<(&'static str, String)> {
    let place = |it: &Location| format!("latitude {}, longitude {}", it.latitude, it.longitude);
    Some(if let Some(venue) = message.venue() {
        ("A place", format!("{}, {}, {}", venue.title, venue.address, place(&venue.location)))
    } else if let Some(location) = message.location() {
        ("A location", place(location))
    } else if let Some(contact) = message.contact() {
        let name =
            format!("{} {}", contact.first_name, contact.last_name.as_deref().unwrap_or_default());
        ("A contact", format!("{}, {}", name.trim_end(), contact.phone_number))
    } else if let Some(poll) = message.poll() {
        let options = poll.options.iter().map(|option| format!("\n- {}", option.text));
        ("A poll", [poll.question.clone()].into_iter().chain(options).collect())
    } else if let Some(dice) = message.dice() {
        ("A throw of a die", dice.value.to_string())
    } else if message.text().is_none() {
        ("Something that is not passed on, such as a story or a game", String::new())
    } else {
        return None;
    })
}

/// The model knows each command by its own name, and its reply is respelled on the way out.
fn unspelled(bot: &Bot, me: &Me, word: &str) -> String {
    let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    let username = me.user.username.as_deref().unwrap_or_default();
    command_text(bot, name, username)
        .map_or_else(|| word.to_owned(), |own| own + &word[name.len()..])
}
