//! A coding assistant for a Rust project. Skills say how to work, and the workspace says where.
//!
//! ```text
//! cargo run -p coding-assistant -- --project DIR about
//! cargo run -p coding-assistant -- --project DIR call compile
//! ```

use clap::Parser;
use selfknow::skills::{self, Project, Skills};
use selfknow::workspace::{Places, Program, Slot, Workspace};
use selfknow::{Bot, Param, ParamKind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

/// A coding assistant to try from a terminal. With no command, it describes itself.
#[derive(Parser)]
struct Arguments {
    /// The folder of a Rust project
    #[arg(long, value_name = "DIR")]
    project: PathBuf,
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

fn workspace(project: &Path, agents_md: Option<&Path>) -> Workspace {
    let filter = Param::new("filter", ParamKind::Text, "Run only tests with this in their name.");
    let tests = cargo("run_tests", "Build the project and run its tests.", "test");
    let mut workspace = Workspace::new(project)
        .with_program(cargo("compile", "Check the project for compiler errors.", "check"))
        .with_program(tests.with_slot(Slot::new(filter.optional())))
        // A chat view would show `change.diff()` here.
        .with_listener(|change| {
            if let Some(path) = change.new_path().or(change.old_path()) {
                eprintln!("changed: {}", path.display());
            }
        });
    // The assistant follows the team's skills, so it should not rewrite them.
    let team = project.join(".agents");
    if team.is_dir() {
        workspace = workspace.with_library(team);
    }
    match agents_md {
        Some(file) => workspace.with_personal_file(file),
        None => workspace,
    }
}

fn main() -> ExitCode {
    let Arguments { project, agents_md, cli } = Arguments::parse();
    let skills = Skills::new()
        .with_built_in(skills::embed!("skills/fix-a-build"))
        .with_conventional_folders(&project)
        .with_project(Project::new().with_language("rust"));
    let builder = Bot::builder()
        .include(selfknow::module!())
        .workspace(workspace(&project, agents_md.as_deref()))
        .skills(skills);
    pollster::block_on(cli.run(builder))
}
