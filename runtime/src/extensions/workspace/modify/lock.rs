//! One change at a time in a folder, across threads, bots and processes.

use crate::extensions::workspace::confine::Folder;
use std::fs::{File, TryLockError};
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(30);

/// Stands in where folders cannot be locked, as on Windows. It covers this process only.
static FALLBACK: Mutex<()> = Mutex::new(());

/// Held from reading a file to replacing it. The lock is on the folder, because the file's own
/// would stay with the old copy.
#[derive(Default)]
pub(super) struct Lock {
    folders: Vec<File>,
    fallback: Option<MutexGuard<'static, ()>>,
}

impl Lock {
    /// Gives up as soon as `go_on` fails.
    pub(super) fn take(
        folders: &[&Folder],
        go_on: impl Fn() -> io::Result<()>,
    ) -> io::Result<Self> {
        let mut folders = folders.to_vec();
        // One order for everyone, so that two moves cannot wait for each other.
        folders.sort_by_key(|folder| folder.path());
        folders.dedup_by_key(|folder| folder.path());
        let mut lock = Self::default();
        let mut needs_fallback = false;
        for folder in &folders {
            match lock_folder(folder, &go_on)? {
                Some(handle) => lock.folders.push(handle),
                None => needs_fallback = true,
            }
        }
        lock.fallback =
            needs_fallback.then(|| FALLBACK.lock().unwrap_or_else(PoisonError::into_inner));
        go_on()?;
        if !folders.iter().all(|folder| folder.is_in_place()) {
            return Err(io::Error::other("its folder was moved during the call"));
        }
        Ok(lock)
    }
}

fn lock_folder(folder: &Folder, go_on: impl Fn() -> io::Result<()>) -> io::Result<Option<File>> {
    let Ok(handle) = folder.dir().open(".").map(cap_std::fs::File::into_std) else {
        return Ok(None);
    };
    let start = Instant::now();
    loop {
        go_on()?;
        match handle.try_lock() {
            Ok(()) => return Ok(Some(handle)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => {
                return Err(io::Error::other("something else keeps its folder locked"));
            }
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(2)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a program that is being started shares the descriptor.
        for handle in &self.folders {
            let _ = handle.unlock();
        }
    }
}
