//! Finding on any system what a path that was written on Windows names.

use crate::extensions::workspace::confine::expand_home;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// Remembers each folder's names by their lower case, as a project lists thousands of files.
#[derive(Default)]
pub(super) struct Finder(HashMap<PathBuf, HashMap<String, OsString>>);

impl Finder {
    /// The real path of what `written` names from `base`, with either slash and in any letter case.
    pub(super) fn find(&mut self, base: &Path, written: &str) -> Option<PathBuf> {
        let written = written.trim().trim_matches('"').replace('\\', "/");
        let mut path = base.to_owned();
        let mut names: Vec<Component<'_>> = Vec::new();
        let written = expand_home(Path::new(&written));
        for component in written.components() {
            match (component, names.last()) {
                // Windows takes `missing\..` away without looking.
                (Component::ParentDir, Some(Component::Normal(_))) => drop(names.pop()),
                _ => names.push(component),
            }
        }
        for component in names {
            match component {
                Component::Normal(name) if !path.join(name).exists() => {
                    let found = self.names_in(&path).get(&name.to_str()?.to_lowercase())?;
                    path.push(found);
                }
                // The base has no links in it, and may not be there yet.
                Component::ParentDir => drop(path.pop()),
                _ => path.push(component),
            }
        }
        dunce::canonicalize(path).ok()
    }

    fn names_in(&mut self, folder: &Path) -> &HashMap<String, OsString> {
        self.0.entry(folder.to_owned()).or_insert_with(|| {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
            // Of two that differ only in case, the same one wins each time.
            names.sort();
            names.into_iter().map(|name| (name.to_string_lossy().to_lowercase(), name)).collect()
        })
    }
}
