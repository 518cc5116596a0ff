//! What a permitted path names.

use super::places::Access;
use super::{Folder, Places};
use crate::extensions::workspace::lookalike::{differences, plain_form};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::shown;
use cap_std::fs::{File, Metadata};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;

/// The end of a walk: the deepest open folder, and the names below it.
pub(crate) struct Target<'a> {
    pub(super) places: &'a Places,
    /// As the model wrote it, for messages.
    pub(crate) name: String,
    /// Absolute, with no links in it.
    pub(crate) path: PathBuf,
    /// Absolute, as it was given.
    pub(crate) spelling: PathBuf,
    pub(super) above: Vec<Folder>,
    pub(super) folder: Folder,
    /// None for `folder` itself, one for something in it, more if folders on the way are missing.
    pub(super) rest: Vec<OsString>,
    /// `folder` is then not permitted, only this name in it.
    pub(super) is_single_file: bool,
}

impl Target<'_> {
    /// The folder that holds the target, and its name there.
    pub(crate) fn entry(&self) -> Result<(&Folder, &OsStr), Refusal> {
        match &*self.rest {
            [] => refuse!("`{}` is a folder, not a file.", self.name),
            [name] => Ok((&self.folder, name)),
            _ => Err(self.failure("find", &io::ErrorKind::NotFound.into())),
        }
    }

    pub(crate) fn metadata(&self) -> Result<Metadata, Refusal> {
        let found = match &*self.rest {
            [] => self.folder.dir().dir_metadata(),
            _ => self.folder.dir().symlink_metadata(self.entry()?.1),
        };
        found.map_err(|error| self.failure("find", &error))
    }

    pub(crate) fn open_file(&self) -> Result<File, Refusal> {
        self.require_no_secret()?;
        let (folder, name) = self.entry()?;
        folder.open_file(name).map_err(|error| self.failure("read", &error))
    }

    /// A link named `.env` leads to a secret too.
    pub(crate) fn require_no_secret(&self) -> Result<(), Refusal> {
        let by_its_name =
            self.spelling.file_name().is_some_and(|name| self.places.is_secret(name.as_ref()));
        if self.places.is_secret(&self.path)
            || (by_its_name && self.spelling.file_name() != self.path.file_name())
        {
            refuse!(
                "`{}` may hold passwords or keys, so it cannot be read, changed or moved. Ask the user for \
                 what you need from it. The bot's author can allow it with `Workspace::with_readable_secrets`.",
                self.name
            );
        }
        Ok(())
    }

    /// The folders on the way that are not there yet.
    pub(crate) fn missing_folders(&self) -> usize {
        self.rest.len().saturating_sub(1)
    }

    /// The open folders from the top of its place down to the deepest that is there.
    pub(crate) fn folders(&self) -> impl DoubleEndedIterator<Item = &Folder> + Clone {
        self.above.iter().chain((!self.is_single_file).then_some(&self.folder))
    }

    /// The target as an open folder, and the folders above it, outermost first.
    pub(crate) fn open_folder(&self) -> Result<(Folder, Vec<Folder>), Refusal> {
        if !self.metadata()?.is_dir() || self.is_single_file {
            refuse!("`{}` is not a folder.", self.name);
        }
        let mut above = self.above.clone();
        let Some(name) = self.rest.first() else {
            return Ok((self.folder.clone(), above));
        };
        above.push(self.folder.clone());
        let folder =
            self.folder.child(name, self.places).map_err(|error| self.failure("open", &error))?;
        Ok((folder, above))
    }

    pub(crate) fn require_writable(&self) -> Result<(), Refusal> {
        self.require_access(self.folder.access)
    }

    /// As [`Self::require_writable`], but a folder is judged by what may be done inside it.
    pub(crate) fn require_writable_within(&self) -> Result<(), Refusal> {
        match self.open_folder() {
            Ok((folder, _)) => self.require_access(folder.access),
            Err(_) => self.require_writable(),
        }
    }

    fn require_access(&self, access: Access) -> Result<(), Refusal> {
        if self.path.starts_with(&self.places.terms().journal) {
            self.require_no_secret()?;
        }
        let reason = match access {
            _ if self.places.is_settings_file(&self.path) => "it holds the bot's own settings",
            Access::Write | Access::Allowed => return Ok(()),
            Access::Library => "it is in a library path",
            Access::Git => "it is part of `.git`, which is the user's undo",
        };
        refuse!("`{}` is read-only: {reason}. {}", self.name, self.places.permitted())
    }

    /// As [`Self::require_writable`], for a name that is to be moved, moved onto or deleted.
    pub(crate) fn require_movable(&self) -> Result<(), Refusal> {
        self.require_writable()?;
        if self.rest.is_empty() || self.places.is_reserved(&self.path) {
            return Err(self.fixed());
        }
        Ok(())
    }

    pub(crate) fn fixed(&self) -> Refusal {
        Refusal::new(format!(
            "`{}` is or holds one of the permitted places, which stay where they are. {}",
            self.name,
            self.places.permitted()
        ))
    }

    pub(crate) fn failure(&self, action: &str, error: &io::Error) -> Refusal {
        if error.kind() != io::ErrorKind::NotFound {
            return Refusal::io(action, &self.name, error);
        }
        let hint = self
            .namesake()
            .unwrap_or_else(|| format!("Relative paths start at {}.", shown(self.places.root())));
        Refusal::new(format!("`{}` does not exist. {hint}", self.name))
    }

    /// Points to a name that looks like the first one that is missing.
    fn namesake(&self) -> Option<String> {
        let missing = self.rest.first().filter(|_| !self.is_single_file)?.to_str()?;
        let look = |name: &str| plain_form(name).to_lowercase();
        let wanted = look(missing);
        let names = self.folder.entries().ok()?.into_iter().flat_map(|it| it.0.into_string());
        let found = names.into_iter().find(|name| name != missing && look(name) == wanted)?;
        let path = self.places.name(&self.folder.path().join(&found));
        let differences = differences(("That name", &found), ("Yours", missing));
        Some(format!("There is `{path}`.{differences}"))
    }
}
