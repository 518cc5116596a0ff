//! What goes to a chat platform and comes back, as plain JSON.

pub mod discord;
mod outgoing;
pub mod telegram;
