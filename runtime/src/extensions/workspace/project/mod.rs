//! Opening a project file. The bot can edit that file, so nothing in it is taken on trust.

mod cargo;
mod condition;
mod delphi;
mod file;
mod grants;
mod layout;
mod lazarus;
mod limits;
mod manifest;
mod msbuild;
mod node;
mod open;
mod pascal;
mod program_file;
mod properties;
mod python;
mod root;
mod widening;
mod windows_path;

pub use layout::ProjectLayout;
pub(super) use limits::is_off_limits;
pub(super) use widening::{Members, Opening, widening};
