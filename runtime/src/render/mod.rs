//! Words about the bot, made from a scene.

pub(crate) mod about;
pub(crate) mod budget;
mod entry_text;
pub(crate) mod finder;
pub(crate) mod guide;
mod guide_text;
pub(crate) mod manifest;
mod outline;
pub(crate) mod pages;
pub(crate) mod reference;
mod senses;
mod sight;
mod tokens;
