//! Why a file could not be read.

use std::fmt;

/// A cause, worded to follow "was not opened: ".
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Unreadable(String);

impl Unreadable {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }

    /// The content is not `expected`. Names what it is instead, where that can be told.
    pub(super) fn not_a(expected: &str, bytes: &[u8]) -> Self {
        Self(match infer::get(bytes) {
            Some(found) => format!("its content is {}, not {expected}", found.mime_type()),
            None => format!("its content is not {expected}"),
        })
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.", self.0)
    }
}
