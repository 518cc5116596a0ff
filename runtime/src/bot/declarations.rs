//! What the host declares of the world around a bot: its agents, its platforms, and the settings
//! that are not the bot's.

use super::builder::Builder;
use crate::catalog::agents::Reservation;
use crate::catalog::review::Platform;
use crate::entry::Entry;
use crate::text::strings;
use crate::value::problem::{Code, Location};
use std::sync::Arc;

impl Builder {
    /// Declares the bot's agents, so that [`check`](crate::Bot::check) finds a tool that is meant
    /// for one that does not exist.
    pub fn agents(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.blueprint.agents.declared.extend(strings(names));
        self
    }

    /// Keeps the tools that `picks` chooses for these agents, as `agents(..)` on each would. It
    /// reaches the tools that you did not write: the guide's, those of skills and the workspace,
    /// and those that are added later.
    ///
    /// A tool that names its own agents keeps those. One that several calls pick is for all their
    /// agents.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let bot = Bot::builder()
    ///     .entry(Entry::tool("deploy", "Put the site online."))
    ///     .agents(["coder", "reviewer"])
    ///     .reserve_tools(["coder"], |tool| !tool.is_read_only())
    ///     .build()?;
    /// let reviewer = bot.view(&Caller::in_dm("ada")).with_agent("reviewer");
    /// assert!(reviewer.tools().iter().map(|tool| tool.name()).eq(["get_bot_guide"]));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    #[track_caller]
    pub fn reserve_tools(
        mut self,
        agents: impl IntoIterator<Item = impl Into<String>>,
        picks: impl Fn(&Entry) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (agents, location): (Vec<_>, _) = (strings(agents).collect(), Location::caller());
        if agents.is_empty() {
            let message = "tools are reserved for no agent; name at least one, or switch them off";
            self.problems.push(location.problem(Code::Definition, message));
        }
        self.blueprint.agents.reservations.push(Reservation {
            agents,
            picks: Arc::new(picks),
            location,
        });
        self
    }

    /// Says which platforms' limits [`check`](crate::Bot::check) holds the bot to. Until this is
    /// called, that is Discord and Telegram; an empty list means none.
    ///
    /// ```
    /// use selfknow::{Bot, Entry, Platform};
    ///
    /// // Telegram would spell both as /now_playing.
    /// let twins = ["now playing", "now-playing"].map(|name| Entry::command(name, "Name the song."));
    /// Bot::builder().entries(twins).platforms([Platform::Discord]).build()?.check()?;
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn platforms(mut self, platforms: impl IntoIterator<Item = Platform>) -> Self {
        self.blueprint.standards.platforms.get_or_insert_default().extend(platforms);
        self
    }

    /// Puts all commands under one, as in `/dj play`, since Slack shares their names across a
    /// workspace and takes only 50. It also names [`Platform::Slack`].
    ///
    /// All that the bot says uses that spelling, and so do the commands that your descriptions
    /// mention. A button's line and [`run`](crate::View::run) take either.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Entry};
    ///
    /// let bot = Bot::builder().entry(Entry::command("play", "Start a song.")).slack_command("dj").build()?;
    /// assert!(bot.view(&Caller::in_dm("ada")).about().contains("/dj play"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn slack_command(mut self, name: &str) -> Self {
        let name = name.trim().trim_start_matches('/').to_lowercase();
        self.blueprint.parts.umbrella = Some(format!("/{name} "));
        self.platforms([Platform::Slack])
    }

    /// Names dotted settings keys that your own code reads, so that they and all below them are
    /// no [warning](crate::Bot::warnings).
    ///
    /// ```
    /// use selfknow::{Bot, Settings};
    ///
    /// let settings = Settings::new().with("attachments.embeds.colour", "blue");
    /// Bot::builder().settings(settings).own_settings(["attachments.embeds.colour"]).build()?.check()?;
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn own_settings(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.blueprint.own_keys.extend(strings(keys));
        self
    }

    /// Names the dotted settings keys, or whole sections, that a server may set past the bot's own
    /// value. Otherwise a server can only switch things off and lower limits.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Settings};
    ///
    /// let limit = |messages: u32| Settings::new().with("short_term_limit", messages);
    /// let bot = Bot::builder().settings(limit(20)).servers_may_raise(["short_term_limit"]).build()?;
    /// let view = bot.view(&Caller::in_guild("ada", "42")).with_settings(limit(50))?;
    /// assert_eq!(view.history_limit(), Some(50));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn servers_may_raise(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.blueprint.raisable_keys.extend(strings(keys));
        self
    }
}
