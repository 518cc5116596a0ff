//! Flags that give the bot folders to work in. Without them it has no file tools.

use crate::skills;
use selfknow::workspace::{ProjectLayout, Workspace};
use selfknow::{Builder, Problems};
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
    /// Adds the workspace, and the project's skills. The flags win over the project file.
    pub fn join(&self, mut builder: Builder, flags: &skills::Flags) -> Result<Builder, Problems> {
        let layout = self.layout()?.map(|layout| {
            let layout = flags.language.iter().fold(layout, |it, name| it.with_language(name));
            layout.with_tags(&flags.when)
        });
        builder = builder.skills(flags.skills(layout.as_ref().map(Into::into)));
        if let Some(workspace) = self.workspace(layout.as_ref()) {
            builder = builder.workspace(workspace);
        }
        Ok(builder)
    }

    /// What the project file says, if one is given.
    fn layout(&self) -> Result<Option<ProjectLayout>, Problems> {
        let file = self.project.as_ref().filter(|path| !path.is_dir());
        file.map(|file| ProjectLayout::open_with(file, self.var.clone())).transpose()
    }

    fn workspace(&self, layout: Option<&ProjectLayout>) -> Option<Workspace> {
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
