//! The tools that change files. Each change is atomic, and yields a [`Change`].

mod atomic;
mod change;
mod endings;
mod lock;
mod nearest;
mod relocate;
mod replace;
mod write;

pub use change::Change;
pub(super) use change::Listener;
pub(super) use replace::Replacement;

use super::confine::{Folder, Places};
use super::encoding::Custom;
use lock::Lock;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Weak;

/// Makes changes inside the places, and tells the host of each.
#[derive(Clone)]
pub(super) struct Editor {
    pub(super) places: Places,
    pub(super) custom: Custom,
    pub(super) listener: Option<Listener>,
    /// Lives for as long as someone awaits the call.
    pub(super) awaited: Weak<()>,
}

impl Editor {
    fn lock(&self, folders: &[&Folder]) -> io::Result<Lock> {
        Lock::take(folders, || self.require_awaited())
    }

    fn require_awaited(&self) -> io::Result<()> {
        self.awaited.upgrade().map(drop).ok_or_else(|| io::Error::other("the call was cancelled"))
    }

    /// Tells the host, and words the result for the model. Called with the folder still locked, so
    /// that the diffs of one file arrive in the order in which they apply.
    fn announce(&self, change: &Change) -> String {
        let summary = change.summary(&self.places);
        let tell = || self.listener.iter().for_each(|listener| listener(change));
        match catch_unwind(AssertUnwindSafe(tell)) {
            Ok(()) => summary,
            Err(_) => {
                summary + "\n[The change is made, but the host failed to show it to the user.]"
            }
        }
    }
}
