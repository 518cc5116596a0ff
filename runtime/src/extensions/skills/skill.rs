//! One loaded skill.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use super::conditions::AutoLoad;
use super::files::Files;
use super::header::Header;
use super::invisible::reveal;
use super::project::Project;
use super::prompt_text::{excerpt, inside_skill_element, json_string, label};
use super::sources::Source;
use crate::value::problem::{Code, Location, Problem};
use selfknow_common::skills::folder::is_hidden;

const MAX_LISTED_REFERENCES: usize = 100;

/// A skill, as it was when its [`Library`](super::Library) was loaded.
///
/// Only the contents of its references are read later, when they are asked for.
pub struct Skill {
    pub(super) header: Header,
    /// The whole skill file.
    pub(super) text: String,
    pub(super) source: Source,
    pub(super) path: PathBuf,
    pub(super) files: Files,
}

impl Skill {
    /// The name in the front matter, or else the folder's.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// What the skill holds and when to load it, as its author wrote it.
    pub fn description(&self) -> &str {
        &self.header.description
    }

    /// The whole skill file, with LF line endings and no byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The Markdown after the front matter.
    pub fn body(&self) -> &str {
        let body = self.text[self.header.body_start..].trim_end();
        let blank = body.len() - body.trim_start().len();
        // The first line keeps its indentation, which can make it code.
        &body[body[..blank].rfind('\n').map_or(0, |newline| newline + 1)..]
    }

    /// Whose skill it is.
    pub fn source(&self) -> Source {
        self.source
    }

    /// The skill file. For an embedded skill, its path in the crate that embedded it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The keys and values under `metadata`, sorted by key.
    pub fn metadata(&self) -> impl Iterator<Item = (&str, &str)> {
        self.header.metadata.iter().map(|(key, value)| (&**key, &**value))
    }

    /// The tools that `allowed-tools` names. They are for the host to weigh: a skill grants nothing.
    pub fn allowed_tools(&self) -> &[String] {
        &self.header.allowed_tools
    }

    /// False if the skill sets `disable-model-invocation`. The model then never hears of it, unless
    /// the host loads it with [`View::with_skill`](crate::View::with_skill).
    pub fn is_model_invocable(&self) -> bool {
        self.header.model_invocable
    }

    /// Whether the skill's body goes into the prompt in this project and for this agent, and why.
    pub fn auto_load(&self, project: &Project, agent: Option<&str>) -> AutoLoad {
        AutoLoad::judge(&self.header.conditions, project, agent)
    }

    /// The other files in the skill's folder, as sorted relative paths. Dot files are left out.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        self.files.names.iter().map(String::as_str).filter(|name| !is_hidden(name))
    }

    /// Reads one of the [`references`](Self::references).
    ///
    /// # Errors
    ///
    /// If `path` is not one of them, is not text of at most 1 MiB, now leads out of the folder, or
    /// belongs to a pinned skill and has changed.
    pub fn read_reference(&self, path: &str) -> Result<String, Problem> {
        let typed = path.trim().replace('\\', "/");
        let typed = typed.trim_start_matches("./");
        let offered = || self.files.names.iter().enumerate().filter(|(_, name)| !is_hidden(name));
        let found = offered()
            .find(|(_, name)| *name == path || *name == typed)
            .or_else(|| offered().find(|(_, name)| name.eq_ignore_ascii_case(typed)));
        let Some((index, name)) = found else {
            let (skill, path) = (label(self.name()), json_string(&excerpt(path)));
            let list = self.reference_list().unwrap_or_else(|| "It has no references.".into());
            return Err(Problem::new(
                Code::UnknownName,
                format!("The skill {skill} has no reference {path}. {list}"),
            ));
        };
        let unreadable =
            |why| Problem::new(Code::Skill, format!("Cannot read {}: {why}.", label(name)));
        self.files.text(index).map_err(unreadable)
    }

    /// The body and the list of references, as a model gets them from `load_skill`.
    pub fn instructions(&self) -> String {
        let mut text = format!("<skill name={}>\n", json_string(self.name()));
        text.push_str(&inside_skill_element(self.body()));
        if let Some(list) = self.reference_list() {
            let _ = write!(text, "\n\n{list}");
        }
        text + "\n</skill>"
    }

    fn reference_list(&self) -> Option<String> {
        let mut references = self.references().peekable();
        references.peek()?;
        let mut list = String::from("References:");
        for name in references.by_ref().take(MAX_LISTED_REFERENCES) {
            let _ = write!(list, "\n- {}", label(name));
        }
        if let more @ 1.. = references.count() {
            let _ = write!(list, "\n({more} more are not listed.)");
        }
        Some(list)
    }

    pub(super) fn problem(&self, line: usize, message: impl Into<String>) -> Problem {
        problem(&self.path, Some(line), message)
    }
}

pub(super) fn problem(path: &Path, line: Option<usize>, message: impl Into<String>) -> Problem {
    Location { file: shown(path).into(), line: line.and_then(|line| u32::try_from(line).ok()) }
        .problem(Code::Skill, message)
}

/// A path for a message. A folder's name can hold line breaks and terminal escapes.
pub(crate) fn shown(path: &Path) -> String {
    reveal(&path.display().to_string()).replace('\n', "\\n")
}

impl fmt::Debug for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skill")
            .field("name", &self.name())
            .field("source", &self.source)
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}
