//! The Model Context Protocol, with rmcp 3. A [`Server`] serves a bot's tools, and a [`Mount`] gives
//! a bot those of another server.
//!
//! ```no_run
//! use selfknow::{Bot, Caller, rmcp3::Server};
//!
//! # async fn serve(bot: Bot) -> std::io::Result<()> {
//! Server::for_caller(&bot, Caller::in_dm("me")).serve_stdio().await
//! # }
//! ```

mod call;
mod changes;
mod handler;
mod mount;
mod resources;
mod server;
#[cfg(feature = "skills")]
mod skills;
mod stdio;

use super::tokio_runtime;

pub use mount::Mount;
pub use rmcp;
pub use server::Server;

use rmcp::ErrorData;

/// One of rmcp's types, from its JSON.
fn typed<T: serde::de::DeserializeOwned>(json: serde_json::Value) -> Result<T, ErrorData> {
    serde_json::from_value(json).map_err(internal)
}

fn internal(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}
