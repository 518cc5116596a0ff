//! One conversation, written once: what every platform's adapter leaves to the library.
//!
//! A wrapper holds several copies of the future that it is given, and an unoptimised build puts each
//! on the stack. So the large futures are boxed.

mod allowance;
mod approval;
mod commands;
mod definition;
mod direct;
mod draft;
mod driver;
mod exchange;
mod files;
mod incoming;
mod join;
mod memory;
mod queue;
mod recall;
mod recent;
mod record;
mod reset;
mod room;
mod script;
mod stored_message;
mod talk;
mod timing;
mod visit;
mod window;

pub use definition::Chat;
pub use incoming::Incoming;
pub use room::{Audience, Room};
pub use script::Script;
