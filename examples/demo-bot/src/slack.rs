//! All commands under one, as Slack needs them.

use clap::ArgMatches;
use selfknow::Builder;

#[derive(clap::Args)]
#[group(id = "SlackFlags")]
pub struct Flags {
    /// Put all commands under this one, as in /dj play [default: dj, in Slack's manifest alone]
    #[arg(long, value_name = "NAME", global = true)]
    slack_command: Option<String>,
}

impl Flags {
    /// The bot has more names than Slack takes, and `/remind` is Slack's own.
    pub fn join(&self, builder: Builder, given: &ArgMatches) -> Builder {
        let format =
            given.subcommand_matches("commands").and_then(|it| it.get_raw("format")?.next());
        let usual = format.is_some_and(|it| it.eq_ignore_ascii_case("slack")).then_some("dj");
        match self.slack_command.as_deref().or(usual) {
            Some(name) => builder.slack_command(name),
            None => builder,
        }
    }
}
