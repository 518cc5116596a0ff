//! The guide's ranking, for the host's own uses.

use super::view::{Reader, View};
use crate::dispatch::execute::{meet_conditions, survive};
use crate::entry::Entry;
use crate::render::finder::Query;
use std::sync::Arc;

impl View {
    /// The commands and tools that answer a query, best first; none if nothing fits.
    ///
    /// Like the guide, it finds those that are restricted for this caller, and reads the first
    /// 1,000 characters. It never finds one that is hidden or switched off.
    ///
    /// An entry whose name or alias is the query comes first. The rest are scored by BM25F, so a rare word counts for
    /// more than a common one. A word counts most in names, aliases, keywords and topic titles, and then, in falling
    /// order, in summaries and limitations; in details and the group's name; in parameters; and in the group's
    /// description and the text of topics. If the best entries lack some words of a short query, and those that they
    /// have are common ones, nothing fits.
    ///
    /// | Typed | Finds | Because |
    /// |---|---|---|
    /// | `stopping`, `sold` | stop, sell | English word forms are known |
    /// | `погоду` | погода | Words that share their first five letters or more may differ at the end |
    /// | `webSearch` | `web_search` | Identifiers are split into words |
    /// | `forec` | forecast | Three letters or more match the start of a word, but never its inside |
    /// | `paly` | play | An unknown word may have one typo from four letters, and two from eight |
    /// | `cafe` | café | Accents, case and width are ignored |
    /// | `怎麼播放` | 播放歌曲 | Chinese, Japanese, Korean and Thai match by pairs of characters |
    /// | `随机` | 隨機 | Simplified and Traditional characters count as the same |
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
        self.finder(Reader::Person).search(&Query::words(query))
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
        self.finder(Reader::Person).complete(partial)
    }

    /// What a command's parameter [suggests](crate::Param::with_autocomplete) for half-typed text:
    /// at most 25 values. Its function runs only if this caller may run the command, and counts
    /// against no cooldown.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Context};
    ///
    /// async fn songs(_: &Context, typed: &str) -> Vec<&'static str> {
    ///     ["Naima", "Nardis", "So What"].into_iter().filter(|it| it.starts_with(typed)).collect()
    /// }
    ///
    /// /// Play a song.
    /// #[selfknow::command]
    /// fn play(
    ///     /// Its title.
    ///     #[autocomplete(songs)]
    ///     title: String,
    /// ) {}
    ///
    /// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
    /// let play = view.find_command("/play")?;
    /// assert_eq!(pollster::block_on(view.autocomplete(play, "title", "Na")), ["Naima", "Nardis"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub async fn autocomplete(&self, command: &Entry, param: &str, typed: &str) -> Vec<String> {
        // The bot's own entry has the restrictions of its groups too.
        let key = |entry: &Entry| (entry.kind, entry.source().label());
        let own = self.entries().find(|(it, _)| it.name == command.name && key(it) == key(command));
        let Some((entry, _)) = own.filter(|(_, status)| status.refusal().is_none()) else {
            return Vec::new();
        };
        let param = entry.params().iter().find(|it| it.name == param);
        let Some(completer) = param.and_then(|it| it.completer.as_ref()) else { return Vec::new() };
        if meet_conditions(entry, &self.context).await.is_err() {
            return Vec::new();
        }
        let mut context = self.context.clone();
        context.attach(self.clone());
        let mut values =
            survive(|| completer.0(context, typed.to_owned())).await.unwrap_or_default();
        values.truncate(selfknow_common::rules::MAX_OPTIONS);
        values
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
        self.pick_tools(&Query::words(message), limit)
    }

    pub(crate) fn pick_tools(&self, message: &Query, limit: usize) -> Vec<Arc<Entry>> {
        let mut toolbox = self.tools();
        if toolbox.len() <= limit {
            return toolbox;
        }
        toolbox.retain(|tool| tool.toolbox);
        let places = limit - toolbox.len().min(limit / 2);
        let mut best: Vec<_> =
            self.finder(Reader::Model).tools_for(message).take(places).cloned().collect();
        toolbox.retain(|tool| !best.iter().any(|chosen| Arc::ptr_eq(chosen, tool)));
        best.extend(toolbox);
        best.truncate(limit);
        best
    }
}
