//! Finding a project's root from the list of its files. `docs/workspace.md` states the rules.

use super::confine::expand_home;
use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};

/// Files further than this below a folder never pull the root up to it.
const NEAR_DEPTH: usize = 2;

/// A root, and what it takes to reach the files that lie outside it.
#[derive(Debug, PartialEq)]
pub(super) struct Inferred {
    pub(super) root: PathBuf,
    pub(super) folders: Vec<PathBuf>,
    /// Files whose folder is too wide to grant.
    pub(super) files: Vec<PathBuf>,
}

/// One of the project's paths, and the folder that it stands for.
pub(super) struct Member {
    path: PathBuf,
    folder: PathBuf,
}

impl Member {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let path = without_parent_steps(&std::path::absolute(expand_home(path))?);
        let folder = match path.parent() {
            Some(parent) if !path.is_dir() => parent.to_owned(),
            _ => path.clone(),
        };
        Ok(Self { path, folder })
    }
}

/// Project files are full of `../`. A step back from a link leaves the link's target, as in the OS.
fn without_parent_steps(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            if plain.is_symlink() {
                plain = dunce::canonicalize(&plain).unwrap_or(plain);
            }
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}

/// Whether `folder` is a filesystem root, a drive, the home folder or a folder above that.
pub(super) fn is_too_wide(folder: &Path, home: Option<&Path>) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let holds_home = |home: &Path| home.starts_with(folder) || real(home).starts_with(real(folder));
    is_drive(&real(folder)) || home.is_some_and(holds_home)
}

/// Covers the mount points that macOS and WSL give to drives.
fn is_drive(folder: &Path) -> bool {
    let depth_below = |base| folder.strip_prefix(base).map(|rest| rest.iter().count());
    folder.parent().is_none()
        || depth_below("/Volumes").is_ok_and(|depth| depth <= 1)
        || folder.strip_prefix("/mnt").is_ok_and(|rest| rest.as_os_str().len() <= 1)
}

/// `None` if no file lies in a folder that could be the root.
pub(super) fn infer(members: &[Member], too_wide: impl Fn(&Path) -> bool) -> Option<Inferred> {
    let mut counts = BTreeMap::<&Path, usize>::new();
    for member in members {
        *counts.entry(&member.folder).or_default() += 1;
    }
    counts.retain(|folder, _| !too_wide(folder));

    let mut root = densest(&counts, &too_wide)?;
    while let Some(wider) = widened(root, &counts, &too_wide) {
        root = wider;
    }

    // Sorted paths put a folder just before all that it holds.
    let mut folders: Vec<PathBuf> = Vec::new();
    for &folder in counts.keys() {
        let covered = folders.last().is_some_and(|last| folder.starts_with(last));
        if !covered && !folder.starts_with(root) && !root.starts_with(folder) {
            folders.push(folder.to_owned());
        }
    }
    let mut files: Vec<PathBuf> = members
        .iter()
        .filter(|member| member.path != member.folder && !member.folder.starts_with(root))
        .filter(|member| root.starts_with(&member.folder) || !counts.contains_key(&*member.folder))
        .map(|member| member.path.clone())
        .collect();
    files.sort();
    files.dedup();
    Some(Inferred { root: root.to_owned(), folders, files })
}

/// The deepest folder that holds three quarters of the files. Where that is too wide, the search
/// starts again in its fullest subfolder.
fn densest<'a>(
    counts: &BTreeMap<&'a Path, usize>,
    too_wide: impl Fn(&Path) -> bool,
) -> Option<&'a Path> {
    let mut children = BTreeMap::<Option<&Path>, BTreeMap<&Path, usize>>::new();
    for (folder, count) in counts {
        for ancestor in folder.ancestors() {
            *children.entry(ancestor.parent()).or_default().entry(ancestor).or_default() += count;
        }
    }
    let mut current = None;
    let mut total = 0;
    // Reversed, so that the first by name wins a tie.
    while let Some((&child, &count)) =
        children.get(&current).and_then(|below| below.iter().rev().max_by_key(|(_, count)| **count))
    {
        if current.is_none_or(&too_wide) {
            total = count;
        } else if count * 4 < total * 3 {
            break;
        }
        current = Some(child);
    }
    current
}

