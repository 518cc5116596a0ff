//! Telegram gives a bot no history, so the messages that pass by are remembered.

use super::caller::sender;
use super::files::attached;
use selfknow::telegram::command_text;
use selfknow::{Bot, Embed, Message};
use std::collections::{HashMap, VecDeque};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, UNIX_EPOCH};
use teloxide::types::{self as telegram, ChatId, Me, ThreadId};

/// At least this many of the latest chats are remembered, and at most twice as many.
const MIN_CHATS: usize = 1000;

/// How many messages of a chat are kept in which to follow a chain of replies.
const CHAIN_WINDOW: usize = 200;

type Place = (ChatId, Option<ThreadId>);

#[derive(Default)]
pub(super) struct Memory(Mutex<Chats>);

#[derive(Default)]
struct Chats {
    recent: HashMap<Place, VecDeque<Message>>,
    /// Forgotten when `recent` is next full.
    older: HashMap<Place, VecDeque<Message>>,
}

impl Memory {
    /// `answers` is the message that one of the bot's own was written for.
    pub(super) fn note(
        &self,
        bot: &Bot,
        me: &Me,
        message: &telegram::Message,
        answers: Option<&telegram::Message>,
    ) {
        let view = bot.view(&sender(answers.unwrap_or(message)));
        let least = if view.reads_reply_chain() { CHAIN_WINDOW } else { 1 };
        let limit = view.history_limit().unwrap_or(0).max(least);
        // In a forum, every message answers the one that opened its topic.
        let original =
            answers.or(message.reply_to_message()).filter(|it| it.forum_topic_created().is_none());
        let original = original.map(|original| convert(bot, me, original));
        let converted =
            original.into_iter().fold(convert(bot, me, message), Message::with_reply_to);

        let mut chats = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (place, Chats { recent, older }) = (place(answers.unwrap_or(message)), &mut *chats);
        let mut messages =
            recent.remove(&place).or_else(|| older.remove(&place)).unwrap_or_default();
        // More than one branch may see a message.
        if messages.back().is_none_or(|last| last.id() != converted.id()) {
            messages.push_back(converted);
        }
        messages.drain(..messages.len().saturating_sub(limit));
        if recent.len() >= MIN_CHATS {
            *older = std::mem::take(recent);
        }
        recent.insert(place, messages);
    }

    /// The chat in which a message stands, oldest first.
    pub(super) fn around(&self, message: &telegram::Message) -> Vec<Message> {
        let (chats, place) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), place(message));
        chats
            .recent
            .get(&place)
            .or(chats.older.get(&place))
            .into_iter()
            .flatten()
            .cloned()
            .collect()
    }
}

fn place(message: &telegram::Message) -> Place {
    (message.chat.id, super::send::topic(message))
}

fn convert(bot: &Bot, me: &Me, message: &telegram::Message) -> Message {
    let written = message.text().or(message.caption()).unwrap_or_default();
    let written: String =
        written.split_inclusive(char::is_whitespace).map(|word| unspelled(bot, me, word)).collect();
    let (text, forwarded) = match message.forward_origin() {
        Some(_) => {
            (String::new(), Some(Embed::new().with_title("Forwarded").with_description(written)))
        }
        None => (written, None),
    };
    let converted = match (&message.sender_chat, &message.from) {
        (None, Some(user)) if user.id == me.id => Message::own(text),
        (None, Some(user)) => {
            Message::new(user.full_name(), text).with_author_id(user.id.to_string())
        }
        (sender, _) => {
            let chat = sender.as_ref().unwrap_or(&message.chat);
            Message::new(chat.title().unwrap_or_default(), text).with_author_id(chat.id.to_string())
        }
    };
    // teloxide does not turn on the feature of chrono that converts to a `SystemTime`.
    let time = UNIX_EPOCH + Duration::from_secs(message.date.timestamp().try_into().unwrap_or(0));
    let converted = converted.with_id(message.id.to_string()).with_time(time);
    let converted = forwarded.into_iter().fold(converted, Message::with_embed);
    let sticker = message.sticker().map(|sticker| sticker.emoji.as_deref().unwrap_or_default());
    let converted = sticker.into_iter().fold(converted, Message::with_sticker);
    let add =
        if message.voice().is_some() { Message::with_voice } else { Message::with_attachment };
    attached(message).into_iter().fold(converted, add)
}

/// The model knows each command by its own name, and its reply is respelled on the way out.
fn unspelled(bot: &Bot, me: &Me, word: &str) -> String {
    let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    let username = me.user.username.as_deref().unwrap_or_default();
    command_text(bot, name, username)
        .map_or_else(|| word.to_owned(), |own| own + &word[name.len()..])
}
