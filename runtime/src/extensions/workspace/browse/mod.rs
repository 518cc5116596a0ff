//! The tools that only look. Each result is bounded, and says how to go on.

mod context;
mod list;
mod page;
mod read;
mod scope;
mod search;
mod tree;

pub(super) use list::{find, list};
pub(super) use read::{Range, read};
pub(super) use scope::Scope;
pub(super) use search::{Query, search};
