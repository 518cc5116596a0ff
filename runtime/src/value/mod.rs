//! Plain values that every other layer uses.

pub(crate) mod attachment;
pub(crate) mod button;
pub(crate) mod caller;
mod code;
pub(crate) mod confirmation;
pub(crate) mod context;
pub(crate) mod embed;
pub(crate) mod error;
pub(crate) mod file_type;
pub(crate) mod mention;
pub(crate) mod permissions;
pub(crate) mod problem;
pub(crate) mod progress;
pub(crate) mod reply;
mod rich;
pub(crate) mod stored;
pub(crate) mod traits;
pub(crate) mod usage;
