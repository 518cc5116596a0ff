//! A channel as a room.

use crate::access::talk::SharedTerms;
use crate::bot::view::View;
use crate::value::traits::{InRoom, Traits};
use std::fmt::Display;

/// The [key](crate::Room::key) of a channel, a thread or a direct message. With it, `/reset` finds
/// the conversation that a room of your own keeps.
///
/// ```
/// assert_eq!(selfknow::discord::room_key(42), "discord:42");
/// ```
pub fn room_key(channel: impl Display) -> String {
    format!("discord:{channel}")
}

/// What Discord delivers in a channel.
pub fn room_traits() -> Traits {
    Traits::new()
        .with_history()
        .with_replies()
        .with_reactions()
        .with_embeds()
        .with_stickers()
        .with_files()
}

impl View {
    /// In the room of the caller's channel, if the bot talks and the host has named no other.
    pub(crate) fn in_discord_channel(&self) -> Option<Self> {
        self.get::<SharedTerms>().filter(|_| self.get::<InRoom>().is_none())?;
        Some(self.clone().in_room(room_key(self.caller().channel()?), room_traits()))
    }
}
