//! The flags that name the project, and what opening it gives.

use selfknow::Problems;
use selfknow::skills::Project;
use selfknow::workspace::{ProjectLayout, Workspace};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Flags {
    /// A Cargo.toml, package.json, pyproject.toml, .dproj, .groupproj, .dpr or .lpi, or a folder
    #[arg(long, value_name = "FILE")]
    project: PathBuf,
    /// The value of a $(NAME) in a Pascal project, such as BDS=/opt/studio [default: BDS from the environment]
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
    /// `None` for a folder with no project file.
    pub layout: Option<ProjectLayout>,
}

impl Flags {
    pub fn open(self) -> Result<Opened, Problems> {
        let file = if self.project.is_dir() {
            project_file(&self.project)
        } else {
            Some(self.project.clone())
        };
        let variables = std::env::var("BDS")
            .map(|folder| ("BDS".to_owned(), folder))
            .into_iter()
            .chain(self.var);
        let layout = file.map(|file| ProjectLayout::open_with(file, variables)).transpose()?;
        let mut opened = match layout.map(|layout| layout.with_tags(&self.when)) {
            Some(layout) => Opened {
                root: layout.root().to_owned(),
                workspace: layout.workspace(),
                traits: Project::from(&layout),
                layout: Some(layout),
            },
            None => Opened {
                workspace: Workspace::new(&self.project),
                root: self.project,
                traits: Project::new().with_tags(self.when),
                layout: None,
            },
        };
        if let Some(label) = self.encoding {
            opened.workspace = opened.workspace.with_encoding(&label);
        }
        Ok(opened)
    }
}

/// Where a folder has several, the one that says most about it.
fn project_file(folder: &Path) -> Option<PathBuf> {
    let mut files = Vec::from_iter(folder.read_dir().ok()?.flatten().map(|entry| entry.path()));
    files.sort();
    let endings = [
        "cargo.toml",
        ".groupproj",
        ".dproj",
        ".lpi",
        ".dpr",
        ".lpr",
        "pyproject.toml",
        "package.json",
    ];
    let is_kind = |file: &Path, ending: &str| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        name == ending || (ending.starts_with('.') && name.ends_with(ending))
    };
    endings.iter().find_map(|ending| files.iter().find(|file| is_kind(file, ending))).cloned()
}
