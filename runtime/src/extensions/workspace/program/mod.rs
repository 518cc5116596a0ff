//! Fixed programs that the host declares, in place of a shell.

mod declaration;
mod environment;
mod output;
mod process;
mod slot;
#[cfg(unix)]
mod watchdog;

pub use declaration::Program;
pub(super) use declaration::{GROUP, group};
pub(super) use environment::clean as clean_environment;
pub use slot::Slot;
