//! File tools that are free inside a project and shut outside it, and fixed programs in place of a
//! shell.
//!
//! Give a [`Workspace`] to [`Builder::workspace`](crate::Builder::workspace). The bot gains
//! `read_file`, `list_files`, `find_files` and `search_files`; `write_file`, `edit_file`,
//! `move_file` and `delete_file` if anything is writable, with the command `/undo`; and one tool for
//! each [`Program`]. A [`ProjectLayout`] makes the workspace from a project file.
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
//!
//! # Reading and writing
//!
//! The tools run wherever [`Builder::offload`](crate::Builder::offload) puts them.
//!
//! Finding and searching follow no links, and leave out `.git` and what `.gitignore` excludes. When the
//! project has no result, they go on into the libraries and the allowed folders.
//!
//! A failed write leaves the original whole. `write_file` is refused if the file has changed since the bot
//! last read all of it. A new file gets the line endings that `.editorconfig` or `.gitattributes` names, or
//! else those of its neighbours.
//!
//! - A file with a NUL in its first 64 KiB is binary. A line ends at LF or CRLF. Pipes, sockets and
//!   devices are refused.
//! - `write_file` makes missing folders. `move_file` overwrites nothing, and keeps a folder on its
//!   filesystem. `delete_file` takes a folder only if it is empty. Its diff of a file that is
//!   binary or over the size limit is git's one line, `Binary files .. differ`.
//! - Without `replace_all`, the `old` text of an edit must occur exactly once. The edits of one
//!   call are all made, or none is.
//! - A file keeps its encoding, its byte-order mark, its mode and each line's ending, and LF in
//!   `old` matches CRLF. Only a `write_file` whose content has a CRLF sets the endings itself.
//! - A backslash in a path parts folders on every system, unless a file has that very name.
//! - A `.dfm` or `.fmx` that is ASCII stays so. The refusal gives the escape to write.
//! - A file that is marked read-only on disk is not written, nor is one whose call was dropped
//!   while it waited.
//! - New text goes to a temporary file that is then renamed into place. Hard links to the old file
//!   keep the old text, and extended attributes are not carried over.
//! - The folder is locked during a change, so concurrent edits all land. The lock holds between
//!   processes on Unix, and within one on Windows. A text editor does not take it.
//!
//! | Limit | Value | Past it |
//! |---|---|---|
//! | One result | About 40,000 bytes; 2,000 lines or 200 rows | It says how to go on. The listener gets the whole diff |
//! | The diffs in a receipt | 64 KiB each, and 1 MiB in all | It counts the lines that are left out |
//! | A file to write or edit | 16 MiB; 100 edits a call | Refused |
//! | A project file | 4 MiB | Refused |
//! | One find or search | 500,000 names, 4 GiB of text, 4 MiB of each line | It says what it left out |
//! | A path | 4,096 bytes, 100 folders deep, 40 links | Refused |
//!
//! # How paths are confined
//!
//! Each place is opened as a cap-std handle, and a path is walked from there one name at a time.
//! The system is never asked to follow a link: the walk reads each link and judges where it leads.
//! So a root that is a link works under both spellings, and so do links between permitted places. A
//! write through a link into a read-only place is refused, as is a move out of or into one, or of a
//! folder that holds one. A permitted place itself cannot be moved or deleted.
//!
//! A place is the folder that has its path at the time of the call, so a root that is moved and
//! made again is the new one. A link that takes its place, or is swapped in during a call, makes
//! the call fail.
//!
//! A hard link or a mount inside a place counts as part of it. To protect a git directory that is not named
//! `.git`, make it a library path. A relative path in the setting `workspace.allowed_folders` starts at the
//! workspace, and that setting cannot grant a filesystem root, a home folder or a hidden folder directly in one.

// Each module uses only those above it in this list.
mod lookalike;
mod names;
mod refusal;
mod text;

mod confine;
mod encoding;
mod infer;
mod seen;

mod browse;
mod instructions;
mod modify;
mod program;
mod project;

mod definition;
mod tools;
mod vetting;

mod about;
mod editing;
mod grants;

mod extension;

pub use confine::Places;
pub use definition::Workspace;
pub use modify::Change;
pub use program::{Program, Slot};
pub use project::ProjectLayout;
