//! The folders that a change makes on its way.

use super::{Folder, Target};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use std::ffi::OsStr;
use std::io;

/// Each folder's parent and name. Dropping this removes those that have stayed empty, so a change
/// that fails leaves nothing behind.
pub(crate) struct NewFolders<'a>(Vec<(Folder, &'a OsStr)>);

impl Drop for NewFolders<'_> {
    fn drop(&mut self) {
        while let Some((parent, name)) = self.0.pop() {
            let _ = parent.dir().remove_dir(name);
        }
    }
}

impl Target<'_> {
    /// As [`Self::entry`] for writing, after making the folders that are missing.
    pub(crate) fn create_parents(&self) -> Result<(NewFolders<'_>, Folder, &OsStr), Refusal> {
        self.require_writable()?;
        let Some((name, missing)) = self.rest.split_last() else {
            refuse!("`{}` is a folder, not a file.", self.name);
        };
        let failed = |error| self.failure("make the folders for", &error);
        let mut made = NewFolders(Vec::new());
        let mut folder = self.folder.clone();
        for step in missing {
            match folder.dir().create_dir(step) {
                Ok(()) => made.0.push((folder.clone(), step)),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(failed(error)),
            }
            folder = folder.child(step, self.places).map_err(failed)?;
            if !folder.access.is_writable() {
                return Err(self.fixed());
            }
        }
        Ok((made, folder, name))
    }
}
