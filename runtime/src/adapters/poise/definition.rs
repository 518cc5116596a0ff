//! A poise command as plain data, the same for every version.

#![allow(missing_debug_implementations)]

use super::linked::Maker;
use crate::{Bot, Entry, Invocation, Param, ParamKind, Permissions};
use serde_json::Value;
use std::any::Any;
use std::time::Duration;

/// What each version of poise must supply.
pub trait Command: Any + Send {
    fn definition(&self) -> Definition;

    /// The ready help command, as this entry describes it.
    fn help(entry: &Entry) -> Self
    where
        Self: Sized;

    /// The built-in `/reset`, as this entry describes it.
    fn reset(entry: &Entry) -> Self
    where
        Self: Sized;

    /// Takes out what is switched off, and puts the rest under the bot's guard.
    fn attach(commands: &mut Vec<Self>, bot: &Bot)
    where
        Self: Sized;
}

pub struct Definition {
    pub(super) identity: Identity,
    pub(super) name: String,
    pub(super) aliases: Vec<String>,
    pub(super) description: String,
    pub(super) help_text: String,
    pub(super) category: String,
    pub(super) hidden: bool,
    pub(super) slash: bool,
    /// Whether it can be typed after a prefix, with no subcommand.
    pub(super) text: bool,
    pub(super) menu: Option<Invocation>,
    pub(super) params: Vec<Param>,
    pub(super) localised: Vec<Localised>,
    pub(super) gates: Gates,
    /// What this version of poise takes everyone to have in a direct message.
    pub(super) granted_in_dm: Permissions,
    pub(super) has_checks: bool,
    /// Each length, with whom it binds.
    pub(super) cooldowns: Vec<(Duration, &'static str)>,
    /// The body that registers it with Discord, if it is at the top level.
    pub(super) registration: Value,
    pub(super) subcommands: Vec<Self>,
}

/// One text of a command or of its parameter, in one locale.
pub(super) struct Localised {
    pub(super) param: Option<String>,
    pub(super) field: &'static str,
    pub(super) source: String,
    pub(super) locale: String,
    pub(super) text: String,
}

/// Tells which function made a command, since a subcommand does not know its parent.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Maker(Maker),
    /// Where `custom_data` holds no maker: the function's name, the description and the parameters.
    Looks(Vec<String>),
}

/// What poise enforces, on a command and on all below it.
#[derive(Clone, Copy, Default)]
pub(super) struct Gates {
    pub(super) guild_only: bool,
    pub(super) dm_only: bool,
    pub(super) owners_only: bool,
    pub(super) nsfw_only: bool,
    pub(super) permissions: Permissions,
    pub(super) bot_permissions: Permissions,
}

impl Gates {
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            guild_only: self.guild_only || other.guild_only,
            dm_only: self.dm_only || other.dm_only,
            owners_only: self.owners_only || other.owners_only,
            nsfw_only: self.nsfw_only || other.nsfw_only,
            permissions: self.permissions | other.permissions,
            bot_permissions: self.bot_permissions | other.bot_permissions,
        }
    }
}

impl Definition {
    /// The command and all below it.
    pub(super) fn family(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.subcommands.iter().flat_map(Self::family)).collect()
    }
}

/// The whole name of a subcommand; `parent` is empty at the top level.
pub(super) fn below(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent} {name}") }
}

/// Gives a parameter its type, bounds and choices, which poise tells only in the option that it
/// would send to Discord. `option` is null unless the command is a slash command.
pub(super) fn typed(param: Param, option: &Value) -> Param {
    // The values of poise's choices are only their places in the list.
    let choices = option["choices"].as_array().into_iter().flatten();
    let mut param = param.with_choices(choices.filter_map(|choice| choice["name"].as_str()));
    if !param.choices.is_empty() {
        return param;
    }
    param.kind = match option["type"].as_u64() {
        Some(4) => ParamKind::Integer,
        Some(5) => ParamKind::Boolean,
        Some(6) => ParamKind::User,
        Some(7) => ParamKind::Channel,
        Some(8) => ParamKind::Role,
        Some(10) => ParamKind::Number,
        Some(11) => ParamKind::File,
        _ => ParamKind::Text,
    };
    // poise also sends the limits of the integer types, and the wide ones say nothing to a reader.
    let widest = [i32::MIN.into(), i32::MAX.into(), u32::MAX.into(), 2f64.powi(53) - 1.0];
    let bound = |key: &str| {
        option[key].as_f64().filter(|bound| !widest.contains(bound) && *bound != -widest[3])
    };
    param.range = (bound("min_value"), bound("max_value"));
    param.length = (bound("min_length"), bound("max_length"));
    param
}
