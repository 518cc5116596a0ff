//! A coding assistant. The project file says where it may work, and skills say how.
//!
//! ```text
//! cargo run -p coding-assistant -- --project Cargo.toml chat --url http://localhost:8080/v1 --model NAME
//! cargo run -p coding-assistant -- --project Cargo.toml call compile
//! cargo run -p coding-assistant -- --project Shop.groupproj --var BDS=/opt/studio about
//! ```

mod agents;
mod programs;
mod project;

use clap::Parser;
use selfknow::skills::{self, Skills};
use selfknow::workspace::Places;
use selfknow::{Bot, View};
use std::path::PathBuf;
use std::process::ExitCode;

/// A coding assistant for the terminal. With no command, it describes itself.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    project: project::Flags,
    /// Your personal instructions, which the assistant may update. Without this, it only reads
    /// ~/.agents/AGENTS.md
    #[arg(long, value_name = "FILE")]
    agents_md: Option<PathBuf>,
    #[command(flatten)]
    cli: selfknow::cli::Cli,
    #[command(subcommand)]
    chat: Option<terminal_chat::Command>,
}

/// Show which folders I can use, and which instructions I have read.
#[selfknow::command]
fn folders(places: &Places, view: &View) -> String {
    match view.tools().iter().any(|tool| tool.group() == "workspace") {
        true => places.full_banner(),
        false => "I can use no folders for you.".to_owned(),
    }
}

fn built_in(skills: Skills, language: Option<&str>) -> Skills {
    let suited = match language {
        Some("rust") => vec![skills::embed!("skills/fix-a-build")],
        Some("pascal") => {
            vec![skills::embed!("skills/object-lifetimes"), skills::embed!("skills/threads")]
        }
        Some("delphi") => vec![
            skills::embed!("skills/vcl-forms"),
            skills::embed!("skills/fmx-forms"),
            skills::embed!("skills/dunitx"),
            skills::embed!("skills/object-lifetimes"),
            skills::embed!("skills/threads"),
        ],
        _ => Vec::new(),
    };
    suited.into_iter().fold(skills, Skills::with_built_in)
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let Arguments { project, agents_md, cli, chat } = arguments;
    let project::Opened { root, workspace, traits, layout } = project.open()?;
    let build_folder = tempfile::tempdir()?;
    let programs =
        layout.iter().flat_map(|layout| programs::suited_to(layout, build_folder.path()));
    let workspace = programs.fold(workspace, |workspace, program| workspace.with_program(program));
    let workspace = match agents_md {
        Some(file) => workspace.with_instructions(&file).with_personal_file(file),
        None => workspace.with_instructions("~/.agents/AGENTS.md"),
    };
    let skills = Skills::new().with_conventional_folders(&root).with_project(traits);
    let skills = built_in(skills, layout.as_ref().and_then(|layout| layout.language()));
    let builder = agents::join(
        Bot::builder().include(selfknow::module!()).workspace(workspace).skills(skills),
    );

    let Some(chat) = chat else { return Ok(pollster::block_on(cli.run(builder))) };
    let bot = cli.build(chat.join(builder, agents::set_up)?)?;
    if let Some(places) = bot.places() {
        eprintln!("{}", places.banner());
    }
    chat.run(agents::coder_by_default(cli.view_of(&bot)), agents::shortcut)
}
