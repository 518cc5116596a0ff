//! The flags that name the project, and what opening it gives.

use selfknow::Problems;
use selfknow::skills::Project;
use selfknow::workspace::{ProjectLayout, Workspace};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Flags {
    /// A Cargo.toml, a .dproj or a .groupproj, or the folder of a Rust project
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// The value of a $(NAME) in a Delphi project, such as BDS=/opt/studio
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    var: Vec<(String, String)>,
    /// More tags for auto-loading skills, such as the compiler's version
    #[arg(long, value_name = "TAG,..")]
    when: Vec<String>,
    /// The encoding of the files that are not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub struct Opened {
    pub root: PathBuf,
    pub workspace: Workspace,
    /// What decides which skills auto-load.
    pub traits: Project,
    pub is_rust: bool,
}

impl Flags {
    pub fn open(self) -> Result<Opened, Problems> {
        let mut opened = if self.project.is_dir() {
            Opened {
                workspace: Workspace::new(&self.project),
                root: self.project,
                traits: Project::new().with_language("rust").with_tags(self.when),
                is_rust: true,
            }
        } else {
            let layout = ProjectLayout::open_with(self.project, self.var)?.with_tags(self.when);
            Opened {
                root: layout.root().to_owned(),
                workspace: layout.workspace(),
                traits: Project::from(&layout),
                is_rust: layout.language() == Some("rust"),
            }
        };
        if let Some(label) = self.encoding {
            opened.workspace = opened.workspace.with_encoding(&label);
        }
        Ok(opened)
    }
}
