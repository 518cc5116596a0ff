//! What goes to a chat platform and comes back, as plain JSON.

pub mod discord;
pub(crate) mod outgoing;
pub mod slack;
pub mod telegram;
