//! A chat message, from any platform.

use crate::model::history::embed::Embed;
use crate::value::attachment::Attachment;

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
/// assert_eq!(message.author(), Some("Ada"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// `None` for the bot itself.
    pub(super) author: Option<String>,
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
            text: text.into(),
            reply_to: None,
            reactions: Vec::new(),
            embeds: Vec::new(),
            stickers: Vec::new(),
            voice: None,
            attachments: Vec::new(),
        }
    }

    /// Sets the message that this one answers. The model sees its author and how its text begins.
    #[must_use]
    pub fn with_reply_to(self, original: Message) -> Self {
        let original = Self { author: original.author, ..Self::own(original.text) };
        Self { reply_to: Some(Box::new(original)), ..self }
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
    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// What was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files that came with it.
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// The author and the text of the message that it answers.
    pub fn reply_to(&self) -> Option<&Self> {
        self.reply_to.as_deref()
    }

    /// Each emoji with its count.
    pub fn reactions(&self) -> &[(String, u64)] {
        &self.reactions
    }

    /// Its link previews and cards.
    pub fn embeds(&self) -> &[Embed] {
        &self.embeds
    }

    /// The names of its stickers.
    pub fn stickers(&self) -> &[String] {
        &self.stickers
    }

    /// The recording, if it is a voice message.
    pub fn voice(&self) -> Option<&Attachment> {
        self.voice.as_ref()
    }
}
