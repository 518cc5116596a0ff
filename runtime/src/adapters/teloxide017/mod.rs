//! The wiring for a [teloxide] 0.17 bot: an [`Adapter`] that registers and answers the commands,
//! and the [`entries`] of a `BotCommands` enum, for the guide.

mod caller;
mod clicks;
mod converse;
mod entities;
mod existing;
mod files;
mod handler;
mod mentions;
mod message;
mod room;
mod send;

use super::markdown;

pub use caller::caller;
pub use existing::entries;
pub use handler::Adapter;
pub use send::reply;

type Failure = Box<dyn std::error::Error + Send + Sync>;
