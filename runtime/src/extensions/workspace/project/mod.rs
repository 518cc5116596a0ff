//! Opening a project file. The bot can edit that file, so nothing in it is taken on trust.

mod cargo;
mod condition;
mod delphi;
mod file;
mod grants;
mod layout;
mod limits;
mod msbuild;
mod open;
mod properties;
mod windows_path;

pub use layout::ProjectLayout;
