//! File tools that are free inside a project and shut outside it, and fixed programs in place of a
//! shell.
//!
//! Give a [`Workspace`] to [`Builder::workspace`](crate::Builder::workspace). The bot gains
//! `read_file`, `list_files`, `find_files` and `search_files`; `write_file`, `edit_file`,
//! `move_file` and `delete_file` if anything is writable; and one tool for each [`Program`]. A
//! [`ProjectLayout`] makes the workspace from a `Cargo.toml` or a Delphi project.
//!
//! ```
//! use selfknow::workspace::Workspace;
//! use selfknow::{Bot, Caller};
//!
//! # pollster::block_on(async {
//! let project = tempfile::tempdir()?;
//! let bot = Bot::builder().workspace(Workspace::new(project.path())).build()?;
//! let view = bot.view(&Caller::in_dm("ada"));
//!
//! let reply = view.call("write_file", r#"{"path": "notes.txt", "content": "milk\n"}"#).await?;
//! assert!(reply.text().contains("+milk"));
//!
//! let refusal = view.call("read_file", r#"{"path": "../other.txt"}"#).await.unwrap_err();
//! assert!(refusal.to_string().contains("outside the permitted places"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! # }).unwrap();
//! ```
//!
//! This is no operating-system sandbox: a compiler or a test runner can run the project's code,
//! which the bot can write.

// Each module uses only those above it in this list.
mod lookalike;
mod refusal;
mod text;

mod confine;
mod encoding;
mod infer;

mod browse;
mod modify;
mod program;

mod cancel;
mod definition;
mod tools;

mod about;
mod project;

mod extension;

pub use confine::Places;
pub use definition::Workspace;
pub use modify::Change;
pub use program::{Program, Slot};
pub use project::ProjectLayout;
