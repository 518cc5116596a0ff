//! What goes to a model and comes back, as plain JSON: providers' formats, MCP's, and chat history.

pub(crate) mod chat_model;
pub(crate) mod deeds;
pub(crate) mod dialect;
pub(crate) mod fallback;
pub(crate) mod history;
pub mod mcp;
pub(crate) mod media;
pub(crate) mod provider;
mod running;
pub(crate) mod turn;
pub(crate) mod verify;
