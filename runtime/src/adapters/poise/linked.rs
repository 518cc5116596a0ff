//! What `#[selfknow::poise::command]` emits.

#![expect(clippy::exhaustive_structs, reason = "only the pinned macro crate builds these")]
#![allow(missing_docs, missing_debug_implementations)]

use super::PoiseCommand;
use super::join::Given;
use super::sketch::Command;
use crate::bot::extension::Carried;
use std::sync::Arc;

pub struct Registration {
    /// `None` for a generic function, which only its user can call.
    pub make: Option<fn() -> Box<dyn Command>>,
    /// Each name, with the text beyond its description, in the function's order.
    pub parameters: &'static [(&'static str, &'static str)],
}

/// A function's module and name. As a command's `custom_data`, it tells which function made it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Maker(pub &'static str, pub &'static str);

pub const fn carried(registration: &'static Registration) -> Carried {
    Carried { extension: || Arc::new(Given::default()), data: registration }
}

pub fn erased(command: impl PoiseCommand) -> Box<dyn Command> {
    Box::new(command)
}
