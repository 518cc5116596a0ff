//! A person's message in the form in which a conversation keeps it. This form is for good.

use crate::model::history::message::Message;
use crate::value::confirmation::without_tokens;
use crate::value::stored::{StoredEmbed, StoredFile};
use serde::{Deserialize, Serialize};
use std::time::{Duration, UNIX_EPOCH};

/// Its files have their addresses, and no content.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredMessage {
    /// `None` for the bot itself.
    author: Option<String>,
    pub(super) id: Option<String>,
    author_id: Option<String>,
    /// In microseconds since 1970, which tell apart the messages that have no ID.
    time: Option<u64>,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply_to: Option<Box<Self>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reactions: Vec<(String, u64)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    embeds: Vec<StoredEmbed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stickers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    voice: Option<StoredFile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    files: Vec<StoredFile>,
}

impl StoredMessage {
    /// Text past `max_bytes` could never be read back.
    pub(super) fn of(message: &Message, max_bytes: usize) -> Self {
        let store = StoredFile::without_content;
        Self {
            author: message.author.clone(),
            id: message.id.clone(),
            author_id: message.author_id.clone(),
            time: message
                .time
                .and_then(|it| it.duration_since(UNIX_EPOCH).ok()?.as_micros().try_into().ok()),
            text: without_tokens(&message.text[..message.text.floor_char_boundary(max_bytes)]),
            reply_to: message.reply_to().map(|it| Box::new(Self::of(it, max_bytes))),
            details: message.details.clone(),
            reactions: message.reactions.clone(),
            embeds: message.embeds.iter().map(|it| StoredEmbed::of(it, store)).collect(),
            stickers: message.stickers.clone(),
            voice: message.voice.as_ref().map(store),
            files: message.attachments.iter().map(store).collect(),
        }
    }

    pub(super) fn restore(self) -> Message {
        Message {
            author: self.author,
            id: self.id,
            author_id: self.author_id,
            time: self.time.and_then(|it| UNIX_EPOCH.checked_add(Duration::from_micros(it))),
            text: self.text,
            reply_to: self.reply_to.map(|it| Box::new(it.restore())),
            details: self.details,
            reactions: self.reactions,
            embeds: self.embeds.into_iter().filter_map(StoredEmbed::restore).collect(),
            stickers: self.stickers,
            voice: self.voice.and_then(StoredFile::restore),
            attachments: self.files.into_iter().filter_map(StoredFile::restore).collect(),
            calls: Vec::new(),
        }
    }
}
