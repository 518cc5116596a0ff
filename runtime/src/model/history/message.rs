//! A chat message, from any platform.

use crate::value::attachment::Attachment;
use crate::value::embed::Embed;
use std::time::SystemTime;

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
    pub(super) author: Option<String>,
    pub(super) id: Option<String>,
    pub(super) author_id: Option<String>,
    pub(super) time: Option<SystemTime>,
    pub(super) text: String,
    pub(super) reply_to: Option<Box<Message>>,
    pub(super) reactions: Vec<(String, u64)>,
    pub(super) embeds: Vec<Embed>,
    pub(super) stickers: Vec<String>,
    pub(super) voice: Option<Attachment>,
    pub(super) attachments: Vec<Attachment>,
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
