//! The tools that change files. Each change is atomic, and yields a [`Change`].

mod atomic;
mod change;
mod endings;
mod lock;
mod relocate;
mod replace;
mod write;

pub use change::Change;
pub(super) use change::Listener;

use super::confine::Places;

/// Makes changes inside the places, and tells the host of each.
pub(super) struct Editor {
    pub(super) places: Places,
    pub(super) listener: Option<Listener>,
}

impl Editor {
    /// Tells the host, and words the result for the model. Called with the folder still locked, so
    /// that the diffs of one file arrive in the order in which they apply.
    fn announce(&self, change: &Change) -> String {
        if let Some(listener) = &self.listener {
            listener(change);
        }
        change.summary(&self.places)
    }
}
