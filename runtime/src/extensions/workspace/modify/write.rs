//! Writing and editing text files.

use super::endings::with_endings_of;
use super::{Change, Editor, Replacement, atomic};
use crate::extensions::workspace::confine::{Folder, LastLink, Target};
use crate::extensions::workspace::encoding::{Charset, MAX_FILE_BYTES};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::{BOM, is_binary};
use cap_std::fs::{File, Metadata};
use std::ffi::OsStr;
use std::io::{self, Read};

const MAX_EDITS: usize = 100;

/// A text file that can be written back byte for byte.
pub(super) struct Original {
    pub(super) text: String,
    charset: Charset,
    metadata: Metadata,
}

impl Original {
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
    Ok(())
}

impl Editor {
    pub(super) fn original(&self, file: File, target: &Target<'_>) -> Result<Original, Refusal> {
        let name = &target.name;
        let failed = |error| target.failure("read", &error);
        let metadata = file.metadata().map_err(failed)?;
        require_size(name, metadata.len())?;
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
        require_size(name, bytes.len() as u64)?;
        let (text, charset) = self.custom.decode(name, &target.path, &bytes)?;
        Ok(Original { text, charset, metadata })
    }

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
        require_size(&target.name, content.len() as u64)?;
        let (_made, folder, name) = target.create_parents()?;
        let _lock = self.lock(&[&folder]).map_err(|error| target.failure("write", &error))?;
        let original = match folder.open_file(name) {
            Ok(file) => self.original(file, &target)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let needs_mark = self.custom.is_legacy_source(&target.path)
                    && !(content.is_ascii() || content.starts_with(BOM));
                let text = [if needs_mark { BOM } else { "" }, content].concat();
                return self.save(&target, (&folder, name), None, &text);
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

    pub(crate) fn edit(&self, path: &str, edits: &[Replacement]) -> Result<String, Refusal> {
        if edits.len() > MAX_EDITS {
            refuse!("One call makes at most {MAX_EDITS} edits. Nothing was changed.");
        }
        let target = self.places.resolve(path, LastLink::Follow)?;
        target.require_writable()?;
        let (folder, name) = target.entry()?;
        let _lock = self.lock(&[folder]).map_err(|error| target.failure("edit", &error))?;
        let original = self.original(target.open_file()?, &target)?;
        let (bom, body) = original.split_bom();
        let mut body = body.to_owned();
        for (number, edit) in (1..).zip(edits) {
            body = edit.apply(&target.name, &body).map_err(|refusal| match edits.len() {
                1 => refusal,
                all => Refusal::new(format!(
                    "Edit {number} of {all} failed, so none was made. {refusal}"
                )),
            })?;
        }
        let text = [bom, &body].concat();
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
        let bytes = match original {
            Some(original) => original.charset.encode(&target.name, &original.text, text)?,
            None => text.as_bytes().into(),
        };
        require_size(&target.name, bytes.len() as u64)?;
        self.require_awaited()
            .and_then(|()| atomic::put(folder.dir(), name, &*bytes, metadata))
            .map_err(|error| target.failure("write", &error))?;
        Ok(self.announce(&Change::of_text(&self.places, &target.path, old, Some(text))))
    }
}
