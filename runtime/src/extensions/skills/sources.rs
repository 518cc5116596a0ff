//! Where skills come from, and the host's other choices.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};

use super::conditions::Vocabulary;
use super::project::Project;
use crate::Budget;
use crate::extensions::repository;

const DEFAULT_LISTING_TOKENS: usize = 2_000;

/// Whose skill it is. When two skills share a name, the source that is listed first here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Source {
    /// Kept in the project, for everyone who works on it.
    Team,
    /// One person's own.
    Personal,
    /// Installed from elsewhere.
    ThirdParty,
    /// Shipped with the bot.
    BuiltIn,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Team => "team",
            Self::Personal => "personal",
            Self::ThirdParty => "third-party",
            Self::BuiltIn => "built-in",
        })
    }
}

/// A skill inside the binary, made by [`embed!`](super::embed).
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub(super) folder_name: &'static str,
    pub(super) path: &'static str,
    pub(super) text: &'static str,
    pub(super) files: &'static [(&'static str, &'static [u8])],
}

impl BuiltIn {
    #[doc(hidden)]
    pub const fn __new(
        folder_name: &'static str,
        path: &'static str,
        text: &'static str,
        files: &'static [(&'static str, &'static [u8])],
    ) -> Self {
        Self { folder_name, path, text, files }
    }
}

impl fmt::Debug for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BuiltIn").field(&self.path).finish()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Folder {
    pub(super) source: Source,
    pub(super) path: PathBuf,
    /// Most machines lack a conventional folder, so only one that the host named is missed.
    pub(super) expected: bool,
}

/// Where a bot finds its skills, and how it offers them.
///
/// Nothing is read until [`load`](Self::load), or until it is given to
/// [`Builder::skills`](crate::Builder::skills).
///
/// ```
/// use selfknow::skills::{Project, Skills};
///
/// let skills = Skills::new()
///     .with_conventional_folders(".")
///     .with_project(Project::new().with_language("delphi").with_tags(["vcl", "37"]));
/// let bot = selfknow::Bot::builder().skills(skills).build().unwrap();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Skills {
    pub(super) folders: Vec<Folder>,
    pub(super) built_in: Vec<BuiltIn>,
    pub(super) pins: BTreeMap<Source, BTreeSet<String>>,
    pub(super) vocabulary: Vocabulary,
    pub(super) project: Project,
    pub(super) listing_budget: Budget,
}

impl Default for Skills {
    fn default() -> Self {
        Self::new()
    }
}

impl Skills {
    /// No folders and no built-in skills.
    pub fn new() -> Self {
        Self {
            folders: Vec::new(),
            built_in: Vec::new(),
            pins: BTreeMap::new(),
            vocabulary: Vocabulary::default(),
            project: Project::new(),
            listing_budget: Budget::tokens(DEFAULT_LISTING_TOKENS),
        }
    }

    /// Adds a folder of skills, or the folder of one skill. Within a source, earlier folders win.
    pub fn with_folder(mut self, source: Source, path: impl Into<PathBuf>) -> Self {
        self.folders.push(Folder { source, path: path.into(), expected: true });
        self
    }

    /// Adds `.agents/skills` in `project` and in each folder above it in its repository for team skills,
    /// of which the nearest win. That in the home folder has the personal ones.
    pub fn with_conventional_folders(self, project: impl AsRef<Path>) -> Self {
        let inside = |base: &Path| base.join(".agents").join("skills");
        let real = project.as_ref().canonicalize().unwrap_or_default();
        let team = [project.as_ref()].into_iter().chain(repository::above(&real));
        team.fold(self, |skills, base| skills.with_optional(Source::Team, Some(inside(base))))
            .with_optional(Source::Personal, dirs::home_dir().as_deref().map(inside))
    }

    /// Opts in to third-party skills, from `APP/skills` in the platform's config directory:
    /// `~/.config` on Linux, `~/Library/Application Support` on macOS, `%APPDATA%` on Windows.
    pub fn with_third_party_folder(self, app: &str) -> Self {
        let folder = dirs::config_dir().map(|config| config.join(app).join("skills"));
        self.with_optional(Source::ThirdParty, folder)
    }

    fn with_optional(mut self, source: Source, path: Option<PathBuf>) -> Self {
        self.folders.extend(path.map(|path| Folder { source, path, expected: false }));
        self
    }

    /// Adds a skill that [`embed!`](super::embed) put in the binary.
    pub fn with_built_in(mut self, skill: BuiltIn) -> Self {
        self.built_in.push(skill);
        self
    }

    /// Withholds every skill of `source` whose [hash](super::Audit::hash) is not among `hashes`.
    ///
    /// A pin goes by content, not by name, so neither a renamed skill nor a new one gets past it.
    /// An empty list withholds the whole source.
    pub fn with_pins(
        mut self,
        source: Source,
        hashes: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let hashes = hashes.into_iter().map(|hash| hash.as_ref().trim().to_ascii_lowercase());
        self.pins.entry(source).or_default().extend(hashes);
        self
    }

    /// Reads auto-load keys under another prefix too: `"acme"` adds `acme-language`, `acme-when`
    /// and `acme-agents`. New keys are written with the prefix that was added last.
    pub fn with_prefix(mut self, prefix: &str) -> Self {
        self.vocabulary.add_prefix(prefix);
        self
    }

    /// Declares the host's agents, beside CodeBot's. A skill that names any other gets a warning.
    ///
    /// CodeBot's agents are `codeWriter`, `codeWritingSubagent`, `codeReviewer`, `planner`,
    /// `questionAnswering`, `codebaseAnalyzer` and `genericTask`.
    pub fn with_agents(mut self, agents: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.vocabulary.agents.extend(agents.into_iter().map(Into::into));
        self
    }

    /// Sets the project of every view that has none attached.
    pub fn with_project(mut self, project: Project) -> Self {
        self.project = project;
        self
    }

    /// Sets the most tokens that the prompt's list of skills may take. The default is 2,000.
    /// Auto-loaded skills are not counted, and are never cut.
    ///
    /// Over the budget, every description gets the same allowance, so long ones are cut first. Next
    /// all descriptions go, and last the names, from the lowest source up. The list says what it
    /// left out, and so do the bot's warnings. A skill that is left out can still be found in the
    /// guide and loaded. [`View::about_within`](crate::View::about_within) shortens the list in the
    /// same way.
    pub fn with_listing_budget(mut self, budget: Budget) -> Self {
        self.listing_budget = budget;
        self
    }
}
