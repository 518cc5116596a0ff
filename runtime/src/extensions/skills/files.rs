//! The files beside a skill, on disk or in the binary: reading and hashing them.

use std::io::Read;
use std::path::PathBuf;
use std::time::SystemTime;

use sha2::{Digest as _, Sha256};

use selfknow_common::skills::folder;

pub(super) type Digest = [u8; 32];

#[derive(Debug, PartialEq)]
pub(super) struct Files {
    /// Sorted. Nothing else is ever opened, which is what keeps a request inside the folder.
    pub(super) names: Vec<String>,
    pub(super) store: Store,
    /// False if the folder holds something that is not in `names`.
    pub(super) complete: bool,
    /// For a pinned skill, the digest that each file had when it was approved.
    pub(super) approved: Option<Vec<Digest>>,
}

/// A file's size and the time it was saved, which tell a reload of an edit without reading it.
type Stamp = Option<(u64, SystemTime)>;

#[derive(Debug, PartialEq)]
pub(super) enum Store {
    /// A canonical path, and a stamp for each file.
    Folder(PathBuf, Vec<Stamp>),
    Binary(&'static [(&'static str, &'static [u8])]),
}

impl Store {
    pub(super) fn folder(root: PathBuf, names: &[String]) -> Self {
        let stamp = |name| {
            let metadata = root.join(name).metadata().ok()?;
            Some((metadata.len(), metadata.modified().ok()?))
        };
        let stamps = names.iter().map(stamp).collect();
        Self::Folder(root, stamps)
    }
}

impl Files {
    pub(super) fn text(&self, index: usize) -> Result<String, String> {
        let text = normalize(&match &self.store {
            Store::Folder(root, _) => {
                // A link may have taken the file's place since the folder was listed.
                folder::read_text(&folder::resolve_inside(root, &root.join(&self.names[index]))?)?
            }
            Store::Binary(files) => folder::into_text(files[index].1.to_vec())?,
        });
        match &self.approved {
            Some(approved) if approved[index] != digest(text.as_bytes()) => {
                Err("it has changed since the skill was approved".into())
            }
            _ => Ok(text),
        }
    }

    /// The digest of each file: of the text that a model would read or, failing that, of the bytes.
    pub(super) fn digests(&self) -> Result<Vec<Digest>, String> {
        if !self.complete {
            return Err("its folder holds something that was left out".into());
        }
        let one = |(index, name): (usize, &String)| match self.text(index) {
            Ok(text) => Ok(digest(text.as_bytes())),
            Err(_) => self.digest_of_bytes(index).map_err(|why| format!("{name}: {why}")),
        };
        self.names.iter().enumerate().map(one).collect()
    }

    fn digest_of_bytes(&self, index: usize) -> Result<Digest, String> {
        let root = match &self.store {
            Store::Folder(root, _) => root,
            Store::Binary(files) => return Ok(digest(files[index].1)),
        };
        let (mut file, _) =
            folder::open(&folder::resolve_inside(root, &root.join(&self.names[index]))?)?;
        let (mut hasher, mut buffer) = (Sha256::new(), [0; 16 * 1024]);
        loop {
            match file.read(&mut buffer).map_err(folder::cannot_read)? {
                0 => return Ok(hasher.finalize().into()),
                length => hasher.update(&buffer[..length]),
            }
        }
    }

    /// One hash over the skill file's text and every other file's name and digest.
    pub(super) fn content_hash(&self, skill_text: &str, digests: &[Digest]) -> String {
        let mut hasher = Sha256::new();
        hasher.update(digest(skill_text.as_bytes()));
        for (name, content) in self.names.iter().zip(digests) {
            hasher.update(digest(name.as_bytes()));
            hasher.update(content);
        }
        let hex: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        format!("sha256:{hex}")
    }
}

fn digest(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}

/// The same text, and so the same hash, whichever system saved or checked out the file.
pub(super) fn normalize(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
