//! The searches that go by meaning too, and the briefing.

use super::view::{Reader, View};
use crate::entry::Entry;
use crate::render::brief::brief;
use crate::render::finder::Query;
use crate::render::guide::Guide;
use crate::search::{MAX_QUERY_CHARS, head};
use std::sync::Arc;

impl View {
    /// As [`guide_data`](Self::guide_data), with what the bot's [`Embedder`](crate::Embedder) finds. With none, or
    /// if it fails, the two are the same.
    pub async fn guide_by_meaning(&self, topic: &str) -> Guide {
        self.guide_for(Reader::Person, &self.query(topic).await)
    }

    /// The same for [`search`](Self::search). It has the guesses too, in their places.
    pub async fn search_by_meaning(&self, query: &str) -> Vec<Arc<Entry>> {
        self.finder(Reader::Person).search(&self.query(query).await)
    }

    /// The same for [`tools_for`](Self::tools_for).
    pub async fn tools_by_meaning(&self, message: &str, limit: usize) -> Vec<Arc<Entry>> {
        let tools = self.tools();
        if tools.len() <= limit {
            tools
        } else {
            self.pick_tools(&self.query(message).await, limit)
        }
    }

    /// The few facts about the bot that bear on one message, in 80 tokens or so, to put beside that
    /// message. It is empty if there are none. A [`Turn`](crate::Turn) does this by itself.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Settings};
    ///
    /// # pollster::block_on(async {
    /// let bot = Bot::builder().settings(Settings::new().with("short_term_limit", 20)).build()?;
    /// let view = bot.view(&Caller::in_dm("ada"));
    /// assert!(view.brief("Can you listen to my voice message?").await.contains("You cannot hear sound"));
    /// assert_eq!(view.brief("Good morning!").await, "");
    /// # Ok::<(), selfknow::Problems>(())
    /// # }).unwrap();
    /// ```
    pub async fn brief(&self, message: &str) -> String {
        self.brief_for(&self.query(message).await)
    }

    pub(crate) fn brief_for(&self, message: &Query) -> String {
        brief(self.scene(), self.finder(Reader::Model), message)
    }

    pub(crate) async fn query<'a>(&self, text: &'a str) -> Query<'a> {
        let text = head(text.trim(), MAX_QUERY_CHARS);
        let meanings = self.snapshot.blueprint.meanings.as_ref();
        let Some(meanings) = meanings.filter(|_| text.contains(char::is_alphanumeric)) else {
            return Query::words(text);
        };
        let nearness = meanings.nearness(&self.snapshot.catalog, &self.snapshot.space, text).await;
        #[cfg(feature = "tracing")]
        if let Err(error) = &nearness {
            tracing::warn!(%error, "searching by words alone");
        }
        Query { text, nearness: nearness.ok() }
    }
}
