//! Visiting the files below a folder in name order, as `.gitignore` files allow.
//!
//! The `ignore` crate's own walker opens paths by name and reads files above its start, so only its
//! matcher is used here.

use super::page::Page;
use crate::extensions::workspace::confine::{Folder, Places, Target, is_git};
use crate::extensions::workspace::refusal::Refusal;
use crate::extensions::workspace::text::BOM;
use crate::text::counted;
use cap_std::fs::FileType;
use globset::{GlobBuilder, GlobSet};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

const MAX_ENTRIES: usize = 500_000;
const MAX_GITIGNORE_BYTES: u64 = 1 << 20;

/// A pattern for file names. As in `.gitignore`, one with no slash matches at any depth.
pub(super) struct Glob(GlobSet);

impl Glob {
    pub(super) fn new(pattern: &str) -> Result<Self, Refusal> {
        let anchored = match pattern.strip_prefix("./") {
            Some(rest) => rest.to_owned(),
            None if pattern.contains('/') => pattern.to_owned(),
            None => format!("**/{pattern}"),
        };
        if Path::new(pattern).has_root() || pattern.starts_with("../") {
            return Err(Refusal::new("A glob is matched below `path`: give the folder there."));
        }
        // A set of one, since a lone matcher panics on a pattern that is too large.
        let glob =
            GlobBuilder::new(&anchored).literal_separator(true).case_insensitive(true).build();
        glob.and_then(|glob| GlobSet::new([glob]))
            .map(Self)
            .map_err(|error| Refusal::new(format!("The glob is not valid: {}.", error.kind())))
    }
}

/// Anything that is not a folder. Links are reported and not followed.
pub(super) struct Leaf<'a> {
    pub(super) folder: &'a Folder,
    pub(super) name: &'a OsStr,
    pub(super) path: &'a Path,
    pub(super) kind: FileType,
}

/// Turns files into results.
pub(super) trait Visitor {
    fn leaf(&mut self, leaf: Leaf<'_>) -> ControlFlow<()>;

    fn page(&self) -> &Page;
}

pub(super) struct Tree<'a> {
    places: &'a Places,
    start: PathBuf,
    glob: Option<&'a Glob>,
    pub(super) visitor: &'a mut dyn Visitor,
    rules: Vec<Rules>,
    /// Places can lie within each other, and no file is to be met twice.
    visited: HashSet<PathBuf>,
    entries: usize,
    pub(super) unreadable: usize,
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        places: &'a Places,
        glob: Option<&'a Glob>,
        visitor: &'a mut dyn Visitor,
    ) -> Self {
        let (start, rules, visited) = Default::default();
        Self { places, start, glob, visitor, rules, visited, entries: 0, unreadable: 0 }
    }

    /// Visits what the glob matches below a folder.
    pub(super) fn visit(&mut self, target: &Target<'_>) -> Result<ControlFlow<()>, Refusal> {
        let (start, above) = target.open_folder()?;
        self.start = start.path().to_owned();
        self.rules = above.iter().map(Rules::of).collect();
        Ok(self.descend(&start))
    }

    pub(super) fn visit_file(&mut self, target: &Target<'_>) -> Result<ControlFlow<()>, Refusal> {
        let ((folder, name), kind) = (target.entry()?, target.metadata()?.file_type());
        self.start = folder.path().to_owned();
        let flow = self.offer(Leaf { folder, name, path: &target.path, kind });
        self.visited.insert(target.path.clone());
        Ok(flow)
    }

    /// Notes on whatever had to be left out.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.entries > MAX_ENTRIES {
            notes.push(format!(
                "Stopped after {MAX_ENTRIES} names. To go on, give a subfolder as path."
            ));
        }
        if self.unreadable > 0 {
            notes.push(format!("{} could not be opened.", counted(self.unreadable, "folder")));
        }
        notes
    }

    fn offer(&mut self, leaf: Leaf<'_>) -> ControlFlow<()> {
        let below = leaf.path.strip_prefix(&self.start).unwrap_or(leaf.path);
        match self.glob.is_none_or(|glob| glob.0.is_match(below))
            && !self.visited.contains(leaf.path)
        {
            true => self.visitor.leaf(leaf),
            false => ControlFlow::Continue(()),
        }
    }

    fn descend(&mut self, folder: &Folder) -> ControlFlow<()> {
        if !self.visited.insert(folder.path().to_owned()) {
            return ControlFlow::Continue(());
        }
        let Ok(entries) = folder.entries() else {
            self.unreadable += 1;
            return ControlFlow::Continue(());
        };
        self.rules.push(Rules::of(folder));
        for (name, kind) in entries {
            self.entries += 1;
            if self.entries > MAX_ENTRIES {
                return ControlFlow::Break(());
            }
            let path = folder.path().join(&name);
            if is_git(&name) || self.is_ignored(&path, kind.is_dir()) {
                continue;
            }
            if kind.is_dir() {
                match folder.child(&name, self.places) {
                    Ok(child) => self.descend(&child)?,
                    Err(_) => self.unreadable += 1,
                }
            } else {
                self.offer(Leaf { folder, name: &name, path: &path, kind })?;
            }
        }
        self.rules.pop();
        ControlFlow::Continue(())
    }

    /// The nearest file with an opinion decides.
    fn is_ignored(&self, path: &Path, is_dir: bool) -> bool {
        for rules in self.rules.iter().rev() {
            let verdict = rules.patterns.matched(path, is_dir);
            if !verdict.is_none() || rules.is_top {
                return verdict.is_ignore();
            }
        }
        false
    }
}

/// One folder's `.gitignore`.
struct Rules {
    patterns: Gitignore,
    /// A repository or a place takes no rules from the folders above it.
    is_top: bool,
}

impl Rules {
    fn of(folder: &Folder) -> Self {
        let mut bytes = Vec::new();
        let mut builder = GitignoreBuilder::new(folder.path());
        // Like git, pass over a file that cannot be read and a line that is no pattern.
        if let Ok(file) = folder.open_file(OsStr::new(".gitignore")) {
            let _ = file.take(MAX_GITIGNORE_BYTES).read_to_end(&mut bytes);
        }
        for line in String::from_utf8_lossy(&bytes).trim_start_matches(BOM).lines() {
            let _ = builder.add_line(None, line);
        }
        Self {
            patterns: builder.build().unwrap_or_else(|_| Gitignore::empty()),
            is_top: folder.is_place() || folder.dir().symlink_metadata(".git").is_ok(),
        }
    }
}
