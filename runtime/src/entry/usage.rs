//! How a command's arguments are typed.

#![cfg_attr(not(any(feature = "poise06", feature = "poise07")), allow(dead_code))]

use super::Entry;
use super::invocation::Invocation;
use super::param::Param;

/// What follows the name of a text command. Another framework may read it in an order of its own.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextUsage {
    /// The parameters, in their order.
    AsListed,
    /// The parameters, of which an optional one may belong before a required one.
    Unordered,
    /// The parameters in their order, each of which may have a form of its own.
    Untyped,
    Written(String),
}

/// How another framework reads one argument of a text command.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(clippy::exhaustive_enums, reason = "only the pinned macro crate names it")]
#[allow(missing_docs, unreachable_pub, reason = "only poise's macro names it")]
pub enum Spelling {
    /// One word, or several in quotes.
    Word,
    /// The same, unless what follows can take it.
    Lazy,
    Rest,
    /// Its own name, or nothing.
    Flag,
    /// Any number of words.
    Many,
    /// Any number of `name=value`.
    Pairs,
    Code,
    /// The framework does not tell its type.
    Unknown,
}

impl Entry {
    /// How it is reached in one way, with its arguments.
    pub(crate) fn usage_under(&self, way: &Invocation) -> String {
        let arguments = match (way, &self.text_usage) {
            (Invocation::Prefix(_), TextUsage::Written(arguments)) => arguments.clone(),
            _ if way.prefix().is_none() => String::new(),
            _ => placeholders(self.params()),
        };
        spaced(self.form(way), &arguments)
    }
}

/// Such as `<query> [next]`.
pub(crate) fn placeholders(params: &[Param]) -> String {
    let placeholder = |param: &Param| match param.required {
        true => format!("<{}>", param.label()),
        false => format!("[{}]", param.label()),
    };
    params.iter().map(placeholder).collect::<Vec<_>>().join(" ")
}

pub(crate) fn spaced(name: String, arguments: &str) -> String {
    if arguments.is_empty() { name } else { format!("{name} {arguments}") }
}
