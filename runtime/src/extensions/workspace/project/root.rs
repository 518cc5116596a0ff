//! The root of a Pascal project, whose file often lies in a folder that has none of its units.

use super::limits::is_off_limits;
use crate::extensions::repository;
use crate::extensions::workspace::infer::{holds_repositories, is_named_for_sources};
use crate::extensions::workspace::text::has_extension;
use std::path::{Path, PathBuf};

/// A project with this many others beside it is a sample, and the units above it are not its own.
const MANY: usize = 5;

/// The file's folder if that has the project's units, and otherwise the nearest that has them too.
pub(super) fn of_project(file: &Path, sources: &[&Path]) -> PathBuf {
    let folder = file.parent().unwrap_or(file);
    let is_package = sources.iter().chain([&file]).any(|it| has_extension(it, &["dpk", "lpk"]));
    let has_units =
        sources.iter().any(|it| it.starts_with(folder) && has_extension(it, &["pas", "pp"]));
    let stays = !is_package && (has_units || is_one_of_many(file, folder));
    if stays { folder.to_owned() } else { lifted(folder, sources.iter().copied()) }
}

/// A lone project is a group of one.
pub(super) fn of_group(file: &Path, roots: &[PathBuf]) -> PathBuf {
    let folder = file.parent().unwrap_or(file);
    // Such a root has passed the same test already.
    let above =
        roots.iter().filter(|root| folder.starts_with(root) && is_in_repository_of(folder, root));
    let start = above.min().map_or(folder, PathBuf::as_path);
    lifted(start, roots.iter().map(PathBuf::as_path))
}

fn is_in_repository_of(folder: &Path, other: &Path) -> bool {
    repository::root_of(folder).is_none_or(|top| other.starts_with(top))
}

/// The nearest folder that holds `folder` and as many of `paths` as one project can.
fn lifted<'a>(folder: &Path, paths: impl Iterator<Item = &'a Path>) -> PathBuf {
    let top = repository::root_of(folder);
    let mut root = folder;
    for path in paths {
        let Some(shared) =
            folder.ancestors().find(|it| path.starts_with(it)).filter(|it| !it.starts_with(root))
        else {
            continue;
        };
        let is_one_project = match top {
            Some(top) => shared.starts_with(top),
            // With no repository to say where it ends, only a folder such as `Source` does.
            None => {
                let beside = path.strip_prefix(shared).ok().and_then(|rest| rest.iter().next());
                let is_own = folder.parent() == Some(shared) && is_named_for_sources(folder);
                (is_own || beside.is_some_and(|name| is_named_for_sources(name.as_ref())))
                    && !holds_repositories(shared)
            }
        };
        root = if is_one_project && !is_off_limits(shared) { shared } else { root };
    }
    root.to_owned()
}

/// The same project for each version of the IDE does not count, but samples often share a name too.
fn is_one_of_many(file: &Path, folder: &Path) -> bool {
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let entries =
        |folder: &Path| folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
    let among = folder.parent().map(stem).unwrap_or_default();
    let is_sample = ["sample", "demo", "example"].iter().any(|word| among.contains(word));
    let is_other = |other: &PathBuf| {
        let mut programs = entries(other)
            .filter(|it| has_extension(it, &["dpr", "lpr", "dproj", "lpi"]))
            .peekable();
        programs.peek().is_some() && (is_sample || programs.all(|it| stem(&it) != stem(file)))
    };
    folder.parent().is_some_and(|parent| entries(parent).filter(is_other).nth(MANY - 1).is_some())
}
