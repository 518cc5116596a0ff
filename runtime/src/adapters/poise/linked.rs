//! What `#[selfknow::poise::command]` emits.

#![expect(clippy::exhaustive_structs, reason = "only the pinned macro crate builds these")]
#![allow(missing_docs, missing_debug_implementations)]

use super::PoiseCommand;
use super::definition::Command;
use super::join::PoiseCommands;
use crate::bot::extension::ForeignItem;
use std::sync::Arc;

pub use crate::ParamKind;
pub use crate::entry::usage::Spelling;

pub struct Registration {
    /// `None` for a generic function, which only its user can call.
    pub make: Option<fn() -> Box<dyn Command>>,
    /// In the function's order.
    pub parameters: &'static [Written],
}

/// What poise does not keep of a parameter.
pub struct Written {
    pub name: &'static str,
    /// The text beyond its description.
    pub detail: &'static str,
    pub kind: ParamKind,
    pub spelling: Spelling,
}

/// A function's module and name. As a command's `custom_data`, it tells which function made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Maker(pub &'static str, pub &'static str);

pub const fn foreign_item(registration: &'static Registration) -> ForeignItem {
    ForeignItem { extension: || Arc::new(PoiseCommands::default()), data: registration }
}

pub fn erased(command: impl PoiseCommand) -> Box<dyn Command> {
    Box::new(command)
}
