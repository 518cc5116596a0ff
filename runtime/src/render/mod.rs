//! Words about the bot, made from a scene.

pub(crate) mod about;
mod bounds;
pub(crate) mod brief;
pub(crate) mod budget;
pub(crate) mod documents;
mod entry_text;
mod facts;
mod file_coverage;
pub(crate) mod finder;
pub(crate) mod guide;
mod guide_text;
pub(crate) mod manifest;
mod outline;
pub(crate) mod pages;
mod param_text;
pub(crate) mod reference;
mod senses;
mod talk;
mod tokens;
#[cfg(feature = "web")]
pub(crate) mod web;

#[cfg(feature = "endpoint")]
pub(crate) use file_coverage::unopened_sorts;
