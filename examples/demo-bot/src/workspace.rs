//! Flags that give the bot folders to work in. Without them it has no file tools.

use selfknow::Problems;
use selfknow::workspace::{ProjectLayout, Workspace};
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(id = "WorkspaceFlags")]
pub struct Flags {
    /// A project file, such as a Cargo.toml or a .dproj, that says where to work, or a folder
    #[arg(long, value_name = "FILE", global = true, conflicts_with = "workspace")]
    project: Option<PathBuf>,
    /// The value of a $(NAME) in a Delphi project, such as BDS=/opt/studio
    #[arg(long, value_name = "NAME=VALUE", global = true, value_parser = variable)]
    var: Vec<(String, String)>,
    /// The encoding of the files that are not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME", global = true)]
    encoding: Option<String>,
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

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Flags {
    /// What the project file says, if one is given.
    pub fn layout(&self) -> Result<Option<ProjectLayout>, Problems> {
        let file = self.project.as_ref().filter(|path| !path.is_dir());
        file.map(|file| ProjectLayout::open_with(file, self.var.clone())).transpose()
    }

    pub fn workspace(&self, layout: Option<&ProjectLayout>) -> Option<Workspace> {
        let mut roots =
            self.project.iter().chain(&self.workspace).chain(&self.allow).chain(&self.read_only);
        let workspace = match layout {
            Some(layout) => layout.workspace(),
            None => Workspace::new(roots.next()?),
        };
        let workspace = self.encoding.iter().fold(workspace, |w, label| w.with_encoding(label));
        let workspace = self.read_only.iter().fold(workspace, |w, folder| w.with_library(folder));
        let workspace =
            self.allow.iter().fold(workspace, |w, folder| w.with_allowed_folder(folder));
        Some(self.personal_file.iter().fold(workspace, |w, file| w.with_personal_file(file)))
    }
}
