//! What a PDF may ask for. Together these bound the memory that reading it takes.

use crate::extensions::readers::unreadable::Unreadable;

const MIB: usize = 1 << 20;

// For the file.
pub(super) const STREAM: Limit = Limit::Bytes(128 * MIB, "data in one piece");
pub(super) const STREAMS: Limit = Limit::Bytes(2048 * MIB, "data");
pub(super) const INDEX: Limit = Limit::Bytes(32 * MIB, "structure");
pub(super) const OBJECTS: Limit = Limit::Count(500_000, "objects");
/// hayro keeps the instructions of every page that it has read.
pub(super) const DOCUMENT_CONTENT: usize = 64 * MIB;

// For a page. A form counts each time that it is placed.
pub(super) const CONTENT: Limit = Limit::Bytes(8 * MIB, "instructions");
pub(super) const ASSETS: Limit = Limit::Bytes(64 * MIB, "fonts and colour data");
pub(super) const STEPS: Limit = Limit::Count(1_000_000, "instructions");
pub(super) const GLYPHS: Limit = Limit::Count(100_000, "bytes of text");
pub(super) const SAVED_STATES: Limit = Limit::Count(10_000, "nested graphics states");
pub(super) const DEPTH: Limit = Limit::Count(32, "levels of nesting");
pub(super) const FIELDS: Limit = Limit::Count(2_000, "fields");
/// The choices of one list that are looked through for a label.
pub(super) const CHOICES: usize = 500;

// For a page that is drawn.
pub(super) const PIXELS: Limit = Limit::Bytes(160 * MIB, "images");
pub(super) const INK: Limit = Limit::Count(10_000_000, "pixels' length of lines");

/// An amount, and what it is an amount of.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    Bytes(usize, &'static str),
    Count(usize, &'static str),
}

impl Limit {
    pub(super) fn max(self) -> usize {
        let (Self::Bytes(max, _) | Self::Count(max, _)) = self;
        max
    }

    pub(super) fn check(self, amount: usize) -> Result<(), Unreadable> {
        if amount <= self.max() {
            return Ok(());
        }
        Err(Unreadable::new(match self {
            Self::Bytes(max, what) => format!("it unpacks to over {} MiB of {what}", max / MIB),
            Self::Count(max, what) => format!("it has over {max} {what}"),
        }))
    }

    /// Adds to a running total, and checks it.
    pub(super) fn spend(self, total: &mut usize, amount: usize) -> Result<(), Unreadable> {
        *total = total.saturating_add(amount);
        self.check(*total)
    }
}
