//! Which of the messages that the host has the model reads.

use super::message::Message;
use crate::settings::resolved::HistorySettings;
use crate::text::MAX_QUOTED;
use std::collections::HashMap;

pub(super) struct Selection {
    /// In order.
    pub(super) places: Vec<usize>,
    /// The message whose original is not among the others, and is read whole before it. That is
    /// what "What is this?" under an old picture is about.
    pub(super) with_original: Option<usize>,
}

impl Selection {
    pub(super) fn of(messages: &[Message], settings: &HistorySettings, taken: usize) -> Self {
        let limit = settings.limit.unwrap_or(usize::MAX).saturating_sub(taken);
        let last = messages.len().checked_sub(1);
        let named = messages.iter().enumerate().filter_map(|(at, it)| Some((it.id()?, at)));
        let named: HashMap<&str, usize> = named.collect();
        let original_of = |at: &usize| {
            named.get(messages[*at].reply_to()?.id()?).copied().filter(|original| original < at)
        };
        let mut places: Vec<usize> = match settings.reply_chain {
            true => std::iter::successors(last, original_of).take(limit).collect(),
            false => (0..messages.len()).rev().take(limit).collect(),
        };
        let reader = match settings.reply_chain {
            true => places.last().filter(|_| places.len() < limit),
            false => places.first().filter(|_| settings.replies),
        };
        let with_original = reader.copied().filter(|at| {
            let has_more = |it: &Message| settings.reply_chain || it.has_more_than_its_gist();
            // With no IDs to go by, an equal message is the original.
            let is_read =
                |it: &Message| it.id().is_none() && places.iter().any(|at| messages[*at] == *it);
            messages[*at].reply_to().is_some_and(|it| has_more(it) && !is_read(it))
                && original_of(at).is_none_or(|original| !places.contains(&original))
        });
        places.reverse();
        Self { places, with_original }
    }

    pub(super) fn take(self, messages: Vec<Message>) -> Vec<Message> {
        let mut kept = Vec::new();
        for (at, message) in messages.into_iter().enumerate() {
            if self.with_original == Some(at) {
                kept.splice(..0, message.reply_to().cloned());
            }
            kept.extend(self.places.binary_search(&at).is_ok().then_some(message));
        }
        kept
    }
}

impl Message {
    fn has_more_than_its_gist(&self) -> bool {
        self.text.chars().nth(MAX_QUOTED).is_some()
            || self.voice.is_some()
            || !(self.embeds.is_empty() && self.attachments.is_empty() && self.details.is_empty())
    }
}
