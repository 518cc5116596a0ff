//! Bots that describe themselves from their code.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs, missing_debug_implementations, unreachable_pub)]
#![warn(
    clippy::exhaustive_enums,
    clippy::exhaustive_structs,
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic
)]
#![cfg_attr(test, allow(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

// The built-in tools and attachment kinds are written with our own macros.
extern crate self as selfknow;

// Each layer uses only those above it in this list.
#[macro_use]
mod rules {
    selfknow_macros::__rules!();
}
mod base;
mod schema;
mod search;

mod entry;

mod access;
mod catalog;
mod settings;

mod dispatch;
mod render;

mod bot;

mod export;

mod history;
#[cfg(any(feature = "image", feature = "pdf", feature = "text", feature = "video"))]
mod readers;

#[cfg(feature = "skills")]
pub mod skills;

#[cfg(feature = "workspace")]
pub mod workspace;

#[cfg(feature = "serenity012")]
pub mod serenity012;
#[cfg(feature = "teloxide017")]
pub mod teloxide017;

#[cfg(feature = "rig044")]
pub mod rig044;
#[cfg(feature = "rmcp3")]
pub mod rmcp3;

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(any(feature = "poise06", feature = "poise07"))]
pub mod poise;

mod macros;

pub use access::switch::Switch;
pub use base::attachment::Attachment;
pub use base::caller::Caller;
pub use base::context::Context;
pub use base::error::{Error, ErrorKind};
pub use base::mention::{Channel, Role, User};
pub use base::permissions::Permissions;
pub use base::problem::{Problem, Problems};
pub use base::reply::{IntoReply, Json, Part, Reply};
pub use bot::Bot;
pub use bot::builder::Builder;
pub use bot::view::View;
pub use entry::call::Call;
pub use entry::group::Group;
pub use entry::invocation::Invocation;
pub use entry::linked::Module;
pub use entry::param::{Param, ParamKind};
pub use entry::restriction::Restriction;
pub use entry::topic::Topic;
pub use entry::{Entry, EntryKind};
pub use export::provider::{Answer, Provider, ToolCall};
pub use export::{discord, telegram};
pub use history::embed::Embed;
pub use history::message::Message;
pub use macros::{Choice, attachment, command, group, handlers, tool};
pub use render::budget::Budget;
pub use render::guide::{Guide, GuideKind, Listing};
pub use render::pages::pages;
pub use settings::Settings;

/// What generated code uses. It may change in any release, as the macro crate is pinned.
#[doc(hidden)]
pub mod __private {
    pub use crate::base::context::{Need, need};
    pub use crate::entry::arg::{ArgType, CommandArg, Taken, ToolArg, take_choice, to_json};
    pub use crate::entry::call::{Adapter, host};
    pub use crate::entry::linked::*;
    #[cfg(any(feature = "poise06", feature = "poise07"))]
    pub use crate::poise::linked as poise;
    pub use crate::{Call, IntoReply};
    pub use linkme;
    pub use serde_json::Value;
    pub use std::boxed::Box;
}
