//! A coding assistant for a Rust or Delphi project. Skills say how to work, and the project file
//! says where.
//!
//! ```text
//! cargo run -p coding-assistant -- --project Cargo.toml workspace
//! cargo run -p coding-assistant -- --project Cargo.toml call compile
//! cargo run -p coding-assistant -- --project Shop.groupproj --var BDS=/opt/studio --when 37 about
//! ```

mod project;

use clap::Parser;
use selfknow::skills::{self, Skills};
use selfknow::workspace::{Places, Program, Slot, Workspace};
use selfknow::{Bot, Param, ParamKind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

/// A coding assistant to try from a terminal. With no command, it describes itself.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    project: project::Flags,
    /// Your personal instructions, which the assistant may read and update
    #[arg(long, value_name = "FILE")]
    agents_md: Option<PathBuf>,
    #[command(flatten)]
    cli: selfknow::cli::Cli,
}

/// Show which folders I can use.
#[selfknow::command]
fn folders(places: &Places) -> String {
    places.full_banner()
}

fn cargo(name: &str, description: &str, subcommand: &str) -> Program {
    Program::new(name, description, "cargo")
        .with_args([subcommand, "--quiet", "--message-format=short"])
        .with_inherited_env(["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"])
        .with_time_limit(Duration::from_secs(600))
}

fn with_cargo(workspace: Workspace) -> Workspace {
    let filter = Param::new("filter", ParamKind::Text, "Run only tests with this in their name.");
    let tests = cargo("run_tests", "Build the project and run its tests.", "test");
    workspace
        .with_program(cargo("compile", "Check the project for compiler errors.", "check"))
        .with_program(tests.with_slot(Slot::new(filter.optional())))
}

fn main() -> ExitCode {
    let Arguments { project, agents_md, cli } = Arguments::parse();
    let project::Opened { root, mut workspace, traits, is_rust } = match project.open() {
        Ok(opened) => opened,
        Err(problems) => {
            eprintln!("error: {problems}");
            return ExitCode::FAILURE;
        }
    };
    let mut skills = Skills::new().with_conventional_folders(&root).with_project(traits);
    if is_rust {
        workspace = with_cargo(workspace);
        skills = skills.with_built_in(skills::embed!("skills/fix-a-build"));
    } else {
        skills = skills.with_built_in(skills::embed!("skills/vcl-forms"));
    }
    // The assistant follows the team's skills, so it should not rewrite them.
    let team = root.join(".agents");
    if team.is_dir() {
        workspace = workspace.with_library(team);
    }
    if let Some(file) = agents_md {
        workspace = workspace.with_personal_file(file);
    }
    // A chat view would show `change.diff()` here.
    let workspace = workspace.with_listener(|change| {
        if let Some(path) = change.new_path().or(change.old_path()) {
            eprintln!("changed: {}", path.display());
        }
    });
    let builder = Bot::builder().include(selfknow::module!()).workspace(workspace).skills(skills);
    pollster::block_on(cli.run(builder))
}
