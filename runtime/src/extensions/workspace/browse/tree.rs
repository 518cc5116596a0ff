//! Visiting the files below a folder in name order, as `.gitignore` files allow.
//!
//! The `ignore` crate's own walker opens paths by name and reads files above its start, so only its
//! matcher is used here.

use crate::extensions::workspace::confine::{Folder, Places, Target, is_git};
use crate::extensions::workspace::refusal::Refusal;
use crate::extensions::workspace::text::BOM;
use crate::text::counted;
use cap_std::fs::FileType;
use globset::{GlobBuilder, GlobSet};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::ffi::OsStr;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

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

/// Visits what `glob` matches below `target`. Returns notes on whatever it had to leave out.
pub(super) fn visit(
    places: &Places,
    target: &Target<'_>,
    glob: Option<&Glob>,
    visitor: &mut dyn FnMut(Leaf<'_>) -> ControlFlow<()>,
) -> Result<Vec<String>, Refusal> {
    let (start, above) = target.open_folder()?;
    let mut tree = Tree {
        places,
        start: start.path(),
        glob,
        visitor,
        rules: Vec::new(),
        entries: 0,
        unreadable: 0,
    };
    tree.rules.extend(above.iter().map(Rules::of));
    let _ = tree.descend(&start);

    let mut notes = Vec::new();
    if tree.entries > MAX_ENTRIES {
        notes.push(format!(
            "Stopped after {MAX_ENTRIES} names. To go on, give a subfolder as path."
        ));
    }
    if tree.unreadable > 0 {
        notes.push(format!("{} could not be opened.", counted(tree.unreadable, "folder")));
    }
    Ok(notes)
}

struct Tree<'a> {
    places: &'a Places,
    start: &'a Path,
    glob: Option<&'a Glob>,
    visitor: &'a mut dyn FnMut(Leaf<'_>) -> ControlFlow<()>,
    rules: Vec<Rules>,
    entries: usize,
    unreadable: usize,
}

impl Tree<'_> {
    fn descend(&mut self, folder: &Folder) -> ControlFlow<()> {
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
            } else if self
                .glob
                .is_none_or(|glob| glob.0.is_match(path.strip_prefix(self.start).unwrap_or(&path)))
            {
                (self.visitor)(Leaf { folder, name: &name, path: &path, kind })?;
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
