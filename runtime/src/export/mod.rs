//! A bot in other people's formats, as plain JSON.

mod dialect;
pub(crate) mod media;
pub(crate) mod provider;

/// The result of a tool that returns nothing. Several providers refuse an empty one.
pub(crate) const NOTHING_TO_SAY: &str = "Done.";
