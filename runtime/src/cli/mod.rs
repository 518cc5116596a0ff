//! A command line for any bot: read what it says of itself and try it out, with no platform.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let builder = selfknow::Bot::builder().include(selfknow::module!());
//!     pollster::block_on(selfknow::cli::run(builder))
//! }
//! ```
//!
//! Results go to standard output and diagnostics to standard error. A refusal or an error exits
//! with 1, and a mistake in the arguments with 2.
//!
//! `skills list --json` prints an array of objects with `name`, `description`, `source`, `path`, `auto_loaded`,
//! `auto_load_reasons`, `model_invocable`, `metadata`, `allowed_tools` and `references`. `skills audit --json` adds
//! `withheld`, `hash`, `scripts`, `links`, `warnings` and `portability`. `exam --json` prints every case, with `right`
//! and `total` at the top level.
//!
//! If your program has its own `exam` or `web` subcommand, ours are also named `examine` and `web-page`.

mod approval;
mod command;
#[cfg(feature = "endpoint")]
mod exam;
mod lists;
#[cfg(feature = "skills")]
mod skills;
mod stale;
mod tools;
#[cfg(feature = "translations")]
mod translations;
#[cfg(feature = "web")]
mod web;

use crate::value::caller::Origin;
use crate::{Bot, Builder, Caller, Permissions, Problems, Settings, View};
use clap::{Args, FromArgMatches, ValueEnum};
use command::Command;
use lists::{Chosen, Lists};
use std::io::Write;
use std::process::ExitCode;

/// Parses the program's arguments, builds the bot and does what they ask.
pub async fn run(builder: Builder) -> ExitCode {
    let parser = Cli::augment_args(clap::Command::new("bot"))
        .about("Describe this bot, or try it out")
        .long_about(None);
    Cli::from_arg_matches(&parser.get_matches())
        .unwrap_or_else(|error| error.exit())
        .run(builder)
        .await
}

/// The same flags and subcommands, to mount in a clap 4 parser of your own.
///
/// ```
/// #[derive(clap::Parser)]
/// enum Arguments {
///     /// Connect to Discord.
///     Serve,
///     /// Describe the bot, or try it out.
///     Bot(selfknow::cli::Cli),
/// }
///
/// let arguments = <Arguments as clap::Parser>::parse_from(["app", "bot", "guide", "help"]);
/// if let Arguments::Bot(cli) = arguments {
///     pollster::block_on(cli.run(selfknow::Bot::builder()));
/// }
/// ```
#[derive(Args, Clone, Debug)]
#[command(about = None, long_about = None)]
pub struct Cli {
    /// Who is asking [default: a member, who also has the workspace]
    #[arg(long = "as", value_name = "WHO", global = true, ignore_case = true)]
    standing: Option<Standing>,
    #[command(flatten)]
    lists: Lists,
    /// Ask in a direct message instead of a server
    #[arg(long, global = true)]
    dm: bool,
    /// Look through this agent
    #[arg(long, value_name = "NAME", global = true)]
    agent: Option<String>,
    /// The language that they read, such as ja or zh-TW
    #[cfg(feature = "translations")]
    #[arg(long, global = true)]
    locale: Option<String>,
    #[command(subcommand)]
    chosen: Option<Chosen>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Standing {
    /// No permissions
    Member,
    /// Every permission
    Admin,
    /// Every permission, and owns the bot
    Owner,
}

/// The text for standard output, or the text for standard error.
type Outcome = Result<String, Box<dyn std::error::Error + Send + Sync>>;

impl Cli {
    /// Builds the bot and runs the subcommand; with none, prints the About block and the overview.
    pub async fn run(self, builder: Builder) -> ExitCode {
        match self.build(builder) {
            Ok(bot) => self.run_on(&bot).await,
            Err(problems) => finish(Err(problems.into())),
        }
    }

    /// The same for a bot that you have [built](Self::build), and perhaps changed since.
    pub async fn run_on(&self, bot: &Bot) -> ExitCode {
        finish(match self.command() {
            Some(command) => command.run(bot, self).await,
            None => {
                let view = self.view_of(bot);
                Ok(format!("{}\n\n# Guide\n\n{}", view.about(), view.guide("")))
            }
        })
    }

    fn command(&self) -> Option<&Command> {
        self.chosen.as_ref().map(|chosen| &chosen.command)
    }

    fn lists(&self) -> impl Iterator<Item = &Lists> {
        [&self.lists].into_iter().chain(self.chosen.as_ref().map(|chosen| &chosen.lists))
    }

    /// Builds the bot with the settings files that the flags name, and prints its warnings.
    pub fn build(&self, builder: Builder) -> Result<Bot, Problems> {
        let files = self.lists().flat_map(|lists| &lists.settings);
        let bot = builder.settings(Settings::load(files)?).build()?;
        for warning in
            bot.warnings().iter().filter(|_| !self.command().is_some_and(Command::reports_warnings))
        {
            diagnose(&format!("warning: {warning}"));
        }
        #[cfg(feature = "translations")]
        if let Some(locale) =
            self.locale.as_ref().filter(|it| bot.snapshot().editions.find(it).is_none())
        {
            diagnose(&format!(
                "warning: the bot does not speak {locale:?}, so it uses its default"
            ));
        }
        Ok(bot)
    }

    /// The view that the flags describe.
    pub fn view_of(&self, bot: &Bot) -> View {
        let caller =
            if self.dm { Caller::in_dm("you") } else { Caller::in_guild("you", "terminal") };
        let standing =
            self.standing.filter(|it| *it != Standing::Member).map(|_| Permissions::ADMINISTRATOR);
        let permissions = self.lists().flat_map(|lists| lists.permission.iter().copied());
        let caller = permissions.chain(standing).fold(caller, Caller::with_permissions);
        let caller = caller.with_roles(self.lists().flat_map(|lists| &lists.role));
        #[cfg(feature = "translations")]
        let caller = self.locale.iter().fold(caller, Caller::with_locale);
        let mut caller = caller.with_owner(self.standing == Some(Standing::Owner));
        // `--as` shows what such a person gets in a real server.
        caller.origin = if self.standing.is_some() { Origin::Platform } else { Origin::Terminal };
        let view = bot.view(&caller);
        self.agent.iter().fold(view, View::with_agent)
    }
}

fn finish(outcome: Outcome) -> ExitCode {
    let printed = outcome.and_then(|text| match print(std::io::stdout(), &text) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(String::new()),
    });
    let Err(error) = printed else { return ExitCode::SUCCESS };
    diagnose(&format!("error: {error}"));
    // Whoever sits at the terminal is the host.
    let source = error.source().filter(|_| error.is::<crate::Error>());
    std::iter::successors(source, |cause| cause.source())
        .filter(|cause| cause.to_string() != error.to_string())
        .for_each(|cause| diagnose(&format!("caused by: {cause}")));
    ExitCode::FAILURE
}

fn print(mut stream: impl Write, text: &str) -> std::io::Result<()> {
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    write!(stream, "{text}{ending}")
}

/// If standard error is closed, there is nowhere left to say so.
fn diagnose(text: &str) {
    let _ = print(std::io::stderr(), text);
}
