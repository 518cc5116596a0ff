//! One permitted folder or file.

use crate::extensions::workspace::text::shown;
use crate::value::problem::{Code, Location, Problem};
use cap_fs_ext::{DirExt, MetadataExt};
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
    /// A file of the project whose folder is too much to grant.
    OutlyingFile,
    /// A library that is one file.
    LibraryFile,
    /// One file, without its neighbours.
    File,
}

impl Role {
    pub(crate) fn is_file(self) -> bool {
        matches!(self, Self::OutlyingFile | Self::LibraryFile | Self::File)
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Root => "workspace",
            Self::Outlier => "project folder",
            Self::Library | Self::LibraryFile => "library path",
            Self::Allowed => "allowed folder",
            Self::OutlyingFile | Self::File => "file",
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

/// A grant that could be opened.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(crate) role: Role,
    /// Absolute, as it was given.
    pub(super) spelling: PathBuf,
    /// Absolute, with no links in it.
    pub(crate) path: PathBuf,
    /// That of the folder itself or, for a file, of the one that holds it.
    pub(super) identity: Identity,
    /// While it is held open, no other folder can be given its identity.
    pub(super) held: Option<Arc<Dir>>,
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
            Err(error) if grant.role.is_file() => in_real_parent(&spelling).ok_or(error)?,
            path => path?,
        };
        let role = if grant.role == Role::Library && path.is_file() {
            Role::LibraryFile
        } else {
            grant.role
        };
        let folder = match path.parent() {
            _ if !role.is_file() => &path,
            Some(parent) if !path.is_dir() => parent,
            _ => return Err(io::ErrorKind::IsADirectory.into()),
        };
        let dir = Dir::open_ambient_dir(folder, ambient_authority())?;
        let identity = identity(&dir)?;
        let held = (!role.is_file()).then(|| Arc::new(dir));
        Ok(Self { role, spelling, path, identity, held })
    }

    pub(crate) fn is_folder(&self) -> bool {
        !self.role.is_file()
    }

    /// The place itself or, for a file, the folder that holds it.
    pub(super) fn folder(&self) -> &Path {
        self.path.parent().filter(|_| !self.is_folder()).unwrap_or(&self.path)
    }

    /// Opens the folder that has this place's path now. The granted one may have been moved away.
    pub(super) fn reopen(&self) -> io::Result<(Dir, Identity)> {
        let opened = Dir::open_ambient_dir(self.folder(), ambient_authority()).and_then(|dir| {
            // The identity of a folder that is not held may have gone to another.
            let is_same = identity(&dir)? == self.identity
                && (self.held.is_some() || dunce::canonicalize(self.folder())? == self.folder());
            let dir = if is_same { dir } else { open_without_links(self.folder())? };
            identity(&dir).map(|identity| (dir, identity))
        });
        opened.map_err(|error| {
            let (noun, path) = (self.role.noun(), shown(&self.path));
            io::Error::other(format!("the {noun} `{path}` was moved or removed ({error})"))
        })
    }

    /// Whether the path as it was given still leads here, which a link in it may not.
    pub(super) fn keeps_its_spelling(&self) -> bool {
        dunce::canonicalize(&self.spelling).ok().is_none_or(|real| real == self.path)
    }
}

/// A folder that was made anew is welcome, but a link in its place would lead anywhere.
fn open_without_links(path: &Path) -> io::Result<Dir> {
    let top = path.ancestors().last().unwrap_or(path);
    let mut names = path.iter().skip(top.iter().count());
    let top = Dir::open_ambient_dir(top, ambient_authority())?;
    names.try_fold(top, |dir, name| dir.open_dir_nofollow(name))
}

/// `path` with every link resolved but a final one. Its end need not exist.
pub(crate) fn in_real_parent(path: &Path) -> Option<PathBuf> {
    let parent = path.parent()?;
    let real = dunce::canonicalize(parent).ok().or_else(|| in_real_parent(parent))?;
    Some(real.join(path.file_name()?))
}
