//! What a platform delivers in one conversation.

use std::time::Duration;

/// What a [`Room`](crate::Room) delivers and can do. The About block promises no more than this.
///
/// ```
/// let traits = selfknow::Traits::new().with_replies().with_files();
/// assert_ne!(traits, selfknow::Traits::new());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Traits {
    pub(crate) history: bool,
    pub(crate) replies: bool,
    pub(crate) reactions: bool,
    pub(crate) embeds: bool,
    pub(crate) embed_pictures: bool,
    pub(crate) stickers: bool,
    pub(crate) files: bool,
    pub(crate) private_replies: bool,
    pub(crate) public_help: bool,
    pub(crate) only_when_addressed: bool,
    pub(crate) one_to_one: bool,
    pub(crate) outside_conversations: bool,
    pub(crate) edits: Option<Edits>,
    /// Whether the host's own code stands in for a platform.
    pub(crate) is_direct: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edits {
    pub(crate) gap: Duration,
    pub(crate) characters: usize,
}

impl Traits {
    /// Those of a room that delivers only text, and keeps no history.
    pub fn new() -> Self {
        Self::default()
    }

    /// The platform keeps the messages, and [`Room::history`](crate::Room::history) fetches them.
    pub fn with_history(self) -> Self {
        Self { history: true, ..self }
    }

    /// A message comes with the one that it answers.
    pub fn with_replies(self) -> Self {
        Self { replies: true, ..self }
    }

    /// A message comes with its reactions.
    pub fn with_reactions(self) -> Self {
        Self { reactions: true, ..self }
    }

    /// A message comes with its link previews and cards.
    pub fn with_embeds(self) -> Self {
        Self { embed_pictures: true, ..self.with_embed_text() }
    }

    /// The same, without their pictures.
    pub fn with_embed_text(self) -> Self {
        Self { embeds: true, ..self }
    }

    /// A message comes with its stickers.
    pub fn with_stickers(self) -> Self {
        Self { stickers: true, ..self }
    }

    /// A message comes with its files.
    pub fn with_files(self) -> Self {
        Self { files: true, ..self }
    }

    /// [`Room::edit`](crate::Room::edit) works, so an answer is shown as it is written. The draft
    /// changes at most once in each `gap`, and goes on into another message past this many `characters`.
    pub fn with_edits(self, gap: Duration, characters: usize) -> Self {
        Self { edits: Some(Edits { gap, characters }), ..self }
    }

    /// A reply for the caller alone is shown in the room itself. Without this, it is taken to go to
    /// a direct message, and the room is told that it did.
    pub fn with_private_replies(self) -> Self {
        Self { private_replies: true, ..self }
    }

    /// `/help` is answered for everyone, unless the caller may read topics that others may not.
    pub fn with_public_help(self) -> Self {
        Self { public_help: true, ..self }
    }

    /// The platform may withhold the messages that are not meant for the bot.
    pub fn only_when_addressed(self) -> Self {
        Self { only_when_addressed: true, ..self }
    }

    /// Nobody but the caller is there, even if they count as a member of a server.
    pub fn one_to_one(self) -> Self {
        Self { one_to_one: true, ..self }
    }

    /// Only commands and clicks come here, as to a channel whose conversations are its threads. Nothing
    /// is remembered, and `/reset` says that there is nothing to forget.
    pub fn outside_conversations(self) -> Self {
        Self { outside_conversations: true, ..self }
    }
}

/// Attached to a view that is used in one conversation.
pub(crate) struct InRoom {
    pub(crate) key: String,
    pub(crate) traits: Traits,
}
