//! The messages that come before those that a turn answers.

use super::record::{Heard, Item, Record, Said};
use super::timing::millis;
use crate::model::history::message::Message;
use std::collections::HashMap;

const REFUSED: &str = "The model's provider refused this message, so it is left out";

impl Record {
    /// For a platform with no history of its own.
    pub(super) fn messages(&self) -> Vec<Message> {
        let mut messages: Vec<Message> = Vec::new();
        for item in &self.items {
            let mut message = match item {
                Item::Heard(heard) => heard.recalled(heard.message.clone().restore()),
                Item::Said(said) => said.recalled(&messages),
            };
            self.link(&mut message);
            messages.push(message);
        }
        messages
    }

    /// An answer of several pages is one message here, so a reply to any page is one to the first.
    pub(super) fn link(&self, message: &mut Message) {
        let Some(id) = message.reply_to.as_mut().and_then(|it| it.id.as_mut()) else { return };
        let mut answers = self.said().filter_map(|said| said.posted.as_ref());
        if let Some(first) = answers.find(|ids| ids.contains(id)).and_then(|ids| ids.first()) {
            id.clone_from(first);
        }
    }

    /// The platform's messages since the last reset, with the calls that only the record has.
    /// `farewells` are the words that confirm a reset, which outlast a record that was lost.
    pub(super) fn fill_in(&self, mut fetched: Vec<Message>, farewells: &[String]) -> Vec<Message> {
        let known = Vec::from_iter(self.items.iter().flat_map(Item::ids));
        let is_known = |it: &Message| it.id.as_ref().is_some_and(|id| known.contains(&id));
        let is_farewell =
            |it: &Message| it.author.is_none() && farewells.contains(&it.text) && !is_known(it);
        fetched.drain(..fetched.iter().rposition(is_farewell).map_or(0, |at| at + 1));
        fetched
            .retain(|it| is_known(it) || self.reset.is_none() || it.time.map(millis) > self.reset);

        let ids = fetched.iter().enumerate().filter_map(|(at, it)| Some((it.id.clone()?, at)));
        let places: HashMap<String, usize> = ids.collect();
        let mut groups = Vec::from_iter(fetched.into_iter().map(|message| vec![message]));
        let mut last = None;
        for item in &self.items {
            let place = item.ids().iter().find_map(|id| places.get(id)).copied();
            match (item, place, last) {
                (Item::Heard(heard), Some(at), _) => {
                    groups[at][0] = heard.recalled(groups[at][0].clone())
                }
                (Item::Said(said), Some(at), _) => groups[at][0].calls.clone_from(&said.calls),
                // Its words were deleted or never sent, and its calls ran all the same.
                (Item::Said(said), None, Some(at)) if !said.calls.is_empty() => {
                    let group: &mut Vec<Message> = &mut groups[at];
                    group.push(Message { calls: said.calls.clone(), ..Message::own("") });
                }
                _ => {}
            }
            last = if let Item::Said(_) = item { place.or(last) } else { place };
        }
        groups.concat()
    }
}

impl Item {
    fn ids(&self) -> &[String] {
        match self {
            Self::Heard(heard) => heard.message.id.as_slice(),
            Self::Said(said) => said.posted.as_deref().unwrap_or_default(),
        }
    }
}

impl Heard {
    fn recalled(&self, message: Message) -> Message {
        if !self.was_refused {
            return message;
        }
        let Message { author, id, author_id, time, .. } = message;
        Message { author, id, author_id, time, ..Message::own("") }.with_detail(REFUSED, "")
    }
}

impl Said {
    fn recalled(&self, earlier: &[Message]) -> Message {
        let asked =
            self.answers.last().and_then(|id| earlier.iter().rfind(|it| it.id() == Some(id)));
        let id = self.posted.iter().flatten().next().cloned();
        let message = Message { id, calls: self.calls.clone(), ..Message::own(&self.text) };
        asked.cloned().into_iter().fold(message, Message::with_reply_to)
    }
}
