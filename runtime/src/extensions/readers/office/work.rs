//! A bound on the markup that is read of one file, since empty markup fills no excerpt.

use std::cell::Cell;
use std::rc::Rc;

use super::fault::too_large;
use crate::extensions::readers::unreadable::Unreadable;

/// For styles, numbering and links.
const BASE: usize = 1_000_000;
/// A short cell of a formatted table takes about this many tags for each of its characters.
const FOR_EACH_CHAR: usize = 25;

/// The tags and cells that may still be read. Its clones share the count.
#[derive(Clone)]
pub(super) struct Work(Rc<Cell<usize>>);

impl Work {
    pub(super) fn for_chars(max_chars: usize) -> Self {
        Self(Rc::new(Cell::new(max_chars.saturating_mul(FOR_EACH_CHAR).saturating_add(BASE))))
    }

    /// For a sheet, whose cells are counted instead of its tags.
    pub(super) fn unbounded() -> Self {
        Self::for_chars(usize::MAX)
    }

    pub(super) fn spend(&self) -> Result<(), Unreadable> {
        self.spend_many(1)
    }

    pub(super) fn spend_many(&self, count: usize) -> Result<(), Unreadable> {
        let left = self.0.get().checked_sub(count);
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(Self::refusal)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub(super) fn refusal() -> Unreadable {
        too_large("it has too much markup to read")
    }
}
