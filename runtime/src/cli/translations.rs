//! The `translations` subcommands.

use crate::{Bot, Translations};

#[derive(Clone, Debug, clap::Subcommand)]
pub(super) enum Command {
    /// Print the POT file of all that people read
    Template {
        /// With the names of commands and parameters
        #[arg(long)]
        names: bool,
        /// Print selfknow's own sentences instead, to add a language or to reword one
        #[arg(long, conflicts_with = "names")]
        built_in: bool,
    },
}

impl Command {
    pub(super) fn run(&self, bot: &Bot) -> String {
        match *self {
            Self::Template { built_in: true, .. } => Translations::built_in_template(),
            Self::Template { names: true, .. } => bot.translation_template_with_names(),
            Self::Template { .. } => bot.translation_template(),
        }
    }
}
