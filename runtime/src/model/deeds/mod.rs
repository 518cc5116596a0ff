//! The changes that a turn's model asked for, and what came of each.

mod diffs;
mod mending;
pub(crate) mod receipt;
pub(crate) mod words;

pub(crate) use diffs::Diffs;
pub(crate) use mending::Slip;

use serde::{Deserialize, Serialize};

/// One call to a tool that is not `read_only`. See [`Outcome::deeds`](crate::Outcome::deeds).
// A saved turn holds these, so their stored form is for good.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deed {
    pub(crate) tool: String,
    pub(crate) arguments: String,
    pub(crate) fate: Fate,
    /// The request that it answered.
    pub(crate) step: usize,
    pub(crate) slip: Option<Slip>,
    pub(crate) is_mended: bool,
}

/// What came of a [`Deed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// It ran to its end.
    Done,
    /// Its arguments did not fit, or its handler gave an error.
    Failed,
    /// The caller may not use that tool now, or the bot has none of that name.
    Refused,
    /// The person said no.
    Declined,
    /// It has not run, as the person has yet to answer a question.
    Waiting,
    /// It was never begun, as when the model's reply was cut off.
    Dropped,
    /// It was begun, and then timed out, panicked or was interrupted.
    Unknown,
}

impl Deed {
    /// The tool's name, which the model may have made up.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// The arguments, as a JSON object.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }

    /// What came of it.
    pub fn fate(&self) -> Fate {
        self.fate
    }

    /// Whether it did not happen, and the model made the same call again. It then gets no note.
    ///
    /// Correcting a wrong name or a bad argument counts as the same call. A call with other valid
    /// arguments does not.
    pub fn is_mended(&self) -> bool {
        self.is_mended
    }
}
