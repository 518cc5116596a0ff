//! Replacing a file all at once.

use cap_std::fs::{Dir, File, Metadata, OpenOptions};
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};

/// Writes `contents` beside `name` and renames it into place, with the mode and owner of `like`.
/// A reader sees the old file or the new one, and a failure leaves the old one and no litter.
pub(super) fn put(
    dir: &Dir,
    name: &OsStr,
    contents: impl Read,
    like: Option<&Metadata>,
) -> io::Result<()> {
    let draft = format!(".selfknow-{:016x}.tmp", RandomState::new().hash_one(name));
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    // A private file's text must not be open to others even for a moment.
    #[cfg(unix)]
    if like.is_some() {
        cap_std::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let file = dir.open_with(&draft, &options)?;
    let placed = fill(file, contents, like).and_then(|()| dir.rename(&draft, dir, name));
    if placed.is_err() {
        let _ = dir.remove_file(&draft);
    }
    placed
}

fn fill(mut file: File, mut contents: impl Read, like: Option<&Metadata>) -> io::Result<()> {
    io::copy(&mut contents, &mut file)?;
    if let Some(like) = like {
        #[cfg(unix)]
        {
            use cap_std::fs::MetadataExt;
            // Only root may give a file away, but anyone may keep a group that they are in.
            let _ = std::os::unix::fs::fchown(&file, None, Some(like.gid()));
            let _ = std::os::unix::fs::fchown(&file, Some(like.uid()), None);
        }
        file.set_permissions(like.permissions())?;
    }
    file.sync_all()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct FullDisk;

    impl Read for FullDisk {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
    }

    #[test]
    fn a_write_that_fails_halfway_leaves_the_original_and_no_litter() {
        let temp = tempfile::tempdir().unwrap();
        let dir = Dir::open_ambient_dir(temp.path(), cap_std::ambient_authority()).unwrap();
        dir.write("a.txt", "original").unwrap();

        let error = put(&dir, OsStr::new("a.txt"), b"half".chain(FullDisk), None).unwrap_err();

        assert_eq!(error.kind(), io::ErrorKind::StorageFull);
        assert_eq!(dir.read_to_string("a.txt").unwrap(), "original");
        assert_eq!(dir.entries().unwrap().count(), 1);
    }
}
