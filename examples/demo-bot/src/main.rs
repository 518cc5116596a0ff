//! A community bot on in-memory state. Each run starts afresh, with three songs in the queue.

mod bot;
mod dice;
mod meaning;
mod memory;
mod moderation;
mod mount;
mod music;
mod reminders;
mod shared;
mod skills;
mod slack;
mod subtitles;
#[cfg(feature = "workspace")]
mod workspace;

use clap::{CommandFactory, Parser};
use selfknow::Builder;
use std::process::ExitCode;

/// A community bot to try from a terminal. With no command, it describes itself.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    cli: selfknow::cli::Cli,
    #[command(flatten)]
    skills: skills::Flags,
    #[cfg(feature = "workspace")]
    #[command(flatten)]
    workspace: workspace::Flags,
    #[command(flatten)]
    meaning: meaning::Flags,
    #[command(flatten)]
    mount: mount::Flags,
    #[command(flatten)]
    slack: slack::Flags,
    #[command(subcommand)]
    chat: Option<terminal_chat::Command>,
}

fn builder() -> Builder {
    bot::builder(selfknow::module!())
}

/// Given a global flag on both sides of the subcommand, clap would drop the earlier values.
fn refuse_split_flags() {
    let mut parser = Arguments::command();
    let local = parser.clone().mut_args(|flag| flag.global(false)).ignore_errors(true);
    let (before, kept) = (local.get_matches(), parser.get_matches_mut());
    let is_split = |flag: &&clap::Arg| {
        let id = flag.get_id().as_str();
        before.value_source(id) == Some(clap::parser::ValueSource::CommandLine)
            && !before.get_raw(id).into_iter().flatten().eq(kept.get_raw(id).into_iter().flatten())
    };
    if let Some(flag) = parser.get_arguments().filter(|flag| flag.is_global_set()).find(is_split) {
        let message = format!("give every '{flag}' on the same side of the subcommand");
        Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
}

fn main() -> ExitCode {
    refuse_split_flags();
    pollster::block_on(run(Arguments::parse())).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        if let Some(cause) = error.source() {
            eprintln!("caused by: {cause}");
        }
        ExitCode::FAILURE
    })
}

async fn run(arguments: Arguments) -> Result<ExitCode, Box<dyn std::error::Error>> {
    #[cfg(feature = "workspace")]
    let mut builder = arguments.workspace.join(builder(), &arguments.skills)?;
    #[cfg(not(feature = "workspace"))]
    let mut builder = builder().skills(arguments.skills.skills(None));
    if let Some(chat) = &arguments.chat {
        builder = chat.join(builder, |chat| {
            chat.with_persona("You are a friendly community bot. Answer briefly.")
        })?;
    }
    let builder = arguments.slack.join(builder, &Arguments::command().get_matches());
    let bot = arguments.cli.build(arguments.meaning.join(builder)?)?;
    arguments.mount.join(&bot).await?;
    match arguments.chat {
        Some(chat) => chat.run(arguments.cli.view_of(&bot), |_, _| None),
        None => Ok(arguments.cli.run_on(&bot).await),
    }
}

#[test]
fn nothing_is_undescribed_or_dangling() {
    builder().skills(skills::Flags::default().skills(None)).build().unwrap().check().unwrap();
}
