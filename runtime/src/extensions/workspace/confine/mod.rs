//! Where the bot may go, and the only road from a model's path to an open file.
//!
//! Each call opens the permitted place as a cap-std handle. A path is then walked one name at a
//! time from that handle, and the operating system is never asked to follow a link: links are
//! read and walked by the same rules. So nothing outside is touched even to look at it, and a link
//! that appears between the check and the use makes the use fail.

mod banner;
mod folder;
mod instructions;
mod new_folders;
mod place;
mod places;
mod resolve;
mod secrets;
mod target;

pub(super) use folder::{Folder, is_git};
pub(super) use instructions::is_instructions;
pub(super) use place::{Grant, Place, Role, expand_home, in_real_parent};
pub use places::Places;
pub(super) use places::Terms;
pub(super) use resolve::LastLink;
pub(super) use secrets::Secrets;
pub(super) use target::Target;