/// The nearest folder above `root` that has enough other files close below it: one for the parent,
/// and a tenth of the project for a higher folder.
fn widened<'a>(
    root: &'a Path,
    counts: &BTreeMap<&Path, usize>,
    too_wide: impl Fn(&Path) -> bool,
) -> Option<&'a Path> {
    let tenth = counts.values().sum::<usize>().div_ceil(10);
    let mut above = root.ancestors().skip(1).take_while(|folder| !too_wide(folder));
    above.find(|&wider| {
        let is_near = |folder: &Path| {
            folder.strip_prefix(wider).is_ok_and(|rest| rest.iter().count() <= NEAR_DEPTH)
        };
        let near = counts.iter().filter(|(folder, _)| !folder.starts_with(root) && is_near(folder));
        let needed = if Some(wider) == root.parent() { 1 } else { tenth };
        near.map(|(_, count)| count).sum::<usize>() >= needed
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Infers from `(folder, number of files)` pairs, for a user whose home is `/people/ann`.
    fn inferred(folders: &[(&str, usize)]) -> Option<Vec<String>> {
        let members: Vec<Member> = folders
            .iter()
            .flat_map(|&(folder, count)| (0..count).map(move |n| format!("{folder}/{n}.pas")))
            .map(|path| Member::new(Path::new(&path)).unwrap())
            .collect();
        let found = infer(&members, |folder| is_too_wide(folder, Some(Path::new("/people/ann"))))?;
        let all = [found.root].into_iter().chain(found.folders).chain(found.files);
        Some(all.map(|path| path.display().to_string()).collect())
    }

    #[test]
    fn neighbours_share_their_parent_whatever_their_sizes() {
        for (source, tests) in [(1, 1), (40, 1), (1, 40)] {
            let found = inferred(&[("/p/client/Source", source), ("/p/client/Tests", tests)]);
            assert_eq!(found.unwrap(), ["/p/client"]);
        }
    }

    #[test]
    fn a_tenth_of_the_files_lifts_the_root_further() {
        let found = inferred(&[("/p/client/Source/Forms", 40), ("/p/client/Tests", 5)]);
        assert_eq!(found.unwrap(), ["/p/client"]);
        let found = inferred(&[("/p/dev/app", 40), ("/p/vendor/far/lib", 10)]);
        assert_eq!(found.unwrap(), ["/p/dev/app", "/p/vendor/far/lib"]);
    }

    #[test]
    fn an_outlier_becomes_an_extra_folder() {
        let found =
            inferred(&[("/p/dev/app", 40), ("/p/vendor/far/lib", 1), ("/p/vendor/far/lib/x", 1)]);
        assert_eq!(found.unwrap(), ["/p/dev/app", "/p/vendor/far/lib"]);
        let found = inferred(&[("/p/dev/app", 40), ("/p/dev/app/../../vendor", 1)]);
        assert_eq!(found.unwrap(), ["/p/dev/app", "/p/vendor"]);
    }

    #[test]
    fn a_stray_file_above_the_root_is_granted_alone() {
        let found = inferred(&[("/p/dev/app", 40), ("/p", 1), ("/people/ann", 1)]);
        assert_eq!(found.unwrap(), ["/p/dev/app", "/p/0.pas", "/people/ann/0.pas"]);
    }

    #[test]
    fn never_a_root_a_drive_or_home() {
        for wide in ["", "/people", "/people/ann", "/mnt/c", "/Volumes/Data"] {
            let (a, b) = (format!("{wide}/one"), format!("{wide}/two"));
            assert_eq!(inferred(&[(&a, 2), (&b, 2)]).unwrap(), [a, b]);
            assert_eq!(inferred(&[(wide, 3)]), None);
        }
        assert_eq!(inferred(&[]), None);
    }
}
