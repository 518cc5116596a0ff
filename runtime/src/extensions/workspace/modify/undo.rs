//! Takes a turn's changes back: all of them, or none if that would lose something.

use super::journal::{Page, State, Step};
use super::{Change, Editor, atomic};
use crate::extensions::workspace::confine::{LastLink, Target};
use crate::extensions::workspace::refusal::Refusal;
use crate::extensions::workspace::seen::fingerprint;
use cap_fs_ext::DirExt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Why a turn was not taken back.
pub(crate) enum Obstacle {
    /// Someone has changed this file since.
    Changed(String),
    Failed(Refusal),
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Self {
        Self::Failed(refusal)
    }
}

impl State {
    pub(super) fn of(target: &Target<'_>) -> Result<Self, Refusal> {
        let Ok(metadata) = target.metadata() else { return Ok(Self::Absent) };
        if metadata.is_dir() {
            return Ok(Self::Folder);
        }
        let (folder, name) = target.entry()?;
        let state = match metadata.is_symlink() {
            true => folder.dir().read_link_contents(name).map(Self::Link),
            false => folder.open_file(name).and_then(fingerprint).map(Self::File),
        };
        state.map_err(|error| target.failure("read", &error))
    }
}

impl Editor {
    /// Gives the paths that are as they were; none if there was no change to take back.
    pub(crate) fn undo(&self) -> Result<Vec<String>, Obstacle> {
        let _alone = crate::dispatch::lock(&self.journal.undoing);
        let steps = self.diary().latest_turn();
        let steps = steps.map_err(|error| Refusal::io("read", "the record of changes", &error))?;
        let (mut undone, mut names) = (Vec::new(), Vec::new());
        let mut is_there = Vec::new();
        for (_, step) in &steps {
            is_there.push(self.is_in_effect(step, &undone)?);
            undone.extend(is_there.last().filter(|it| **it).map(|_| step.clone()));
        }
        for ((page, step), is_there) in steps.into_iter().zip(is_there) {
            if is_there {
                self.take_back(&step, &page)?;
            }
            let (Step::Changed { path, .. } | Step::Moved { from: path, .. }) = &step;
            names.retain(|name| *name != self.places.name(path));
            names.insert(0, self.places.name(path));
            page.remove();
        }
        Ok(names)
    }

    /// `false` if the step was never made, or is taken back already. `undone` are the later ones.
    fn is_in_effect(&self, step: &Step, undone: &[Step]) -> Result<bool, Obstacle> {
        let changed = |path: &Path| Err(Obstacle::Changed(self.places.name(path)));
        let state = |path: &Path| self.state_after(undone, path.to_owned());
        let (Step::Changed { path, .. } | Step::Moved { from: path, .. }) = step;
        if !self.places.is_writable(&self.places.root().join(path)) {
            self.reach(path)?.require_writable()?;
        }
        // A file, or a link, may stand where its folder was.
        let folders = path
            .ancestors()
            .skip(1)
            .filter(|it| self.places.is_writable(&self.places.root().join(it)));
        for folder in folders {
            if matches!(state(folder)?, State::File(_) | State::Link(_)) {
                return changed(folder);
            }
        }
        match step {
            Step::Changed { path, before, after, .. } => match state(path)? {
                now if now == *after => Ok(true),
                now if now == *before => Ok(false),
                _ => changed(path),
            },
            Step::Moved { from, to, .. } => {
                match (state(from)? == State::Absent, state(to)? == State::Absent) {
                    (true, false) => Ok(true),
                    (false, true) => Ok(false),
                    (true, true) => changed(to),
                    (false, false) => changed(from),
                }
            }
        }
    }

