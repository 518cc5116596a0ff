//! A chat message, from any platform.

use super::past_call::PastCall;
use crate::value::attachment::Attachment;
use crate::value::embed::Embed;
use std::time::{SystemTime, UNIX_EPOCH};

/// A chat message, from any platform. Give it all that the platform sent: the settings decide
/// what the model sees.
///
/// ```
/// use selfknow::{Attachment, Message};
///
/// let message = Message::new("Ada", "Here it is")
///     .with_reply_to(Message::new("Grace", "Do you have the list?"))
///     .with_reaction("👍", 2)
///     .with_attachment(Attachment::new("list.txt", "milk"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// `None` for the bot itself.
    pub(crate) author: Option<String>,
    pub(crate) id: Option<String>,
    pub(crate) author_id: Option<String>,
    pub(crate) time: Option<SystemTime>,
    pub(crate) text: String,
    pub(crate) reply_to: Option<Box<Message>>,
    pub(crate) reactions: Vec<(String, u64)>,
    pub(crate) embeds: Vec<Embed>,
    pub(crate) stickers: Vec<String>,
    pub(crate) voice: Option<Attachment>,
    pub(crate) attachments: Vec<Attachment>,
    /// Each has a heading and a text.
    pub(crate) details: Vec<(String, String)>,
    /// What the bot did before it wrote this.
    pub(crate) calls: Vec<PastCall>,
}

impl Message {
    /// A message by someone other than this bot. The text may be empty.
    pub fn new(author: impl Into<String>, text: impl Into<String>) -> Self {
        Self { author: Some(author.into()), ..Self::own(text) }
    }

    /// A message that this bot wrote. No choice of name lets another author pass for it.
    pub fn own(text: impl Into<String>) -> Self {
        Self {
            author: None,
            id: None,
            author_id: None,
            time: None,
            text: text.into(),
            reply_to: None,
            reactions: Vec::new(),
            embeds: Vec::new(),
            stickers: Vec::new(),
            voice: None,
            attachments: Vec::new(),
            details: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// Sets its ID, by which a tool can name it and a chain of replies is followed.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Sets its author's ID, which tells two people of one name apart.
    #[must_use]
    pub fn with_author_id(self, id: impl Into<String>) -> Self {
        Self { author_id: Some(id.into()), ..self }
    }

    /// Sets when it was sent. The model reads it in UTC.
    #[must_use]
    pub fn with_time(self, time: SystemTime) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Sets the message that this one answers, without whatever that one answered.
    #[must_use]
    pub fn with_reply_to(self, original: Message) -> Self {
        Self { reply_to: Some(Box::new(Self { reply_to: None, ..original })), ..self }
    }

    /// Adds an emoji, or the name of a custom one, and how many people reacted with it.
    #[must_use]
    pub fn with_reaction(mut self, emoji: impl Into<String>, count: u64) -> Self {
        self.reactions.push((emoji.into(), count));
        self
    }

    /// Adds a link preview or a rich card.
    #[must_use]
    pub fn with_embed(mut self, embed: Embed) -> Self {
        self.embeds.push(embed);
        self
    }

    /// Adds a sticker, by its name or its emoji.
    #[must_use]
    pub fn with_sticker(mut self, name: impl Into<String>) -> Self {
        self.stickers.push(name.into());
        self
    }

    /// Sets the recording of a voice message. It is opened if the bot has a kind for its type.
    #[must_use]
    pub fn with_voice(self, recording: Attachment) -> Self {
        Self { voice: Some(recording), ..self }
    }

    /// Adds a file, downloaded or not.
    #[must_use]
    pub fn with_attachment(mut self, file: Attachment) -> Self {
        self.attachments.push(file);
        self
    }

    /// Adds something else that came with it, such as a location, a contact or the words that it
    /// quotes. The heading is yours, and the text may be anyone's.
    #[must_use]
    pub fn with_detail(mut self, heading: &'static str, text: impl Into<String>) -> Self {
        self.details.push((heading.to_owned(), text.into()));
        self
    }

    /// What tells it from the others in its chat: its ID, or failing that its time.
    pub(crate) fn key(&self) -> String {
        let micros = || self.time?.duration_since(UNIX_EPOCH).ok().map(|it| it.as_micros());
        self.id.clone().unwrap_or_else(|| format!("at {}", micros().unwrap_or_default()))
    }

    /// Whether its key tells it from other messages.
    pub(crate) fn has_key(&self) -> bool {
        self.id.is_some() || self.time.is_some()
    }

    /// Who wrote it; `None` if this bot did.
    pub(crate) fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// The platform's ID for it.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The platform's ID for its author.
    pub(crate) fn author_id(&self) -> Option<&str> {
        self.author_id.as_deref()
    }

    /// What was written.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The message that it answers.
    pub(crate) fn reply_to(&self) -> Option<&Self> {
        self.reply_to.as_deref()
    }
}
