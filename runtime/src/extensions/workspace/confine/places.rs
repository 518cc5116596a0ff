//! All the permitted places, and the rule that says which may be written.

use super::Secrets;
use super::place::{Grant, Identity, Place, Role, in_real_parent};
use crate::extensions::workspace::names::is_within;
use crate::extensions::workspace::text::shown;
use crate::value::problem::Problem;
use std::collections::{BTreeSet, HashMap};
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
            (Role::Library | Role::LibraryFile, _) => Self::Library,
            (Role::Root | Role::Outlier | Role::OutlyingFile | Role::File, _) => Self::Write,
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
    /// The role that wins at each place's path.
    roles: HashMap<PathBuf, Role>,
    /// The indices in `all` of the places that have each path or spelling.
    named: HashMap<PathBuf, Vec<usize>>,
    /// The indices in `all` of the folders that are held open.
    held: HashMap<Identity, Vec<usize>>,
    /// Every name on the way to a grant. Changing one would redirect the grant at the next reload.
    reserved: BTreeSet<PathBuf>,
    /// Library paths that could not be opened. One that a build makes later is still read only.
    absent_libraries: Vec<PathBuf>,
    terms: Terms,
}

/// What holds in all the places.
#[derive(Debug)]
pub(crate) struct Terms {
    pub(crate) protects_git: bool,
    pub(crate) secrets: Secrets,
    /// The bot's settings files, each under the path that it was given by and its real one.
    pub(crate) settings: Vec<PathBuf>,
    /// Where changes are kept for `/undo`, which asks nobody before it writes what is there.
    pub(crate) journal: PathBuf,
    /// The project file that the places came from, with its language and tags.
    pub(crate) project: Option<String>,
    /// The folder down to which `AGENTS.md` files are read, and the person's own.
    pub(crate) home_of_project: PathBuf,
    pub(crate) personal_instructions: Vec<PathBuf>,
}

impl Places {
    /// Opens `others`, with a warning for each that has to be left out.
    pub(crate) fn open(
        root: Place,
        others: &[Grant],
        terms: Terms,
        warnings: &mut Vec<Problem>,
    ) -> Self {
        let mut all = vec![root.clone()];
        let mut absent_libraries = Vec::new();
        let own = others.iter().filter(|grant| grant.role != Role::Library);
        let own = own.filter_map(|grant| dunce::canonicalize(&grant.path).ok());
        let own: BTreeSet<PathBuf> = own.chain([root.path.clone()]).collect();
        for grant in others {
            match Place::open(grant) {
                Ok(mut place) => {
                    // A project's dependencies can outnumber the descriptors that a process may hold.
                    place.held.take_if(|_| !place.path.ancestors().any(|it| own.contains(it)));
                    all.push(place);
                }
                Err(problem) => {
                    warnings.push(problem);
                    if grant.role == Role::Library {
                        absent_libraries.extend(in_real_parent(&grant.path));
                    }
                }
            }
        }
        let spellings =
            others.iter().map(|grant| &grant.path).chain([&root.spelling]).chain(&terms.settings);
        let paths = spellings.chain(all.iter().map(|place| &place.path));
        let ancestors: BTreeSet<&Path> = paths.flat_map(|path| path.ancestors()).collect();
        let reserved = ancestors.into_iter().filter_map(in_real_parent).collect();
        let (mut roles, mut held) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let mut named = HashMap::<_, Vec<_>>::new();
        for (index, place) in all.iter().enumerate() {
            for name in BTreeSet::from([&place.path, &place.spelling]) {
                named.entry(name.clone()).or_default().push(index);
            }
            let role = roles.entry(place.path.clone()).or_insert(place.role);
            *role = place.role.max(*role);
            if place.held.is_some() {
                held.entry(place.identity).or_default().push(index);
            }
        }
        let root = root.path;
        Self(Arc::new(Inner { root, all, roles, named, held, reserved, absent_libraries, terms }))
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
    pub(crate) fn is_writable(&self, path: &Path) -> bool {
        self.access(path).is_some_and(Access::is_writable)
    }

    pub(crate) fn is_readable(&self, path: &Path) -> bool {
        self.access(path).is_some()
    }

    fn access(&self, path: &Path) -> Option<Access> {
        let mut access = None;
        for ancestor in path.ancestors().collect::<Vec<_>>().into_iter().rev() {
            if access.is_some() && ancestor.file_name().is_some_and(|name| self.is_protected(name))
            {
                access = Some(Access::Git);
            }
            if let Some(role) = self.0.roles.get(ancestor) {
                access = Some(Access::entering(*role, access));
            }
        }
        access
    }

    pub(crate) fn terms(&self) -> &Terms {
        &self.0.terms
    }

    pub(crate) fn is_secret(&self, path: &Path) -> bool {
        path.starts_with(&self.0.terms.journal) || self.0.terms.secrets.has(self.relative(path))
    }

    pub(super) fn is_settings_file(&self, path: &Path) -> bool {
        self.0.terms.settings.iter().any(|file| is_within(path, file))
    }

    pub(crate) fn protects_git(&self) -> bool {
        self.0.terms.protects_git
    }

    pub(super) fn is_protected(&self, name: &std::ffi::OsStr) -> bool {
        self.0.terms.protects_git && super::is_git(name)
    }

    pub(super) fn is_reserved(&self, path: &Path) -> bool {
        self.0.reserved.contains(path)
    }

    pub(super) fn is_in_absent_library(&self, path: &Path) -> bool {
        self.0.absent_libraries.iter().any(|library| path.starts_with(library))
    }

    pub(super) fn project(&self) -> Option<&str> {
        self.0.terms.project.as_deref()
    }

    pub(crate) fn all(&self) -> &[Place] {
        &self.0.all
    }

    /// The places that have this path, or were given by it.
    pub(super) fn named(&self, path: &Path) -> impl Iterator<Item = &Place> + use<'_> {
        self.0.named.get(path).into_iter().flatten().map(|at| &self.0.all[*at])
    }

    /// The role of an open folder, if it is a place. Its identity catches another spelling on a
    /// filesystem that ignores case, and its path catches a folder that was deleted and made again.
    pub(super) fn role_of(&self, path: &Path, identity: Identity) -> Option<Role> {
        let same = self.0.held.get(&identity).into_iter().flatten().map(|at| &self.0.all[*at]);
        // A library that is moved stays read only, but the right to write stays with the path.
        let same = same.filter(|place| place.path != path).filter(|place| {
            place.role == Role::Library || place.reopen().is_ok_and(|(_, now)| now == identity)
        });
        let here = self.0.roles.get(path).copied().filter(|role| !role.is_file());
        same.map(|place| place.role).chain(here).max()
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
