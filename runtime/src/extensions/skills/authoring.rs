//! Creating and editing skills on disk.

use crate::value::problem::Code;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::conditions::Key;
use super::discover::Search;
use super::header::MAX_NAME_CHARS;
use super::library::no_such_skill;
use super::project::split_list;
use super::prompt_text::excerpt;
use super::rewrite;
use super::skill::problem;
use super::sources::{Skills, Source};
use crate::Problem;
use selfknow_common::skills::folder::{self, SKILL_FILE};
use selfknow_common::skills::yaml::LineFault;

/// Values to write into a skill, for [`Skills::create`] and [`Skills::edit`].
///
/// What is not set stays as it is. An empty auto-load key is removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub(crate) struct Edit {
    description: Option<String>,
    keys: BTreeMap<Key, String>,
    body: Option<String>,
}

impl Edit {
    /// An edit that changes nothing.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Sets the description: what the skill holds, and when to load it.
    pub(crate) fn with_description(mut self, description: &str) -> Self {
        self.description = Some(description.trim().to_owned());
        self
    }

    /// Sets the language in which the skill auto-loads.
    pub(crate) fn with_language(self, language: &str) -> Self {
        self.with_key(Key::Language, language)
    }

    /// Sets the comma-separated tags that must all hold for it to auto-load.
    pub(crate) fn with_when(self, tags: &str) -> Self {
        self.with_key(Key::When, tags)
    }

    /// Sets the comma-separated agents for which it auto-loads.
    pub(crate) fn with_agents(self, agents: &str) -> Self {
        self.with_key(Key::Agents, agents)
    }

    /// Sets the Markdown after the front matter.
    pub(crate) fn with_body(mut self, body: &str) -> Self {
        self.body = Some(body.to_owned());
        self
    }

    fn with_key(mut self, key: Key, list: &str) -> Self {
        self.keys.insert(key, split_list(list).collect::<Vec<_>>().join(", "));
        self
    }
}

