//! The earlier messages of a thread or a direct message.

use super::message::is_written;
use super::room::{Origin, SlackRoom};
use super::{list, text};
use selfknow::{Error, Message};
use serde_json::Value;

const PAGE: usize = 200;
const MAX_PAGES: usize = 10;

/// Room for those that came while the message waited.
const LATER: usize = 20;

impl SlackRoom {
    pub(super) async fn earlier(&self, limit: usize) -> Result<Vec<Message>, Error> {
        let Origin::Message(id) = &self.origin else { return Ok(Vec::new()) };
        let mut all = match &self.thread {
            Some(parent) if parent == id => Vec::new(),
            Some(parent) => self.fetch("conversations.replies", parent, usize::MAX).await?,
            None => {
                let newest_first =
                    self.fetch("conversations.history", "", limit.saturating_add(LATER)).await?;
                newest_first.into_iter().rev().collect()
            }
        };
        all.retain(is_written);
        let end = all.iter().position(|it| it["ts"] == *id).map_or(all.len(), |at| at + 1);
        let mut messages = Vec::new();
        for message in &all[end.saturating_sub(limit)..all.len().min(end + LATER)] {
            messages.push(self.session.convert(message).await);
        }
        Ok(messages)
    }

    /// In Slack's order, until there are `enough`. A thread starts at its oldest.
    async fn fetch(&self, method: &str, parent: &str, enough: usize) -> Result<Vec<Value>, Error> {
        let (mut all, mut cursor) = (Vec::<Value>::new(), String::new());
        for _ in 0..MAX_PAGES {
            let size = PAGE.min(enough).to_string();
            let query = [
                ("channel", &*self.channel),
                ("ts", parent),
                ("limit", &size),
                ("cursor", &cursor),
            ];
            let page = self.session.api.get(method, &query).await?;
            // Each page of a thread starts with its parent again.
            let is_first = all.is_empty();
            all.extend(
                list(&page["messages"]).iter().filter(|it| is_first || it["ts"] != parent).cloned(),
            );
            text(&page["response_metadata"]["next_cursor"]).clone_into(&mut cursor);
            if cursor.is_empty() || all.len() >= enough {
                return Ok(all);
            }
        }
        match parent {
            "" => Ok(all),
            _ => Err(Error::failed("The thread is too long to read to its end.")),
        }
    }
}
