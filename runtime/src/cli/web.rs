//! The `web` subcommand.

use super::Outcome;
use super::stale::compare;
use crate::Bot;
use std::path::PathBuf;

/// The subcommand's own name. `web` is an alias, as only an alias can be taken back.
pub(super) const NAME: &str = "web-page";
pub(super) const ALIAS: &str = "web";

#[derive(clap::Args, Clone, Debug)]
pub(super) struct Web {
    /// The page's heading, such as the bot's name
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The colour of buttons and links, such as 5865f2
    #[arg(long, value_name = "HEX")]
    accent: Option<String>,
    /// Where people add the bot
    #[arg(long, value_name = "URL")]
    invite: Option<String>,
    /// Print nothing, and fail if this file differs
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
}

impl Web {
    pub(super) fn run(&self, bot: &Bot) -> Outcome {
        let page = bot.web_page().with_title(self.title.as_deref().unwrap_or_default());
        let page = self.accent.iter().try_fold(page, |page, it| page.with_accent(it))?;
        let page = self.invite.iter().try_fold(page, |page, it| page.with_invite(it))?;
        match &self.check {
            Some(file) => compare(file, &page.to_string(), "`web` and the same flags"),
            None => Ok(page.to_string()),
        }
    }
}
