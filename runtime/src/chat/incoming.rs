//! What has happened in a room.

use crate::model::history::message::Message;
use crate::value::attachment::Attachment;
use std::time::SystemTime;

/// What has happened in a [`Room`](crate::Room). Give each message its ID where it has one, so that
/// a second delivery runs nothing again.
///
/// ```
/// use selfknow::{Incoming, Message};
///
/// let question = Incoming::addressed(Message::new("Ada", "What is playing?").with_id("17"));
/// let command = Incoming::command(Message::new("Ada", "!skip").with_id("18"), "/skip");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Incoming {
    pub(super) event: Event,
    pub(super) album: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Event {
    Addressed(Message),
    Overheard(Message),
    Edited(Message),
    /// A line to run. A click has no message.
    Command(Option<Message>, String),
}

impl Incoming {
    /// A message for the bot to answer: a direct message, a mention or a reply to it.
    pub fn addressed(message: Message) -> Self {
        Self::of(Event::Addressed(dated(message)))
    }

    /// Any other message. It is remembered if the platform has no history of its own.
    pub fn overheard(message: Message) -> Self {
        Self::of(Event::Overheard(dated(message)))
    }

    /// The new form of the message that has this one's ID. It is not answered again.
    pub fn edited(message: Message) -> Self {
        Self::of(Event::Edited(message))
    }

    /// A message that is a command. `line` is as [`View::run`](crate::View::run) takes it. The
    /// command gets the message's files or, if it has none, those of the message that it answers.
    pub fn command(message: Message, line: impl Into<String>) -> Self {
        Self::of(Event::Command(Some(dated(message)), line.into()))
    }

    /// A click on a [button](crate::Button), with its line.
    pub fn clicked(line: impl Into<String>) -> Self {
        Self::of(Event::Command(None, line.into()))
    }

    /// Says that the message is one of several that were sent as one. The bot waits a moment for the
    /// rest, and answers them together.
    pub fn in_album(self, id: impl Into<String>) -> Self {
        Self { album: Some(id.into()), ..self }
    }

    fn of(event: Event) -> Self {
        Self { event, album: None }
    }
}

fn dated(mut message: Message) -> Message {
    message.time.get_or_insert_with(SystemTime::now);
    message
}

pub(super) fn files_of(message: &Message) -> Vec<Attachment> {
    let own = |it: &Message| Vec::from_iter(it.voice.iter().chain(&it.attachments).cloned());
    let mut lists = [message].into_iter().chain(message.reply_to()).map(own);
    lists.find(|files| !files.is_empty()).unwrap_or_default()
}
