//! Writing and editing text files.

use super::endings::with_endings_of;
use super::lock::Lock;
use super::replace::replace_once;
use super::{Change, Editor, atomic};
use crate::extensions::workspace::confine::{Folder, LastLink, Target};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::{BOM, is_binary};
use cap_std::fs::{File, Metadata};
use std::ffi::OsStr;
use std::io::{self, Read};

/// A change holds the whole file in memory, before and after.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file that is known to be UTF-8 text throughout.
pub(super) struct Original {
    pub(super) text: String,
    metadata: Metadata,
}

impl Original {
    pub(super) fn read(file: File, target: &Target<'_>) -> Result<Self, Refusal> {
        let name = &target.name;
        let failed = |error| target.failure("read", &error);
        let metadata = file.metadata().map_err(failed)?;
        require_size(name, metadata.len())?;
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        require_size(name, bytes.len() as u64)?;
        if is_binary(&bytes) {
            return Err(Refusal::binary(name, metadata.len()));
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self { text, metadata }),
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|byte| *byte == b'\n').count();
                refuse!(
                    "`{name}` is not valid UTF-8 at line {line}, so a change could damage it. Ask \
                     the user to save it as UTF-8."
                )
            }
        }
    }

    /// The byte-order mark, if any, and the rest.
    fn split_bom(&self) -> (&str, &str) {
        self.text.split_at(if self.text.starts_with(BOM) { BOM.len() } else { 0 })
    }
}

fn require_size(name: &str, bytes: u64) -> Result<(), Refusal> {
    if bytes > MAX_FILE_BYTES {
        refuse!(
            "`{name}` is too large to change: {bytes} bytes, and the limit is {} MiB.",
            MAX_FILE_BYTES >> 20
        );
    }
    Ok(())
}

fn require_text(name: &str, text: &str) -> Result<(), Refusal> {
    if is_binary(text.as_bytes()) {
        refuse!(
            "The new text of `{name}` holds a NUL character, which would make it a binary file."
        );
    }
    require_size(name, text.len() as u64)
}

impl Editor {
    pub(crate) fn write(&self, path: &str, content: &str) -> Result<String, Refusal> {
        let target = self.places.resolve(path, LastLink::Follow)?;
        target.require_writable()?;
        if path.ends_with(std::path::is_separator) {
            refuse!(
                "`{}` names a folder. Give a file's path; its folders are made as needed.",
                target.name
            );
        }
        require_text(&target.name, content)?;
        let (folder, name) = target.create_parents()?;
        let _lock = Lock::take(&[&folder]).map_err(|error| target.failure("write", &error))?;
        let original = match folder.open_file(name) {
            Ok(file) => Original::read(file, &target)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return self.save(&target, (&folder, name), None, content);
            }
            Err(error) => return Err(target.failure("write", &error)),
        };

        // Reading shows neither the mark nor the endings, so the model cannot be asked to repeat
        // them.
        let (bom, old) = original.split_bom();
        let content = if bom.is_empty() { content } else { content.trim_start_matches(BOM) };
        let body = if content.contains("\r\n") {
            content.to_owned()
        } else {
            with_endings_of(old, content, "\n")
        };
        self.save(&target, (&folder, name), Some(&original), &[bom, &body].concat())
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) -> Result<String, Refusal> {
        let target = self.places.resolve(path, LastLink::Follow)?;
        target.require_writable()?;
        let (folder, name) = target.entry()?;
        let _lock = Lock::take(&[folder]).map_err(|error| target.failure("edit", &error))?;
        let original = Original::read(target.open_file()?, &target)?;
        let (bom, body) = original.split_bom();
        let text = [bom, &replace_once(&target.name, body, old, new)?].concat();
        require_text(&target.name, &text)?;
        self.save(&target, (folder, name), Some(&original), &text)
    }

    fn save(
        &self,
        target: &Target<'_>,
        (folder, name): (&Folder, &OsStr),
        original: Option<&Original>,
        text: &str,
    ) -> Result<String, Refusal> {
        let old = original.map(|original| &*original.text);
        let metadata = original.map(|original| &original.metadata);
        if old == Some(text) {
            return Ok(format!("`{}` already has this text. Nothing was changed.", target.name));
        }
        // A rename would succeed, but the mark is someone's wish.
        if metadata.is_some_and(|metadata| metadata.permissions().readonly()) {
            refuse!(
                "`{}` is marked read-only on disk. Ask the user to make it writable.",
                target.name
            );
        }
        atomic::put(folder.dir(), name, text.as_bytes(), metadata)
            .map_err(|error| target.failure("write", &error))?;
        Ok(self.announce(&Change::of_text(&self.places, &target.path, old, Some(text))))
    }
}
