//! The bot, and the views of it.

// Each module uses only those above it in this list.
mod cache;
mod changes;
pub(crate) mod embedder;
pub(crate) mod extension;
mod meanings;

pub(crate) mod blueprint;

mod policies;
mod switches;

mod server;
pub(crate) mod snapshot;

mod additions;
pub(crate) mod view;

pub(crate) mod builtin;
mod view_approval;
pub(crate) mod view_dispatch;
pub(crate) mod view_guards;
mod view_language;
mod view_meaning;
mod view_search;

mod handle;
#[cfg(feature = "web")]
pub(crate) mod web_page;

pub(crate) mod builder;
mod contents;

mod declarations;

pub use handle::Bot;
