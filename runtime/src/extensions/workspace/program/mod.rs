//! Fixed programs that the host declares, in place of a shell.

mod declaration;
#[cfg(target_os = "linux")]
mod descendants;
mod environment;
mod output;
mod process;
mod slot;

pub use declaration::Program;
pub(super) use declaration::{GROUP, group};
pub use slot::Slot;
