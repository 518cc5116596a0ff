//! A bot in other people's formats, as plain JSON.

pub(crate) mod dialect;
pub mod discord;
#[cfg(any(feature = "cli", feature = "rmcp3"))]
pub(crate) mod mcp;
pub(crate) mod media;
pub(crate) mod outgoing;
pub(crate) mod provider;
pub mod telegram;

/// The result of a handler that returns nothing. Discord and several providers refuse an empty one.
pub(crate) const NOTHING_TO_SAY: &str = "Done.";
