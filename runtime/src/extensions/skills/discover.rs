//! Finds the skill folders under a root.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::skill::problem;
use super::sources::Folder;
use crate::Problem;
use selfknow_common::skills::folder::{cannot_read, find_skill_file};

const MAX_DEPTH: usize = 6;
const NEVER_SEARCHED: [&str; 2] = [".git", "node_modules"];

pub(super) struct Found {
    /// The skill file, by the path that the host would recognize.
    pub(super) file: PathBuf,
    pub(super) canonical_folder: PathBuf,
    pub(super) folder_name: String,
}

/// Remembers where it has been, so that a folder is read once however many links lead to it. A
/// general directory walker would read it once for each path, and those can multiply.
#[derive(Default)]
pub(super) struct Search {
    /// Each canonical folder, and how near a root it was met. A skill's folder counts as a root.
    visited: HashMap<PathBuf, usize>,
    found: Vec<Found>,
    skipped: Vec<Problem>,
}

impl Search {
    /// The skills under `root` in folder order, and what had to be skipped.
    pub(super) fn run(&mut self, root: &Folder) -> (Vec<Found>, Vec<Problem>) {
        let path = &root.path;
        let outcome = match fs::canonicalize(path) {
            Ok(canonical) if canonical.is_dir() => self.visit(path, canonical, 0),
            Ok(_) => Err("this is a file; give the folder that holds the skills".into()),
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(cannot_read(error)),
            Err(_) if root.expected || path.is_symlink() => {
                Err(format!("the {} skills folder does not exist", root.source))
            }
            Err(_) => Ok(()),
        };
        self.record(path, outcome);
        (std::mem::take(&mut self.found), std::mem::take(&mut self.skipped))
    }

    fn record(&mut self, path: &Path, outcome: Result<(), String>) {
        self.skipped
            .extend(outcome.err().map(|why| problem(path, None, format!("skipped: {why}"))));
    }

    fn visit(&mut self, path: &Path, canonical: PathBuf, depth: usize) -> Result<(), String> {
        if self.visited.get(&canonical).is_some_and(|&earlier| earlier <= depth) {
            return Ok(());
        }
        if depth > MAX_DEPTH {
            return Err(format!("skills are looked for only {MAX_DEPTH} folders deep"));
        }
        let file = find_skill_file(path).map_err(cannot_read)?;
        self.visited.insert(canonical.clone(), if file.is_some() { 0 } else { depth });
        if let Some(file) = file {
            // `.` has no name of its own.
            let name = path.file_name().or(canonical.file_name()).unwrap_or_default();
            let folder_name = name.to_string_lossy().into_owned();
            self.found.push(Found { file, canonical_folder: canonical.clone(), folder_name });
            // What lies inside a skill belongs to it, but a file in the root must not hide the
            // rest.
            if depth > 0 {
                return Ok(());
            }
        }

        let entries = fs::read_dir(path).and_then(|entries| {
            entries.map(|entry| entry.and_then(|e| Ok((e.file_name(), e.file_type()?)))).collect()
        });
        let mut entries: Vec<_> = entries.map_err(cannot_read)?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        for (name, kind) in entries {
            let child = path.join(&name);
            let outcome = match kind {
                _ if NEVER_SEARCHED.iter().any(|never| name == *never) => continue,
                _ if kind.is_dir() => self.visit(&child, canonical.join(name), depth + 1),
                _ if kind.is_symlink() => self.follow(&child, &canonical, depth + 1),
                _ => continue,
            };
            self.record(&child, outcome);
        }
        Ok(())
    }

    fn follow(&mut self, link: &Path, canonical_parent: &Path, depth: usize) -> Result<(), String> {
        match fs::canonicalize(link) {
            Err(error) => Err(format!("this link leads nowhere: {error}")),
            Ok(target) if canonical_parent.starts_with(&target) => {
                Err("this link loops back to a folder above it".into())
            }
            Ok(target) if target.is_dir() => self.visit(link, target, depth),
            Ok(_) => Ok(()),
        }
    }
}
