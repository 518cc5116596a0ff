//! Why a file tool did nothing.

use std::fmt;
use std::io;

/// A message that the model can act on.
#[derive(Debug)]
pub(crate) struct Refusal(String);

impl Refusal {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(super) fn io(action: &str, name: &str, error: &io::Error) -> Self {
        Self(format!("Could not {action} `{name}`: {error}."))
    }

    pub(super) fn binary(name: &str, bytes: u64) -> Self {
        Self(format!(
            "`{name}` is a binary file ({bytes} bytes). Only text can be read or changed, and \
             UTF-16 only with a byte-order mark."
        ))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Returns a [`Refusal`] from the enclosing function.
macro_rules! refuse {
    ($($message:tt)+) => {
        return Err($crate::extensions::workspace::refusal::Refusal::new(format!($($message)+)))
    };
}
pub(super) use refuse;
