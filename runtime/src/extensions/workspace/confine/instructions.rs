//! Which files instruct the bot. They are read for the prompt, also from above the places.

use super::{Folder, Places, Target};
use crate::extensions::repository;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const NAME: &str = "AGENTS.md";

impl Places {
    /// The person's own, and then the project's from the top of its repository down.
    pub(crate) fn instruction_files(&self) -> Vec<PathBuf> {
        let (terms, root) = (self.terms(), self.root());
        let top = repository::root_of(root).unwrap_or(root);
        let folders =
            Vec::from_iter(terms.home_of_project.ancestors().take_while(|it| it.starts_with(top)));
        // Anyone may have put a link into a repository.
        let is_safe = |file: &PathBuf| {
            dunce::canonicalize(file)
                .is_ok_and(|real| real.starts_with(top) && !self.is_secret(&real))
        };
        let of_project = folders.into_iter().rev().filter_map(file_in).filter(is_safe);
        let mut files = Vec::new();
        for file in terms.personal_instructions.iter().cloned().chain(of_project) {
            if file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0)
                && !files.contains(&file)
            {
                files.push(file);
            }
        }
        files
    }
}

impl Target<'_> {
    /// The instructions for this file's folders that the prompt lacks.
    pub(crate) fn nearer_instructions(&self) -> Vec<String> {
        let places = self.places;
        let is_own = |folder: &&Path| {
            folder.starts_with(places.root())
                && !places.terms().home_of_project.starts_with(folder)
                && places.is_writable(folder)
        };
        let files = self.folders().map(Folder::path).filter(is_own).filter_map(file_in);
        files.filter(|file| *file != self.path).map(|file| places.name(&file)).collect()
    }
}

pub(crate) fn is_instructions(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(NAME)
}

fn file_in(folder: &Path) -> Option<PathBuf> {
    let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    // Capitals come first.
    names.filter(|name| is_instructions(name)).min().map(|name| folder.join(name))
}