impl Skills {
    /// Creates a team or personal skill in that source's first folder, and returns its file.
    ///
    /// A running bot sees it after [`Bot::reload_skills`](crate::Bot::reload_skills).
    ///
    /// # Errors
    ///
    /// If the source already has a skill or folder of that name, for nothing is ever overwritten; if
    /// the name is not letters, digits, `-` and `_`; or if `content` has no description.
    pub(crate) fn create(
        &self,
        source: Source,
        name: &str,
        content: &Edit,
    ) -> Result<PathBuf, Problem> {
        check_name(name)?;
        check_editable(source)?;
        let Some(root) = self.folders.iter().find(|folder| folder.source == source) else {
            return Err(Problem::new(
                Code::Skill,
                format!("this bot has no folder for {source} skills"),
            ));
        };
        if content.description.is_none() {
            return Err(Problem::new(
                Code::Skill,
                "a new skill needs a description: what it holds, and when to load it",
            ));
        }
        let exists = |path: &Path| {
            problem(path, None, format!("`{name}` already exists; edit it, or choose another name"))
        };
        let mut same_source = self.clone();
        same_source.folders.retain(|folder| folder.source == source);
        same_source.built_in.clear();
        same_source.pins.clear();
        if let Some(skill) = same_source.load().get(name) {
            return Err(exists(skill.path()));
        }
        if let Ok(Some(file)) = folder::find_skill_file(&root.path) {
            let message = "this folder is itself a skill; new skills belong in the folder above it";
            return Err(problem(&file, None, message));
        }

        let directory = root.path.join(name);
        let file = directory.join(SKILL_FILE);
        let template = format!("---\nname: {}\n---\n\n# {name}\n", rewrite::scalar(name));
        let text = self.apply(content, template, &file)?;
        fs::create_dir_all(&root.path).map_err(|error| cannot_write(&root.path, &error))?;
        fs::create_dir(&directory).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => exists(&directory),
            _ => cannot_write(&directory, &error),
        })?;
        write_new(&file, &text).map_err(|error| {
            let _ = fs::remove_dir(&directory);
            cannot_write(&file, &error)
        })?;
        Ok(file)
    }

    /// Edits a team or personal skill, and returns its file. Comments, other keys, line endings and
    /// the body stay as they were. A skill that does not load is found by its folder's name, so that
    /// a missing description can be added.
    ///
    /// # Errors
    ///
    /// If there is no such skill, it is third-party or built in, or the edit would disturb the rest of
    /// the file. The file is then untouched.
    pub(crate) fn edit(&self, name: &str, edit: &Edit) -> Result<PathBuf, Problem> {
        let (source, file) = self.locate(name)?;
        check_editable(source)?;
        let before = folder::read_text(&file).map_err(|why| problem(&file, None, why))?;
        let after = self.apply(edit, before.clone(), &file)?;
        if after != before {
            replace(&file, &after).map_err(|error| cannot_write(&file, &error))?;
        }
        Ok(file)
    }

    fn locate(&self, name: &str) -> Result<(Source, PathBuf), Problem> {
        let library = self.load();
        if let Some(skill) = library.get(name) {
            return Ok((skill.source(), skill.path().to_owned()));
        }
        let mut search = Search::default();
        let by_folder = self.folders.iter().filter_map(|folder| {
            let mut found = search.run(folder).0.into_iter();
            Some((
                folder.source,
                found.find(|found| found.folder_name.eq_ignore_ascii_case(name))?.file,
            ))
        });
        by_folder
            .min_by_key(|(source, _)| *source)
            .ok_or_else(|| Problem::new(Code::UnknownName, no_such_skill(name, library.iter())))
    }

    fn apply(&self, edit: &Edit, mut text: String, file: &Path) -> Result<String, Problem> {
        let locate = |fault: LineFault| problem(file, Some(fault.line), fault.message);
        if let Some(description) = &edit.description {
            if !description.contains(char::is_alphanumeric) {
                return Err(Problem::new(
                    Code::Skill,
                    "the description is empty; say what the skill holds and when to load it",
                ));
            }
            text = rewrite::set_description(&text, description).map_err(locate)?;
        }
        for (key, value) in &edit.keys {
            text = rewrite::set_key(&text, *key, value, &self.vocabulary).map_err(locate)?;
        }
        if let Some(body) = &edit.body {
            text = rewrite::set_body(&text, body).map_err(locate)?;
        }
        folder::into_text(text.into_bytes())
            .map_err(|why| problem(file, None, format!("not written: {why}")))
    }
}

fn check_name(name: &str) -> Result<(), Problem> {
    let plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
        && super::invisible::find(name).next().is_none();
    if plain && name.chars().count() <= MAX_NAME_CHARS {
        return Ok(());
    }
    Err(Problem::new(
        Code::Skill,
        format!(
            "`{}` cannot name a skill; use up to {MAX_NAME_CHARS} letters, digits and hyphens, as in \
         `release-notes`",
            excerpt(name)
        ),
    ))
}

fn check_editable(source: Source) -> Result<(), Problem> {
    match source {
        Source::Team | Source::Personal => Ok(()),
        _ => Err(Problem::new(
            Code::Skill,
            format!(
                "{source} skills are not written here; a team or personal skill of the same name \
             takes the place of one"
            ),
        )),
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Problem {
    problem(path, None, format!("cannot be written: {error}"))
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).inspect_err(|_| {
        let _ = fs::remove_file(path);
    })
}

/// Replaces the file in one step, so that neither a reload nor a full disk meets half of it.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    // If the file is a link, it stays one.
    let target = fs::canonicalize(path)?;
    let permissions = fs::metadata(&target)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    let number = DRAFTS.fetch_add(1, Ordering::Relaxed);
    let draft = target.with_file_name(format!(".{SKILL_FILE}.{}-{number}.tmp", std::process::id()));
    write_new(&draft, text)?;
    fs::set_permissions(&draft, permissions).and_then(|()| fs::rename(&draft, &target)).inspect_err(
        |_| {
            let _ = fs::remove_file(&draft);
        },
    )
}
