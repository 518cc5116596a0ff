//! What each file held when the bot last saw it, so that it overwrites nothing that it has not read.

use super::encoding::MAX_FILE_BYTES;
use crate::dispatch::lock;
use crate::value::caller::Caller;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Past this, all are forgotten.
const MAX_FILES: usize = 200_000;

/// The caller, their channel and the file.
type Key = (String, Option<String>, PathBuf);

#[derive(Clone, Default)]
pub(crate) struct Seen(Arc<Mutex<HashMap<Key, LastRead>>>);

struct LastRead {
    fingerprint: String,
    /// Of a later version that is read in pieces: its fingerprint, and the first line still unread.
    newer: Option<(String, u64)>,
}

impl Seen {
    pub(super) fn get(&self, caller: &Caller, path: &Path) -> Option<String> {
        lock(&self.0).get(&key(caller, path)).map(|it| it.fingerprint.clone())
    }

    pub(super) fn set(&self, caller: &Caller, path: &Path, fingerprint: String) {
        let mut files = lock(&self.0);
        if files.len() >= MAX_FILES {
            files.clear();
        }
        files.insert(key(caller, path), LastRead { fingerprint, newer: None });
    }

    /// After a read from line `first` up to `unread`, or to the end. A changed file counts as seen only when all of it is.
    pub(super) fn read(
        &self,
        caller: &Caller,
        path: &Path,
        fingerprint: String,
        (first, unread): (u64, Option<u64>),
    ) {
        if let Some(read) = lock(&self.0).get_mut(&key(caller, path))
            && read.fingerprint != fingerprint
        {
            let so_far = read
                .newer
                .as_ref()
                .filter(|(own, _)| *own == fingerprint)
                .map_or(1, |(_, line)| *line);
            match unread {
                _ if first > so_far => return,
                Some(line) => return read.newer = Some((fingerprint, line.max(so_far))),
                None => {}
            }
        }
        self.set(caller, path, fingerprint);
    }

    pub(super) fn take(&self, caller: &Caller, path: &Path) -> Option<String> {
        lock(&self.0).remove(&key(caller, path)).map(|it| it.fingerprint)
    }

    /// A larger file cannot be written anyway.
    pub(super) fn fingerprint(file: impl Read) -> io::Result<String> {
        fingerprint(file.take(MAX_FILE_BYTES))
    }
}

fn key(caller: &Caller, path: &Path) -> Key {
    (caller.id().to_owned(), caller.channel().map(str::to_owned), path.to_owned())
}

/// Its SHA-256.
pub(super) fn fingerprint(mut content: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = content.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