    /// What will be at `path` once these steps are taken back.
    fn state_after(&self, undone: &[Step], asked: PathBuf) -> Result<State, Refusal> {
        let (mut path, mut is_new_folder) = (asked.clone(), false);
        for step in undone.iter().rev() {
            match step {
                Step::Changed { path: own, before, .. } if *own == path => {
                    return Ok(if is_new_folder { State::Absent } else { before.clone() });
                }
                Step::Changed { path: made, new_folders, .. }
                | Step::Moved { to: made, new_folders, .. }
                    if made.ancestors().skip(1).take(*new_folders).any(|it| it == path) =>
                {
                    is_new_folder = true;
                }
                Step::Moved { to, .. } if path.starts_with(to) => return Ok(State::Absent),
                Step::Moved { from, to, .. } if let Ok(rest) = path.strip_prefix(from) => {
                    path = to.components().chain(rest.components()).collect();
                }
                _ => {}
            }
        }
        if is_new_folder {
            // It stays if the person has put something in it.
            let folder = self.reach(&path).and_then(|it| it.open_folder());
            for (name, _) in folder.into_iter().flat_map(|(it, _)| it.entries()).flatten() {
                if self.state_after(undone, asked.join(name))? != State::Absent {
                    return Ok(State::Folder);
                }
            }
            return Ok(State::Absent);
        }
        let is_below_file =
            |it: &Path| self.reach(it).and_then(|it| it.metadata()).is_ok_and(|it| it.is_file());
        if path.ancestors().skip(1).any(is_below_file) {
            return Ok(State::Absent);
        }
        State::of(&self.reach(&path)?)
    }

    /// A recorded `~` is a folder of that name.
    fn reach(&self, path: &Path) -> Result<Target<'_>, Refusal> {
        let start = Path::new(if path.starts_with("~") { "." } else { "" });
        self.places.reach(&start.join(path), LastLink::Keep)
    }

    fn take_back(&self, step: &Step, page: &Page) -> Result<(), Obstacle> {
        let reach = |path| self.reach(path);
        let (made, new_folders) = match step {
            Step::Changed { path, before, after, new_folders } => {
                self.restore(&reach(path)?, before, after, page)?;
                (path, new_folders)
            }
            Step::Moved { from, to, new_folders } => {
                self.relocate(&reach(to)?, &reach(from)?, |_| Ok(None))?;
                (to, new_folders)
            }
        };
        for folder in made.ancestors().skip(1).take(*new_folders) {
            // One that the person has put something in stays.
            if let Ok((parent, name)) = reach(folder)?.entry() {
                let _ = parent.dir().remove_dir(name);
            }
        }
        Ok(())
    }

    fn restore(
        &self,
        target: &Target<'_>,
        before: &State,
        after: &State,
        page: &Page,
    ) -> Result<(), Obstacle> {
        let failed = |error| target.failure("restore", &error);
        let (_made, folder, name) = target.create_parents()?;
        let _lock = self.lock(&[&folder]).map_err(failed)?;
        if State::of(target)? != *after {
            return Err(Obstacle::Changed(target.name.clone()));
        }
        let text = |state: &State| match state {
            State::Absent => Some(None),
            _ => Some(Some(self.original(folder.open_file(name).ok()?, target).ok()?.text)),
        };
        let old_text = text(after);
        let restored = match before {
            State::Absent => folder.dir().remove_file_or_symlink(name),
            State::Folder => folder.dir().create_dir(name),
            State::File(_) => File::open(page.old()).and_then(|old| {
                let own = cap_std::fs::Metadata::from_file(&old)?;
                let like = folder.dir().symlink_metadata(name).unwrap_or(own);
                atomic::put(folder.dir(), name, old, Some(&like))
            }),
            State::Link(contents) => link(folder.dir(), contents, name.as_ref()),
        };
        restored.map_err(failed)?;
        self.announce(&match old_text.zip(text(before)) {
            Some((old, new)) => {
                Change::of_text(&self.places, &target.path, old.as_deref(), new.as_deref())
            }
            None => Change::of_binary(
                &self.places,
                &target.path,
                *after != State::Absent,
                *before != State::Absent,
            ),
        });
        Ok(())
    }
}

#[cfg(unix)]
fn link(dir: &cap_std::fs::Dir, contents: &Path, name: &Path) -> io::Result<()> {
    dir.symlink_contents(contents, name)
}

#[cfg(not(unix))]
fn link(dir: &cap_std::fs::Dir, contents: &Path, name: &Path) -> io::Result<()> {
    DirExt::symlink(dir, contents, name)
}
