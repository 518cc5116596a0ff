//! Writing and editing text files.

use super::endings::with_endings_of;
use super::journal::{State, Step};
use super::new_endings::ending_for;
use super::{Change, Editor, Proposal, Replacement, atomic, unless_failed};
use crate::extensions::workspace::confine::{Folder, LastLink, Target};
use crate::extensions::workspace::encoding::{Charset, MAX_FILE_BYTES, require_form_text};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::seen::fingerprint;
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
    fingerprint: String,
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
        Ok(Original { text, charset, metadata, fingerprint: fingerprint(&*bytes).map_err(failed)? })
    }

    pub(crate) fn write(&self, path: &str, content: &str) -> Result<String, Refusal> {
        let target = self.places.resolve(path, LastLink::Follow)?;
        target.require_writable()?;
        if path.ends_with(['/', '\\']) {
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
            Ok(file) => target.require_no_secret().and_then(|()| self.original(file, &target))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let needs_mark = self.custom.is_legacy_source(&target.path)
                    && !(content.is_ascii() || content.starts_with(BOM));
                let ending =
                    if content.contains("\r\n") { "\n" } else { ending_for(&target, content) };
                let text =
                    [if needs_mark { BOM } else { "" }, &content.replace('\n', ending)].concat();
                return self.save(&target, (&folder, name), None, &text);
            }
            Err(error) => return Err(target.failure("write", &error)),
        };
        if !self.has_seen(&target, &original) {
            refuse!(
                "`{}` has changed since you last read it, so it was not written. Read it again, all of it, and keep \
                 what is new in it.",
                target.name
            );
        }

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

    /// A file that it has never read is replaced as it asks.
    fn has_seen(&self, target: &Target<'_>, original: &Original) -> bool {
        self.seen.get(&self.caller, &target.path).is_none_or(|seen| seen == original.fingerprint)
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
        require_form_text(&target.name, &target.path, old.unwrap_or_default(), text)?;
        let bytes = match original {
            Some(original) => original.charset.encode(&target.name, &original.text, text)?,
            None => text.as_bytes().into(),
        };
        require_size(&target.name, bytes.len() as u64)?;
        let change = Change::of_text(&self.places, &target.path, old, Some(text));
        let proposal = Proposal {
            path: &target.path,
            spelling: &target.spelling,
            text: &|| Some(text.to_owned()),
        };
        self.require_consent((self.vet)(&proposal), change.diff())?;

        let failed = |error| target.failure("write", &error);
        let written = fingerprint(&*bytes).map_err(failed)?;
        let step = Step::Changed {
            path: self.places.relative(&target.path).to_owned(),
            before: original.map_or(State::Absent, |it| State::File(it.fingerprint.clone())),
            after: State::File(written.clone()),
            new_folders: target.missing_folders(),
        };
        let page = self.write_down(
            step,
            original.map(|_| folder.open_file(name)).transpose().map_err(failed)?,
        )?;
        let put = self
            .require_awaited()
            .and_then(|()| atomic::put(folder.dir(), name, &*bytes, metadata));
        unless_failed(put, Some(page)).map_err(failed)?;
        // An edit does not show what the person has changed elsewhere in the file.
        if original.is_none_or(|original| self.has_seen(target, original)) {
            self.seen.set(&self.caller, &target.path, written);
        }
        Ok(self.announce(&change))
    }
}
