//! Moving and deleting. A link is moved or deleted itself, never what it leads to.

use super::{Change, Editor, atomic};
use crate::extensions::workspace::confine::{Folder, LastLink, Target, is_git};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use cap_fs_ext::DirExt;
use std::ffi::OsStr;
use std::io;

impl Editor {
    pub(crate) fn rename(&self, from: &str, to: &str) -> Result<String, Refusal> {
        let source = self.places.resolve(from, LastLink::Keep)?;
        source.require_movable()?;
        let destination = self.places.resolve(to, LastLink::Keep)?;
        destination.require_movable()?;
        if source.metadata()?.is_dir() {
            if destination.path.starts_with(&source.path) {
                refuse!("`{}` cannot move into itself.", source.name);
            }
            self.require_nothing_fixed(&source, &source.open_folder()?.0)?;
        } else if to.ends_with(std::path::is_separator) {
            refuse!(
                "`{}` names a folder. Give the whole new path, with the file's name.",
                destination.name
            );
        }

        let failed = |error| source.failure("move", &error);
        let (old_folder, old_name) = source.entry()?;
        let (_made, new_folder, new_name) = destination.create_parents()?;
        let _lock = self.lock(&[old_folder, &new_folder]).map_err(failed)?;
        if new_folder.dir().symlink_metadata(new_name).is_ok() {
            refuse!(
                "`{}` already exists, and a move replaces nothing. Give a new path, or delete it \
                 first.",
                destination.name
            );
        }
        match old_folder.dir().rename(old_name, new_folder.dir(), new_name) {
            Err(error)
                if error.kind() == io::ErrorKind::CrossesDevices
                    && source.metadata()?.is_file() =>
            {
                carry((old_folder, old_name), (&new_folder, new_name))
            }
            renamed => renamed,
        }
        .map_err(failed)?;
        Ok(self.announce(&Change::of_move(&self.places, &source.path, &destination.path)))
    }

    /// A folder takes along all that it holds, so none of that may be read-only.
    fn require_nothing_fixed(&self, source: &Target<'_>, folder: &Folder) -> Result<(), Refusal> {
        if folder.is_place() {
            return Err(source.fixed());
        }
        let failed = |error| source.failure("move", &error);
        for (name, kind) in folder.entries().map_err(failed)? {
            if self.places.protects_git() && is_git(&name) {
                refuse!(
                    "`{}` holds a `.git`, which is read-only. {}",
                    source.name,
                    self.places.permitted()
                );
            }
            if kind.is_dir() {
                self.require_nothing_fixed(
                    source,
                    &folder.child(&name, &self.places).map_err(failed)?,
                )?;
            }
        }
        Ok(())
    }

    pub(crate) fn delete(&self, path: &str) -> Result<String, Refusal> {
        let target = self.places.resolve(path, LastLink::Keep)?;
        target.require_movable()?;
        let failed = |error| target.failure("delete", &error);
        let (folder, name) = target.entry()?;
        let _lock = self.lock(&[folder]).map_err(failed)?;
        let as_text = |text: &str| Change::of_text(&self.places, &target.path, Some(text), None);

        let kind = target.metadata()?.file_type();
        if kind.is_dir() {
            let (doomed, _) = target.open_folder()?;
            if doomed.is_place() {
                return Err(target.fixed());
            }
            if !doomed.entries().map_err(failed)?.is_empty() {
                refuse!(
                    "`{}` is not empty. Delete what it holds first, so that the user sees each \
                     file go.",
                    target.name
                );
            }
            // Windows cannot remove a folder that is open.
            drop(doomed);
            folder.dir().remove_dir(name).map_err(failed)?;
            return Ok(self.announce(&as_text("")));
        }
        let change = if kind.is_symlink() {
            as_text(&folder.dir().read_link_contents(name).map_err(failed)?.to_string_lossy())
        } else {
            match self.original(target.open_file()?, &target) {
                Ok(original) => as_text(&original.text),
                Err(_) => Change::of_binary_deletion(&self.places, &target.path),
            }
        };
        folder.dir().remove_file_or_symlink(name).map_err(failed)?;
        Ok(self.announce(&change))
    }
}

/// Moves a file to another filesystem. The original goes only once the copy is whole.
fn carry(
    (old_folder, old_name): (&Folder, &OsStr),
    (new_folder, new_name): (&Folder, &OsStr),
) -> io::Result<()> {
    let file = old_folder.open_file(old_name)?;
    let metadata = file.metadata()?;
    atomic::put(new_folder.dir(), new_name, file, Some(&metadata))?;
    old_folder.dir().remove_file(old_name).inspect_err(|_| {
        let _ = new_folder.dir().remove_file(new_name);
    })
}
