//! How far up a project's own files reach.

use std::path::Path;

/// The nearest folder at or above this one that has a `.git`. A home folder that is under version
/// control is no project's repository.
pub(super) fn root_of(folder: &Path) -> Option<&Path> {
    let home = std::env::home_dir().map(|home| home.canonicalize().unwrap_or(home));
    let root = folder.ancestors().find(|it| it.join(".git").symlink_metadata().is_ok())?;
    let holds_home =
        home.zip(root.canonicalize().ok()).is_some_and(|(home, root)| home.starts_with(root));
    (!holds_home && root.parent().is_some()).then_some(root)
}

/// The folders above this one that are in its repository, nearest first.
pub(super) fn above(folder: &Path) -> impl Iterator<Item = &Path> {
    let root = root_of(folder).unwrap_or(folder);
    folder.ancestors().skip(1).take_while(move |it| it.starts_with(root))
}
