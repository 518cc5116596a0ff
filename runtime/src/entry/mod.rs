//! The descriptions of what a bot can do: what the macros emit, and what is built at run time.

pub(crate) mod adapter;
pub(crate) mod arg;
pub(crate) mod call;
mod definition;
pub(crate) mod example;
pub(crate) mod group;
pub(crate) mod guard;
mod import;
pub(crate) mod invocation;
pub(crate) mod linked;
pub(crate) mod local;
pub(crate) mod membership;
pub(crate) mod output;
pub(crate) mod param;
mod reading;
pub(crate) mod restriction;
mod signature;
pub(crate) mod taking;
pub(crate) mod topic;
pub(crate) mod usage;

pub use definition::{Entry, EntryKind};
pub(crate) use definition::{Origin, Output};
pub(crate) use signature::Signature;
