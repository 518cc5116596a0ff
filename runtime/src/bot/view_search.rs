//! The guide's ranking, for the host's own uses.

use super::view::View;
use crate::entry::Entry;
use std::sync::Arc;

impl View {
    /// The commands and tools that answer a query, best first; none if nothing fits.
    ///
    /// Like the guide, it finds those that are restricted for this caller, and reads the first
    /// 1,000 characters. It never finds one that is hidden or switched off.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let bot = Bot::builder().entry(Entry::command("remind", "Set a reminder.")).build()?;
    /// let view = bot.view(&Caller::in_dm("ada"));
    /// assert_eq!(view.search("remnders")[0].name(), "remind");
    /// assert!(view.search("order a pizza").is_empty());
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn search(&self, query: &str) -> Vec<Arc<Entry>> {
        self.finder().search(query)
    }

    /// Names of commands and titles of topics for half-typed text, best first, for autocomplete.
    /// Names that start with the text come first, and empty text gives them all.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let bot = Bot::builder().entry(Entry::command("queue show", "List what is next.")).build()?;
    /// assert_eq!(bot.view(&Caller::in_dm("ada")).complete("/queu"), ["queue show"]);
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn complete(&self, partial: &str) -> Vec<String> {
        self.finder().complete(partial)
    }

    /// At most `limit` tools for a message, for a bot that has more than a provider takes.
    ///
    /// If they all fit, this is [`tools`](Self::tools), so a provider's cache holds. Otherwise it
    /// is the tools that share a word with the message, best first, and then those about the
    /// toolbox, such as `get_bot_guide`, for which up to half the places are kept.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let bot = Bot::builder()
    ///     .entry(Entry::tool("forecast", "Get tomorrow's weather."))
    ///     .entry(Entry::tool("roll", "Roll dice."))
    ///     .build()?;
    /// let tools = bot.view(&Caller::in_dm("ada")).tools_for("How's the weather in Oslo?", 2);
    /// assert_eq!([tools[0].name(), tools[1].name()], ["forecast", "get_bot_guide"]);
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn tools_for(&self, message: &str, limit: usize) -> Vec<Arc<Entry>> {
        let mut toolbox = self.tools();
        if toolbox.len() <= limit {
            return toolbox;
        }
        toolbox.retain(|tool| tool.toolbox);
        let places = limit - toolbox.len().min(limit / 2);
        let mut best: Vec<_> = self.finder().tools_for(message).take(places).cloned().collect();
        toolbox.retain(|tool| !best.iter().any(|chosen| Arc::ptr_eq(chosen, tool)));
        best.extend(toolbox);
        best.truncate(limit);
        best
    }
}
