//! The wiring for a [serenity] 0.12 bot: [`register`] the commands, [`answer`] them, and give a
//! model the chat's [`history`]. [`converse`] answers a mention in one call. A [`Handler`] does all
//! of it.
//!
//! ```
//! use selfknow::serenity012;
//! use serenity::all::{Context, Interaction};
//!
//! async fn interaction_create(bot: &selfknow::Bot, ctx: Context, interaction: Interaction) {
//!     match serenity012::answer(&ctx, bot, &interaction).await {
//!         Ok(true) => {}
//!         Ok(false) => { /* One of your own commands, or of your own buttons. */ }
//!         Err(error) => eprintln!("could not answer: {error}"),
//!     }
//! }
//! ```
#![allow(clippy::result_large_err, reason = "the errors are serenity's own")]

mod answer;
mod caller;
mod click;
mod content;
mod converse;
mod download;
mod handler;
mod history;
mod register;
mod respond;
mod send;

pub use answer::{answer, answer_with};
pub use caller::caller;
pub use converse::{converse, converse_with};
pub use handler::Handler;
pub use history::{history, message};
pub use register::{register, register_in};
pub use send::reply;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A room's error, which prints as serenity's own.
fn failed(cause: serenity::Error) -> selfknow::Error {
    selfknow::Error::failed(&cause).with_source(cause)
}
