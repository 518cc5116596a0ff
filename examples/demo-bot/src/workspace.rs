//! Flags that give the bot folders to work in. Without them it has no file tools.

use selfknow::workspace::Workspace;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "WorkspaceFlags")]
pub struct Flags {
    /// The folder to read and write in; else the first --allow or --read-only
    #[arg(long, value_name = "DIR", global = true)]
    workspace: Option<PathBuf>,
    /// A library path, which the bot may only read
    #[arg(long, value_name = "DIR", global = true)]
    read_only: Vec<PathBuf>,
    /// Another folder to read and write, even if it is a library path
    #[arg(long, value_name = "DIR", global = true)]
    allow: Vec<PathBuf>,
    /// One file to read and write without its neighbours, such as your agents.md
    #[arg(long, value_name = "FILE", global = true)]
    personal_file: Option<PathBuf>,
}

impl Flags {
    pub fn workspace(&self) -> Option<Workspace> {
        let root = self.workspace.iter().chain(&self.allow).chain(&self.read_only).next()?;
        let workspace =
            self.read_only.iter().fold(Workspace::new(root), |w, folder| w.with_library(folder));
        let workspace =
            self.allow.iter().fold(workspace, |w, folder| w.with_allowed_folder(folder));
        Some(self.personal_file.iter().fold(workspace, |w, file| w.with_personal_file(file)))
    }
}
