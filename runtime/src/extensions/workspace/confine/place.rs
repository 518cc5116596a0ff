//! One permitted folder or file.

use crate::extensions::workspace::text::shown;
use crate::value::problem::{Code, Location, Problem};
use cap_fs_ext::MetadataExt;
use cap_std::ambient_authority;
use cap_std::fs::Dir;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Why a place is permitted. Where two name the same folder, the later one here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Root,
    /// A folder of the project that lies outside the root.
    Outlier,
    Library,
    Allowed,
    /// One file, without its neighbours.
    File,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Root => "workspace",
            Self::Outlier => "project folder",
            Self::Library => "library path",
            Self::Allowed => "allowed folder",
            Self::File => "file",
        }
    }
}

/// A place as the host or the settings name it.
#[derive(Clone, Debug)]
pub(crate) struct Grant {
    pub(crate) role: Role,
    pub(crate) path: PathBuf,
    pub(crate) location: Location,
    /// The setting that names it, if one does.
    pub(crate) key: Option<&'static str>,
}

impl Grant {
    /// Settles a relative path now, so that a later change of the current folder moves nothing.
    #[track_caller]
    pub(crate) fn new(role: Role, path: &Path) -> Self {
        let path = expand_home(path);
        let path = std::path::absolute(&path).unwrap_or(path);
        Self { role, path, location: Location::caller(), key: None }
    }
}

/// `~/notes` as a person means it.
pub(crate) fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// What the filesystem calls a folder, however its name is spelled.
pub(super) type Identity = (u64, u64);

pub(super) fn identity(dir: &Dir) -> io::Result<Identity> {
    dir.dir_metadata().map(|metadata| (metadata.dev(), metadata.ino()))
}

/// A grant, opened.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(super) role: Role,
    /// Absolute, as it was given.
    pub(super) spelling: PathBuf,
    /// Absolute, with no links in it.
    pub(crate) path: PathBuf,
    /// The folder itself or, for a [`Role::File`], the one that holds it.
    pub(super) dir: Arc<Dir>,
    pub(super) identity: Identity,
}

impl Place {
    pub(crate) fn open(grant: &Grant) -> Result<Self, Problem> {
        Self::try_open(grant).map_err(|error| {
            let (noun, path) = (grant.role.noun(), shown(&grant.path));
            let outcome = if grant.role == Role::Root { "" } else { ", so it is left out" };
            let key = grant.key.map(|key| format!("{key}: ")).unwrap_or_default();
            grant.location.problem(
                Code::Workspace,
                format!(
                    "{key}the {noun} `{path}` cannot be opened{outcome}: {error}; check the path"
                ),
            )
        })
    }

    fn try_open(grant: &Grant) -> io::Result<Self> {
        let spelling = std::path::absolute(&grant.path)?;
        let path = match dunce::canonicalize(&spelling) {
            // The bot may be the first to write the file.
            Err(error) if grant.role == Role::File => in_real_parent(&spelling).ok_or(error)?,
            path => path?,
        };
        let folder = match path.parent() {
            _ if grant.role != Role::File => &path,
            Some(parent) if !path.is_dir() => parent,
            _ => return Err(io::ErrorKind::IsADirectory.into()),
        };
        let dir = Dir::open_ambient_dir(folder, ambient_authority())?;
        let identity = identity(&dir)?;
        Ok(Self { role: grant.role, spelling, path, dir: Arc::new(dir), identity })
    }

    pub(super) fn is_folder(&self) -> bool {
        self.role != Role::File
    }
}

/// `path` with every link resolved but a final one. Its end need not exist.
pub(super) fn in_real_parent(path: &Path) -> Option<PathBuf> {
    let parent = path.parent()?;
    let real = dunce::canonicalize(parent).ok().or_else(|| in_real_parent(parent))?;
    Some(real.join(path.file_name()?))
}
