//! All the permitted places, and the rule that says which may be written.

use super::place::{Grant, Identity, Place, Role, in_real_parent};
use crate::extensions::workspace::text::shown;
use crate::value::problem::Problem;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What may be done in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    Write,
    /// Writable, and so is any library path below it.
    Allowed,
    Library,
    Git,
}

impl Access {
    pub(super) fn is_writable(self) -> bool {
        matches!(self, Self::Write | Self::Allowed)
    }

    /// The access in a place that lies in a folder with the access `outer`.
    pub(super) fn entering(role: Role, outer: Option<Self>) -> Self {
        match (role, outer) {
            (Role::Allowed, _) | (_, Some(Self::Allowed)) => Self::Allowed,
            (Role::Library | Role::Outlier, Some(Self::Git)) => Self::Git,
            (Role::Library, _) => Self::Library,
            (Role::Root | Role::Outlier | Role::File, _) => Self::Write,
        }
    }
}

/// Where a bot may go, under the settings of one moment.
///
/// The file tools, the About block and the [banner](Self::banner) all read this one value. Get it
/// from [`Bot::places`](crate::Bot::places), or take `&Places` in a handler.
///
/// ```
/// use selfknow::workspace::Places;
///
/// /// Show which folders I can use.
/// #[selfknow::command]
/// fn folders(places: &Places) -> String {
///     places.full_banner()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Places(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    root: PathBuf,
    all: Vec<Place>,
    /// Every name on the way to a grant. Changing one would redirect the grant at the next reload.
    reserved: BTreeSet<PathBuf>,
    /// Library paths that could not be opened. One that a build makes later is still read only.
    absent_libraries: Vec<PathBuf>,
    protects_git: bool,
}

impl Places {
    /// Opens `others`, with a warning for each that has to be left out.
    pub(crate) fn open(
        root: Place,
        others: &[Grant],
        protects_git: bool,
        warnings: &mut Vec<Problem>,
    ) -> Self {
        let mut all = vec![root.clone()];
        let mut absent_libraries = Vec::new();
        for grant in others {
            match Place::open(grant) {
                Ok(place) => all.push(place),
                Err(problem) => {
                    warnings.push(problem);
                    if grant.role == Role::Library {
                        absent_libraries.extend(in_real_parent(&grant.path));
                    }
                }
            }
        }
        let spellings = others.iter().map(|grant| &grant.path).chain([&root.spelling]);
        let paths = spellings.chain(all.iter().map(|place| &place.path));
        let ancestors: BTreeSet<&Path> = paths.flat_map(|path| path.ancestors()).collect();
        let reserved = ancestors.into_iter().filter_map(in_real_parent).collect();
        Self(Arc::new(Inner { root: root.path, all, reserved, absent_libraries, protects_git }))
    }

    /// The workspace, where relative paths start. Like every path here, it has no links in it.
    pub fn root(&self) -> &Path {
        &self.0.root
    }

    /// The folders and single files that the bot may read and write, the workspace first.
    pub fn writable(&self) -> Vec<&Path> {
        self.paths_where(true)
    }

    /// The folders that the bot may only read.
    pub fn read_only(&self) -> Vec<&Path> {
        self.paths_where(false)
    }

    fn paths_where(&self, writable: bool) -> Vec<&Path> {
        let mut seen = BTreeSet::new();
        let paths = self.0.all.iter().map(|place| place.path.as_path());
        paths.filter(|path| self.is_writable(path) == writable && seen.insert(*path)).collect()
    }

    /// The rule that a walk applies folder by folder, for a path with no links in it.
    fn is_writable(&self, path: &Path) -> bool {
        let mut access = None;
        for ancestor in path.ancestors().collect::<Vec<_>>().into_iter().rev() {
            if access.is_some() && ancestor.file_name().is_some_and(|name| self.is_protected(name))
            {
                access = Some(Access::Git);
            }
            let roles =
                self.0.all.iter().filter(|place| place.path == ancestor).map(|place| place.role);
            if let Some(role) = roles.max() {
                access = Some(Access::entering(role, access));
            }
        }
        access.is_some_and(Access::is_writable)
    }

    pub(crate) fn protects_git(&self) -> bool {
        self.0.protects_git
    }

    pub(super) fn is_protected(&self, name: &std::ffi::OsStr) -> bool {
        self.0.protects_git && super::is_git(name)
    }

    pub(super) fn is_reserved(&self, path: &Path) -> bool {
        self.0.reserved.contains(path)
    }

    pub(super) fn is_in_absent_library(&self, path: &Path) -> bool {
        self.0.absent_libraries.iter().any(|library| path.starts_with(library))
    }

    pub(super) fn all(&self) -> &[Place] {
        &self.0.all
    }

    /// The role of an open folder, if it is a place. Its identity catches another spelling on a
    /// filesystem that ignores case, and its path catches a folder that was deleted and made again.
    pub(super) fn role_of(&self, path: &Path, identity: Identity) -> Option<Role> {
        let folders = self.0.all.iter().filter(|place| place.is_folder());
        let same = folders.filter(|place| place.identity == identity || place.path == path);
        same.map(|place| place.role).max()
    }

    /// `path` as the model should write it: from the workspace if it lies inside.
    pub(crate) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        match path.strip_prefix(self.root()) {
            Ok(rest) if rest.as_os_str().is_empty() => Path::new("."),
            Ok(rest) => rest,
            Err(_) => path,
        }
    }

    pub(crate) fn name(&self, path: &Path) -> String {
        shown(self.relative(path))
    }
}
