//! Finding a project's root from the list of its files. `Workspace::infer` states the rules.

use super::confine::{Role, expand_home};
use crate::extensions::repository;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};

const PROJECT_FILES: [&str; 9] = [
    "build.gradle",
    "build.gradle.kts",
    "cargo.toml",
    "cmakelists.txt",
    "go.mod",
    "makefile",
    "package.json",
    "pom.xml",
    "pyproject.toml",
];
const PROJECT_ENDINGS: [&str; 6] = [".dpk", ".dpr", ".lpi", ".lpr", ".sln", "proj"];

/// A root, and what it takes to reach the files that lie outside it.
#[derive(Debug)]
pub(super) struct Inferred {
    pub(super) root: PathBuf,
    pub(super) outliers: Vec<(Role, PathBuf)>,
}

/// One of the project's paths, and the folder that it stands for.
#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) path: PathBuf,
    pub(super) folder: PathBuf,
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

    fn is_project_file(&self) -> bool {
        let name = lower_name(&self.path);
        let has_ending = name.contains('.') && PROJECT_ENDINGS.iter().any(|it| name.ends_with(it));
        has_ending || PROJECT_FILES.contains(&&*name)
    }
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn is_named_for_sources(folder: &Path) -> bool {
    matches!(&*lower_name(folder), "src" | "source" | "sources")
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
pub(super) fn is_drive(folder: &Path) -> bool {
    let depth_below = |base| folder.strip_prefix(base).map(|rest| rest.iter().count());
    folder.parent().is_none()
        || depth_below("/Volumes").is_ok_and(|depth| depth <= 1)
        || folder.strip_prefix("/mnt").is_ok_and(|rest| rest.as_os_str().len() <= 1)
}

/// Whether `folder` is where someone keeps their checkouts, and no checkout itself.
pub(super) fn holds_repositories(folder: &Path) -> bool {
    let is_repository = |folder: &Path| folder.join(".git").exists();
    !folder.ancestors().any(is_repository)
        && folder.read_dir().into_iter().flatten().flatten().any(|it| is_repository(&it.path()))
}

/// `None` if no file lies in a folder that could be the root.
pub(super) fn infer(members: &[Member], too_wide: impl Fn(&Path) -> bool) -> Option<Inferred> {
    let mut counts = BTreeMap::<&Path, usize>::new();
    for member in members {
        *counts.entry(&member.folder).or_default() += 1;
    }
    counts.retain(|folder, _| !too_wide(folder));

    let core = densest(&counts, |folder| {
        too_wide(folder) || !counts.contains_key(folder) && holds_repositories(folder)
    })?;
    // A stray source beside or above the others says nothing of where the project ends. These do.
    let tops: BTreeSet<&Path> =
        members.iter().filter(|it| it.is_project_file()).map(|it| &*it.folder).collect();
    let by_project_file = core.ancestors().find(|it| tops.contains(it) && !too_wide(it));
    let by_name = core.parent().filter(|parent| {
        is_named_for_sources(core)
            && counts.keys().any(|it| it.starts_with(parent) && !it.starts_with(core))
            && !too_wide(parent)
    });
    let top = repository::root_of(core).unwrap_or(Path::new(""));
    let root =
        by_project_file.into_iter().chain(by_name).find(|it| it.starts_with(top)).unwrap_or(core);
    Some(Inferred { root: root.to_owned(), outliers: outliers(root, members, too_wide) })
}

/// The folders of the members outside `root`, or the files alone where a folder is too much.
pub(super) fn outliers(
    root: &Path,
    members: &[Member],
    too_wide: impl Fn(&Path) -> bool,
) -> Vec<(Role, PathBuf)> {
    let outside = || members.iter().filter(|member| !member.folder.starts_with(root));
    let mut folders: BTreeSet<&Path> = outside().map(|member| &*member.folder).collect();
    folders.retain(|folder| !root.starts_with(folder) && !too_wide(folder));
    let files: BTreeSet<&Path> = outside()
        .filter(|member| member.path != member.folder && !folders.contains(&*member.folder))
        .map(|member| &*member.path)
        .collect();
    let is_outermost =
        |folder: &&&Path| !folder.ancestors().skip(1).any(|above| folders.contains(above));
    let outermost = folders.iter().filter(is_outermost).map(|it| (Role::Outlier, it.into()));
    outermost.chain(files.into_iter().map(|it| (Role::OutlyingFile, it.into()))).collect()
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

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Infers from `(folder, number of files)` pairs, for a user whose home is `/people/ann`.
    fn inferred(folders: &[(&str, usize)]) -> Option<Vec<String>> {
        inferred_with(folders, &[])
    }

    fn inferred_with(folders: &[(&str, usize)], files: &[&str]) -> Option<Vec<String>> {
        let members: Vec<Member> = folders
            .iter()
            .flat_map(|&(folder, count)| (0..count).map(move |n| format!("{folder}/{n}.pas")))
            .chain(files.iter().map(|file| file.to_string()))
            .map(|path| Member::new(Path::new(&path)).unwrap())
            .collect();
        let found = infer(&members, |folder| is_too_wide(folder, Some(Path::new("/people/ann"))))?;
        let all = [found.root].into_iter().chain(found.outliers.into_iter().map(|it| it.1));
        Some(all.map(|path| path.display().to_string()).collect())
    }

    #[test]
    fn a_few_files_beside_or_above_the_rest_widen_nothing() {
        for common in [1, 5, 13] {
            let found = inferred(&[("/p/dev/app", 40), ("/p/dev/common", common)]);
            assert_eq!(found.unwrap(), ["/p/dev/app", "/p/dev/common"]);
        }
        let found = inferred_with(&[("/p/dev/app", 40)], &["/p/dev/defines.inc"]);
        assert_eq!(found.unwrap(), ["/p/dev/app", "/p/dev/defines.inc"]);
        let found = inferred(&[("/p/src/app", 40), ("/p/src/common", 1), ("/p/other", 1)]);
        assert_eq!(found.unwrap(), ["/p/src/app", "/p/other", "/p/src/common"]);
    }

    #[test]
    fn a_source_folder_shares_its_parent_with_its_neighbours() {
        for (source, tests) in [(1, 1), (20, 10), (40, 1)] {
            let found = inferred(&[("/p/client/Source", source), ("/p/client/Tests", tests)]);
            assert_eq!(found.unwrap(), ["/p/client"]);
        }
        assert_eq!(inferred(&[("/p/client/Source", 40)]).unwrap(), ["/p/client/Source"]);
    }

    #[test]
    fn the_nearest_project_file_lifts_the_root() {
        for name in ["Shop.DPR", "Shop.dproj", "Cargo.toml"] {
            let files = [&*format!("/p/app/{name}"), "/p/All.groupproj"];
            let found = inferred_with(&[("/p/app/units/forms", 40)], &files);
            assert_eq!(found.unwrap(), ["/p/app", "/p/All.groupproj"]);
        }
        let found = inferred_with(&[("/people/ann/src", 40)], &["/people/ann/Makefile"]);
        assert_eq!(found.unwrap(), ["/people/ann/src", "/people/ann/Makefile"]);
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
