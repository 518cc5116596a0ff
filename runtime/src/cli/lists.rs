//! The flags that may be repeated, on both sides of the subcommand. Were they `global`, clap would
//! drop those before the subcommand as soon as one came after it.

use super::command::Command;
use crate::Permissions;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use std::path::PathBuf;

#[derive(Args, Clone, Debug)]
pub(super) struct Lists {
    /// A YAML settings file; later ones win
    #[arg(long, value_name = "FILE")]
    pub(super) settings: Vec<PathBuf>,
    /// A permission that they have, such as BAN_MEMBERS
    #[arg(long)]
    pub(super) permission: Vec<Permissions>,
    /// A role that they have
    #[arg(long)]
    pub(super) role: Vec<String>,
}

/// A subcommand, and the lists that came after it.
#[derive(Clone, Debug)]
pub(super) struct Chosen {
    pub(super) command: Command,
    pub(super) lists: Lists,
}

impl FromArgMatches for Chosen {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let levels = std::iter::successors(Some(matches), |level| Some(level.subcommand()?.1));
        let lists = Lists::from_arg_matches(levels.last().unwrap_or(matches))?;
        Ok(Self { command: Command::from_arg_matches(matches)?, lists })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|chosen| *self = chosen)
    }
}

impl Subcommand for Chosen {
    fn augment_subcommands(parser: clap::Command) -> clap::Command {
        fn with_lists(command: clap::Command) -> clap::Command {
            match command.has_subcommands() {
                true => command.mut_subcommands(with_lists),
                false => Lists::augment_args(command),
            }
        }
        let ours = Command::augment_subcommands(clap::Command::default());
        let parser = parser.subcommands(ours.get_subcommands().cloned().map(with_lists));
        // The host's subcommands may be there already, or come after ours.
        giving_way(parser).defer(giving_way)
    }

    fn augment_subcommands_for_update(parser: clap::Command) -> clap::Command {
        Self::augment_subcommands(parser)
    }

    fn has_subcommand(name: &str) -> bool {
        Command::has_subcommand(name)
    }
}

/// Leaves the aliases `web` and `exam` to a host that has such a subcommand.
fn giving_way(parser: clap::Command) -> clap::Command {
    const YIELDING: &[(&str, &str)] = &[
        #[cfg(feature = "endpoint")]
        (super::exam::NAME, super::exam::ALIAS),
        #[cfg(feature = "web")]
        (super::web::NAME, super::web::ALIAS),
    ];
    YIELDING.iter().fold(parser, |parser, &(name, alias)| {
        let has_alias = |it: &&clap::Command| {
            it.get_name() == alias || it.get_all_aliases().any(|own| own == alias)
        };
        if parser.get_subcommands().filter(has_alias).count() < 2 {
            return parser;
        }
        parser.mut_subcommands(|it| if it.get_name() == name { it.visible_alias(None) } else { it })
    })
}
