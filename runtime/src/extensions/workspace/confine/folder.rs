//! An open folder inside a permitted place.

use super::Places;
use super::place::{Place, identity};
use super::places::Access;
use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, File, FileType, OpenOptions};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each level of a walk holds a file descriptor.
const MAX_DEPTH: usize = 100;

/// A handle, and what may be done through it. Its methods take one name and never follow a link.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    dir: Arc<Dir>,
    path: PathBuf,
    pub(super) access: Access,
    is_place: bool,
    depth: usize,
}

impl Folder {
    /// The way into `place` from outside.
    pub(super) fn entrance(place: &Place, places: &Places) -> io::Result<Self> {
        let (dir, identity) = place.reopen()?;
        let role = places.role_of(&place.path, identity).filter(|_| place.is_folder());
        Ok(Self {
            dir: Arc::new(dir),
            path: place.folder().to_owned(),
            access: Access::entering(role.unwrap_or(place.role), None),
            is_place: true,
            depth: 0,
        })
    }

    /// Whether its path still names it, after a wait.
    pub(crate) fn is_in_place(&self) -> bool {
        let now = Dir::open_ambient_dir(&self.path, cap_std::ambient_authority());
        now.and_then(|now| Ok(identity(&now)? == identity(&self.dir)?)).unwrap_or(false)
    }

    pub(crate) fn child(&self, name: &OsStr, places: &Places) -> io::Result<Self> {
        if self.depth >= MAX_DEPTH {
            return Err(io::Error::other(format!("it is more than {MAX_DEPTH} folders deep")));
        }
        let dir = self.dir.open_dir_nofollow(name)?;
        let path = self.path.join(name);
        let role = places.role_of(&path, identity(&dir)?);
        let outer = if places.is_protected(name) { Access::Git } else { self.access };
        Ok(Self {
            dir: Arc::new(dir),
            path,
            access: role.map_or(outer, |role| Access::entering(role, Some(outer))),
            is_place: role.is_some(),
            depth: self.depth + 1,
        })
    }

    /// Opens a regular file, and never waits on a pipe or a device.
    pub(crate) fn open_file(&self, name: &OsStr) -> io::Result<File> {
        // Merely opening some devices has effects, so look first. Look again in case of a swap.
        require_file(self.dir.symlink_metadata(name)?.file_type())?;
        let mut options = OpenOptions::new();
        options.read(true).follow(FollowSymlinks::No).nonblock(true);
        let file = self.dir.open_with(name, &options)?;
        require_file(file.metadata()?.file_type())?;
        Ok(file)
    }

    /// What the folder holds, by name.
    pub(crate) fn entries(&self) -> io::Result<Vec<(OsString, FileType)>> {
        let mut entries = Vec::new();
        for entry in self.dir.entries()? {
            let entry = entry?;
            let name = entry.file_name();
            // Some filesystems leave the type out of a listing.
            let kind = match entry.file_type() {
                Ok(kind) if kind != FileType::unknown() => kind,
                _ => {
                    self.dir.symlink_metadata(&name).map_or(FileType::unknown(), |m| m.file_type())
                }
            };
            entries.push((name, kind));
        }
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    pub(crate) fn dir(&self) -> &Dir {
        &self.dir
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this is the top of a permitted place.
    pub(crate) fn is_place(&self) -> bool {
        self.is_place
    }
}

fn require_file(kind: FileType) -> io::Result<()> {
    let what = match kind {
        _ if kind.is_file() => return Ok(()),
        _ if kind.is_dir() => "it is a folder, not a file",
        _ if kind.is_symlink() => "it became a link during the call",
        _ => "it is a pipe, socket or device, not a regular file",
    };
    Err(io::Error::other(what))
}

/// Whether some filesystem takes `name` for `.git`. Windows drops trailing dots and spaces, reads
/// `:` as the start of a stream name, and keeps a short alias.
pub(crate) fn is_git(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let name = name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']);
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
}
