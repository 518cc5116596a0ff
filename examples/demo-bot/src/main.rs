//! A community bot on in-memory state. Each run starts afresh, with three songs in the queue.

mod chat;
mod dice;
mod memory;
mod moderation;
mod music;
mod reminders;
mod shared;
mod skills;
mod subtitles;
mod workspace;

use clap::{CommandFactory, Parser};
use selfknow::{Bot, Builder, Settings, Topic};
use std::process::ExitCode;

/// A community bot to try from a terminal. With no command, it describes itself.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    cli: selfknow::cli::Cli,
    #[command(flatten)]
    skills: skills::Flags,
    #[command(flatten)]
    workspace: workspace::Flags,
    #[command(subcommand)]
    chat: Option<chat::Command>,
}

fn builder() -> Builder {
    Bot::builder()
        .include(selfknow::module!())
        .state(music::Player::with_queue(["Clair de lune", "Maple Leaf Rag", "Gymnopédie No. 1"]))
        .state(reminders::Agenda::default())
        .state(memory::Notebook::default())
        .state(moderation::Records::default())
        .open_images()
        .open_pdfs()
        .open_text()
        .open_videos()
        .settings(Settings::new().with("short_term_limit", 20))
        .limitation("Cannot browse the web or make phone calls.")
        .topic(Topic::new(
            "Privacy",
            "What is stored about you.\n\nYour notes, reminders and warnings are kept until the \
             bot restarts. `/memory show` lists your notes, and `/memory forget` erases one.",
        ))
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
    let arguments = Arguments::parse();
    let mut builder = builder().skills(arguments.skills.skills());
    if let Some(workspace) = arguments.workspace.workspace() {
        builder = builder.workspace(workspace);
    }
    match arguments.chat {
        Some(chat) => chat.run(arguments.cli.view(builder)),
        None => pollster::block_on(arguments.cli.run(builder)),
    }
}

#[test]
fn nothing_is_undescribed_or_dangling() {
    builder().skills(skills::Flags::default().skills()).build().unwrap().check().unwrap();
}
