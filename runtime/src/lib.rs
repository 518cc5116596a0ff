//! Chat bots and AI agents that describe themselves from their code.
//!
//! Describe each [`command`], [`tool`] and [`attachment`] kind once, in its doc comment; a missing
//! description is a compile error. A [`Builder`] gathers them into a [`Bot`], and a [`View`] is that
//! bot as one [`Caller`] meets it. The system prompt, the help, the tool list and dispatch all ask
//! the view, so what the bot says about itself is what it does.
//!
//! ```
//! use selfknow::{Bot, Caller};
//!
//! /// Play a song.
//! #[selfknow::command(tool, guild_only)]
//! async fn play(
//!     /// A link, or words to search for.
//!     query: String,
//! ) -> String {
//!     format!("Playing {query}.")
//! }
//!
//! # pollster::block_on(async {
//! let bot = Bot::builder().include(selfknow::module!()).build()?;
//! let view = bot.view(&Caller::in_guild("1001", "42"));
//!
//! assert!(view.about().contains("/play")); // ends the system prompt
//! assert!(view.guide("songs").contains("/play <query>")); // what /help answers
//! assert_eq!(view.run("/play blue train").await?.text(), "Playing blue train.");
//! assert_eq!(view.call("play", r#"{"query": "naima"}"#).await?.text(), "Playing naima.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! # }).unwrap();
//! ```
//!
//! A [`Chat`] holds conversations, with a memory, in any [`Room`]. Each answer is a [`Turn`], which
//! runs the model's calls and checks its reply against the bot.
//! [`Provider`] speaks the JSON of OpenAI, Anthropic and Gemini, [`mcp`] that of the Model Context
//! Protocol, and [`discord`], [`slack`] and [`telegram`] that of the platforms. They need no feature, and nothing
//! here needs a particular async runtime.
//!
#![cfg_attr(feature = "manual", doc = "The [`manual`] starts with a [tutorial](manual::tutorial).")]
#![cfg_attr(not(feature = "manual"), doc = "The manual is in the package's `docs` folder.")]
//!
//! # Features
//!
//! None is on by default, and none changes a bot until its builder asks.
//!
//! | Feature | Adds |
//! |---|---|
//! | `yaml` | Settings from YAML files |
//! | `cli` | A command line for any bot |
//! | `translations` | Each member's language, from gettext PO files |
//! | `tracing` | A span for each dispatch |
//! | `endpoint` | An HTTP client for a model's API, and an exam for the descriptions |
//! | `redb` | Conversations, cooldowns and approvals in one file |
//! | `redis` | The same, shared by several processes |
//! | `embeddings` | A local model, so that search finds paraphrases |
//! | `image`, `office`, `pdf`, `text`, `video` | Ready attachment kinds |
//! | `skills` | Folders of knowledge that the model loads |
//! | `workspace` | File tools confined to a project |
//! | `poise06`, `poise07`, `serenity012`, `teloxide017` | Adapters for those bot libraries |
//! | `slack` | A Slack app over Socket Mode |
//! | `rmcp3`, `rig044` | An MCP server and client; tools for a rig agent |
//! | `web` | A web page of the bot's commands |
//! | `manual` | The manual, in `cargo doc` |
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

// CONTRIBUTING.md has the order of these layers.
mod access;
mod adapters;
mod bot;
mod catalog;
mod chat;
#[cfg(feature = "cli")]
pub mod cli;
mod dispatch;
mod entry;
#[cfg(feature = "endpoint")]
pub mod exam;
mod extensions;
mod macros;
// The crate `manual-tests` runs its examples, with the other crates that they need.
#[cfg(all(feature = "manual", doc, not(doctest)))]
pub mod manual;
mod model;
mod platform;
mod render;
mod schema;
mod search;
mod settings;
mod text;
mod value;

