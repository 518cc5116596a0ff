//! What a project file says, whatever its kind.

use super::file::read_text;
use super::limits::is_off_limits;
use super::properties::Variables;
use crate::extensions::workspace::confine::in_real_parent;
use crate::extensions::workspace::encoding::Custom;
use crate::extensions::workspace::infer::Member;
use crate::extensions::workspace::text::shown;
use crate::text::one_line;
use crate::value::problem::{Code, Location, Problem, Problems};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A project as its file describes it: where its sources and libraries are, and what it is written in.
///
/// [`open`](Self::open) reads those of Rust, Delphi, Lazarus, Node and Python. For another kind, read
/// the file yourself and start from [`new`](Self::new). Either way, a filesystem root, a drive, a
/// home folder and a hidden folder directly in one are never granted. Turn the layout into a
/// [`workspace`](Self::workspace) and, with the `skills` feature, into a `skills::Project` with `From`.
///
/// ```
/// use selfknow::{Bot, workspace::ProjectLayout};
///
/// # let temp = tempfile::tempdir()?;
/// # let [app, sdk] = ["app", "sdk"].map(|name| temp.path().join(name));
/// # std::fs::create_dir(&app)?;
/// # std::fs::create_dir(&sdk)?;
/// let layout = ProjectLayout::new(app.join("go.mod"))?
///     .with_library(sdk)
///     .with_language("go")
///     .with_tags(["gin", "1.24"]);
/// let bot = Bot::builder().workspace(layout.workspace()).build()?;
/// assert!(bot.places().unwrap().banner().starts_with("Project: go.mod (go, gin, 1.24)"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[derive(Clone, Debug)]
pub struct ProjectLayout {
    pub(super) file: PathBuf,
    pub(super) root: PathBuf,
    pub(super) sources: Vec<Member>,
    pub(super) libraries: BTreeSet<PathBuf>,
    pub(super) language: Option<String>,
    pub(super) technologies: BTreeSet<String>,
    pub(super) compiler: Option<String>,
    /// Why the file gives no compiler version. It is a warning until the host gives one.
    pub(super) compiler_doubt: Option<String>,
    pub(crate) custom: Custom,
    pub(super) search_paths: BTreeSet<PathBuf>,
    /// What it names, and is not there.
    pub(super) missing: BTreeSet<PathBuf>,
    pub(super) variables: Variables,
    /// Set while a change to a project file is tried out.
    pub(super) trial: Option<Trial>,
    pub(super) warnings: BTreeSet<Problem>,
}

#[derive(Clone, Debug)]
pub(super) struct Trial {
    /// A file, with the text that it would have.
    pub(super) changed: Option<(PathBuf, String)>,
    /// Whether every condition counts as true, as a later change could make it.
    pub(super) takes_all: bool,
}

impl ProjectLayout {
    /// A project whose workspace is the folder of `file`. The file is not read.
    ///
    /// # Errors
    ///
    /// If that folder is one that is never granted.
    pub fn new(file: impl AsRef<Path>) -> Result<Self, Problems> {
        let fault =
            |message| Location::file(shown(file.as_ref())).problem(Code::Workspace, message);
        let file = Member::new(file.as_ref()).ok().and_then(|it| in_real_parent(&it.path));
        let file = file.ok_or_else(|| fault("this names no file; give a project file"))?;
        let Some(root) = file.parent().filter(|folder| !is_off_limits(folder)) else {
            return Err(fault(
                "its folder is a filesystem root, a drive, a home folder or a hidden folder in \
                 one, which no project file can grant; move the project to a folder of its own",
            )
            .into());
        };
        Ok(Self {
            root: root.to_owned(),
            file,
            sources: Vec::new(),
            libraries: BTreeSet::new(),
            language: None,
            technologies: BTreeSet::new(),
            compiler: None,
            compiler_doubt: None,
            custom: Custom::default(),
            search_paths: BTreeSet::new(),
            missing: BTreeSet::new(),
            variables: Variables::default(),
            trial: None,
            warnings: BTreeSet::new(),
        })
    }

    /// Adds one of the project's own files or folders; a relative path starts at the workspace.
    /// Outside the workspace, its folder becomes an extra place to read and write. If that folder
    /// is above the workspace, only the file does.
    pub fn with_source(mut self, path: impl AsRef<Path>) -> Self {
        self.add_source(path.as_ref());
        self
    }

    /// Adds a folder to read only; a relative path starts at the workspace. One within the project
    /// stays writable if it holds one of the project's [sources](Self::with_source).
    pub fn with_library(mut self, folder: impl AsRef<Path>) -> Self {
        self.add_library(folder.as_ref());
        self
    }

    /// Sets the language, such as `delphi`.
    pub fn with_language(self, language: &str) -> Self {
        Self { language: Some(one_line(language).to_lowercase()), ..self }
    }

    /// Adds tags for auto-loading skills. A word (`vcl`) is a technology in use. A number (`37`) is
    /// the compiler's version, and takes the place of the file's. One string may hold several, with
    /// commas.
    pub fn with_tags(mut self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for list in tags {
            for tag in list.as_ref().split(',').map(|tag| one_line(tag).to_lowercase()) {
                let is_number = |part: &str| part.parse::<u32>().is_ok();
                if tag.split('.').all(is_number) {
                    self.compiler = Some(tag);
                } else if !tag.is_empty() {
                    self.technologies.insert(tag);
                }
            }
        }
        self
    }

    /// Adds a warning about something in the file, for [`Bot::warnings`](crate::Bot::warnings).
    pub fn with_warning(mut self, message: &str) -> Self {
        self.warn(&self.file.clone(), message);
        self
    }

    /// The project file.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The project's own files or folders, in the order in which it names them.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|source| &*source.path)
    }

    /// The folders in which a Pascal project has its compiler look for units.
    pub fn search_paths(&self) -> impl Iterator<Item = &Path> {
        self.search_paths.iter().map(PathBuf::as_path)
    }

    /// The workspace's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The language, in lower case.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The technologies in order of name, and then the compiler's version.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.technologies.iter().chain(&self.compiler).map(String::as_str)
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.file.parent().unwrap_or(&self.file).to_owned()
    }

    pub(super) fn text_of(&self, file: &Path) -> Result<String, Problem> {
        match self.trial.as_ref().and_then(|trial| trial.changed.as_ref()) {
            Some((changed, text)) if changed == file => {
                Ok(text.trim_start_matches('\u{feff}').to_owned())
            }
            _ => read_text(file),
        }
    }

    pub(super) fn warn(&mut self, file: &Path, message: &str) {
        self.warnings.insert(Location::file(shown(file)).problem(Code::Workspace, message));
    }
}

#[cfg(feature = "skills")]
impl From<&ProjectLayout> for crate::extensions::skills::Project {
    fn from(layout: &ProjectLayout) -> Self {
        layout
            .language()
            .into_iter()
            .fold(Self::new(), Self::with_language)
            .with_tags(layout.tags())
    }
}
