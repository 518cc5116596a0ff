//! Moving and deleting. A link is moved or deleted itself, never what it leads to.

use super::journal::{Page, State, Step};
use super::{Change, Editor, Proposal, atomic, unless_failed};
use crate::extensions::workspace::confine::{Folder, LastLink, Target, is_git};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::text::language::say;
use crate::text::{byte_size, code};
use cap_fs_ext::DirExt;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

/// No copy of a larger file is kept.
const MAX_KEPT_BYTES: u64 = 256 << 20;

impl Editor {
    pub(crate) fn rename(&self, from: &str, to: &str) -> Result<String, Refusal> {
        let source = self.places.resolve(from, LastLink::Keep)?;
        source.require_movable()?;
        source.require_no_secret()?;
        let destination = self.places.resolve(to, LastLink::Keep)?;
        destination.require_movable()?;
        let mut carried = vec![PathBuf::new()];
        if source.metadata()?.is_dir() {
            if destination.path.starts_with(&source.path) {
                refuse!("`{}` cannot move into itself.", source.name);
            }
            self.gather(&source, &source.open_folder()?.0, &mut carried)?;
        } else if to.ends_with(['/', '\\']) {
            refuse!(
                "`{}` names a folder. Give the whole new path, with the file's name.",
                destination.name
            );
        }
        let summary = self.relocate(&source, &destination, |change| {
            let (reasons, arrivals) = self.vet_move(&source, &destination, &carried)?;
            self.require_consent(reasons, &(change.diff().to_owned() + &arrivals))?;
            let [from, to] =
                [&source, &destination].map(|it| self.places.relative(&it.path).to_owned());
            self.write_down(
                Step::Moved { from, to, new_folders: destination.missing_folders() },
                None,
            )
            .map(Some)
        })?;
        for rest in &carried {
            if let Some(seen) = self.seen.take(&self.caller, &below(&source.path, rest)) {
                self.seen.set(&self.caller, &below(&destination.path, rest), seen);
            }
        }
        Ok(summary)
    }

    /// A file under a new name may mean something else, or be a secret no more.
    /// Gives the reasons to ask, and the text of the files whose new names are among them.
    fn vet_move(
        &self,
        source: &Target<'_>,
        destination: &Target<'_>,
        carried: &[PathBuf],
    ) -> Result<(Vec<String>, String), Refusal> {
        let (mut reasons, mut arrivals) = (Vec::new(), String::new());
        for rest in carried {
            let (old, new) = (below(&source.path, rest), below(&destination.path, rest));
            if self.places.is_secret(&old) && !self.places.is_secret(&new) {
                self.places.reach(&old, LastLink::Keep)?.require_no_secret()?;
            }
            let text = || {
                let file = self.places.reach(&old, LastLink::Follow).ok()?;
                Some(self.original(file.open_file().ok()?, &file).ok()?.text)
            };
            reasons.extend((self.vet)(&Proposal {
                path: &old,
                spelling: &below(&source.spelling, rest),
                text: &|| None,
            }));
            let spelling = &below(&destination.spelling, rest);
            let of_new = (self.vet)(&Proposal { path: &new, spelling, text: &text });
            if !of_new.is_empty()
                && !self.places.is_secret(&old)
                && let Some(text) = text()
            {
                arrivals += Change::of_text(&self.places, &new, None, Some(&text)).diff();
            }
            reasons.extend(of_new);
        }
        Ok((reasons, arrivals))
    }

    /// `prepare` runs with both folders locked, and may still refuse.
    pub(super) fn relocate(
        &self,
        source: &Target<'_>,
        destination: &Target<'_>,
        prepare: impl FnOnce(&Change) -> Result<Option<Page>, Refusal>,
    ) -> Result<String, Refusal> {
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
        let change = Change::of_move(&self.places, &source.path, &destination.path);
        let page = prepare(&change)?;
        let moved = match old_folder.dir().rename(old_name, new_folder.dir(), new_name) {
            Err(error)
                if error.kind() == io::ErrorKind::CrossesDevices
                    && source.metadata()?.is_file() =>
            {
                carry((old_folder, old_name), (&new_folder, new_name))
            }
            renamed => renamed,
        };
        unless_failed(moved, page).map_err(failed)?;
        Ok(self.announce(&change))
    }

    /// Adds the paths from `source` of all that a folder holds, none of which may be read-only.
    fn gather(
        &self,
        source: &Target<'_>,
        folder: &Folder,
        carried: &mut Vec<PathBuf>,
    ) -> Result<(), Refusal> {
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
            carried.extend(folder.path().join(&name).strip_prefix(&source.path).map(PathBuf::from));
            if kind.is_dir() {
                self.gather(source, &folder.child(&name, &self.places).map_err(failed)?, carried)?;
            }
        }
        Ok(())
    }

    pub(crate) fn delete(&self, path: &str) -> Result<String, Refusal> {
        let target = self.places.resolve(path, LastLink::Keep)?;
        target.require_movable()?;
        target.require_no_secret()?;
        let failed = |error| target.failure("delete", &error);
        let (folder, name) = target.entry()?;
        let _lock = self.lock(&[folder]).map_err(failed)?;
        let as_text = |text: &str| Change::of_text(&self.places, &target.path, Some(text), None);

        let (metadata, mut content) = (target.metadata()?, None);
        let change = if metadata.is_dir() {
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
            as_text("")
        } else if metadata.is_symlink() {
            as_text(&folder.dir().read_link_contents(name).map_err(failed)?.to_string_lossy())
        } else {
            content = Some(target.open_file()?);
            match self.original(target.open_file()?, &target) {
                Ok(original) => as_text(&original.text),
                Err(_) => Change::of_binary(&self.places, &target.path, true, false),
            }
        };
        let is_kept = metadata.len() <= MAX_KEPT_BYTES;
        let mut reasons = (self.vet)(&Proposal {
            path: &target.path,
            spelling: &target.spelling,
            text: &|| None,
        });
        reasons.extend((!is_kept).then(|| {
            let (name, limit) = (code(&target.name), byte_size(MAX_KEPT_BYTES));
            say!(
                self.language,
                "{name} is over {limit}, so this cannot be taken back.",
                name,
                limit
            )
        }));
        self.require_consent(reasons, change.diff())?;
        let write_down = || {
            let path = self.places.relative(&target.path).to_owned();
            self.write_down(
                Step::Changed {
                    path,
                    before: State::of(&target)?,
                    after: State::Absent,
                    new_folders: 0,
                },
                content,
            )
        };
        let page = is_kept.then(write_down).transpose()?;
        let removed = match metadata.is_dir() {
            true => folder.dir().remove_dir(name),
            false => folder.dir().remove_file_or_symlink(name),
        };
        unless_failed(removed, page).map_err(failed)?;
        Ok(self.announce(&change))
    }
}

/// `join` would end the path in a separator if `rest` is empty.
fn below(path: &Path, rest: &Path) -> PathBuf {
    path.components().chain(rest.components()).collect()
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