#[cfg(feature = "endpoint")]
pub use adapters::endpoint::{Endpoint, EndpointError};
#[cfg(any(feature = "poise06", feature = "poise07"))]
pub use adapters::poise;
#[cfg(feature = "redb")]
pub use adapters::redb::RedbStore;
#[cfg(feature = "redis")]
pub use adapters::redis::RedisStore;
#[cfg(feature = "rig044")]
pub use adapters::rig044;
#[cfg(feature = "rmcp3")]
pub use adapters::rmcp3;
#[cfg(feature = "serenity012")]
pub use adapters::serenity012;
#[cfg(feature = "slack")]
pub use adapters::slack::SlackApp;
#[cfg(feature = "teloxide017")]
pub use adapters::teloxide017;
#[cfg(feature = "web")]
pub use bot::web_page::WebPage;
#[cfg(feature = "embeddings")]
pub use extensions::embeddings::LocalEmbedder;
#[cfg(feature = "skills")]
pub use extensions::skills;
#[cfg(feature = "translations")]
pub use extensions::translations::Translations;
#[cfg(feature = "workspace")]
pub use extensions::workspace;

pub use access::Status;
pub use access::switch::Switch;
pub use bot::Bot;
pub use bot::builder::Builder;
pub use bot::embedder::Embedder;
pub use bot::view::View;
pub use catalog::review::Platform;
pub use chat::{Audience, Chat, Incoming, Room, Script};
pub use dispatch::middleware::Next;
pub use dispatch::observe::Event;
pub use dispatch::store::{Conversations, Limit, Store};
pub use entry::call::Call;
pub use entry::group::Group;
pub use entry::guard::Per;
pub use entry::invocation::Invocation;
pub use entry::linked::Module;
pub use entry::param::{Param, ParamKind};
pub use entry::restriction::{Restriction, RestrictionKind};
pub use entry::topic::Topic;
pub use entry::{Entry, EntryKind};
pub use macros::{Choice, attachment, command, group, handlers, tool};
pub use model::chat_model::ChatModel;
pub use model::deeds::{Deed, Fate};
pub use model::fallback::Fallback;
pub use model::history::message::Message;
pub use model::mcp;
pub use model::provider::{Answer, Provider, ResponseStream, Stop, ToolCall};
pub use model::turn::{Draft, Model, Outcome, Step, Turn};
pub use model::verify::Finding;
pub use platform::{discord, slack, telegram};
pub use render::budget::Budget;
pub use render::guide::{Guide, GuideKind, Listing};
pub use render::pages::pages;
pub use settings::Settings;
pub use value::attachment::Attachment;
pub use value::button::Button;
pub use value::caller::Caller;
pub use value::confirmation::Confirmation;
pub use value::context::Context;
pub use value::embed::Embed;
pub use value::error::{Error, ErrorKind};
pub use value::mention::{Channel, Role, User};
pub use value::permissions::Permissions;
pub use value::problem::{Problem, Problems};
pub use value::progress::Progress;
pub use value::reply::{IntoReply, Json, Part, Reply};
pub use value::traits::Traits;
pub use value::usage::Usage;

/// What generated code uses. It may change in any release, as the macro crate is pinned.
#[doc(hidden)]
pub mod __private {
    #[cfg(any(feature = "poise06", feature = "poise07"))]
    pub use crate::adapters::poise::linked as poise;
    pub use crate::entry::adapter::{
        Lends0, Lends1, Lends2, Lends3, Lends4, Started, fault, lend, lend_optional_text,
        lend_text, running, suggestions,
    };
    pub use crate::entry::arg::{
        ArgType, CommandArg, ParsedArg, Taken, ToolArg, Variant, take_choice, to_json,
    };
    pub use crate::entry::linked::*;
    pub use crate::entry::output::{HasSchema, LacksSchema, absurd, resolves_to, returns};
    pub use crate::entry::taking::{Borrowed, Listed, More};
    pub use crate::value::context::need;
    pub use crate::{Call, IntoReply};
    pub use linkme;
    pub use serde_json::Value;
    pub use std::boxed::Box;
    pub use std::option::Option::Some;
}
