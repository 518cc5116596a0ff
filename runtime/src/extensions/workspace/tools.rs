//! The file tools, as the model meets them.

#![allow(unsafe_code, reason = "the macros place statics in a linker section")]

use super::browse::{self, Query, Range, Scope};
use super::confine::Places;
use super::encoding::Custom;
use super::modify::{Editor, Replacement};
use super::refusal::Refusal;
use super::seen::Seen;
use crate::{Caller, Module, group, module, tool};

pub(super) const ENTRIES: Module = module!();
pub(super) const GROUP: &str = "workspace";

type Answer = Result<String, Refusal>;

/// Work with the files of the project.
///
/// Only the workspace and the places listed with it can be reached. Relative paths start at the
/// workspace.
#[group(keywords("folder", "directory", "code", "source"))]
#[allow(dead_code, reason = "it only carries the group")]
struct Workspace;

/// Read a text file, or some of its lines.
///
/// Each line comes after its number and a tab, which are not part of the file. A long result says
/// how to go on.
#[tool(read_only, keywords("open", "view", "cat"))]
#[allow(clippy::too_many_arguments, reason = "they are the tool's parameters")]
fn read_file(
    places: &Places,
    custom: &Custom,
    seen: &Seen,
    caller: &Caller,
    /// The file, relative to the workspace or absolute.
    path: &str,
    /// The first line to read.
    #[default(1)]
    #[range(min = 1)]
    start_line: u64,
    /// The last line to read. Leave it out to read as much as fits.
    #[range(min = 1)]
    end_line: Option<u64>,
    /// Bytes of the first line to pass over, to go on within a very long line.
    #[default(0)]
    skip_bytes: u64,
) -> Answer {
    let last = end_line.unwrap_or(u64::MAX);
    browse::read(
        places,
        *custom,
        path,
        &Range { first: start_line, last, skip: skip_bytes },
        (seen, caller),
    )
}

/// List what one folder holds, with the size of each file.
#[tool(read_only, keywords("ls"))]
fn list_files(
    places: &Places,
    /// The folder, relative to the workspace or absolute.
    #[default(".")]
    path: &str,
    /// Results to pass over, to get a later page.
    #[default(0)]
    offset: usize,
) -> Answer {
    browse::list(places, path, offset)
}

/// Find files by name, at any depth.
///
/// What `.gitignore` excludes is left out.
#[tool(read_only, keywords("glob", "locate"))]
fn find_files(
    places: &Places,
    /// A glob such as `*.rs` or `src/**/test_*.{c,h}`, in any letter case.
    pattern: &str,
    /// The folder to look in.
    #[default(".")]
    path: &str,
    /// Results to pass over, to get a later page.
    #[default(0)]
    offset: usize,
    /// Look in the libraries even if the project has results.
    #[default(false)]
    libraries: bool,
) -> Answer {
    browse::find(places, pattern, &Scope { path, libraries }, offset)
}

/// Search the text of files, and get each matching line with its file and number.
///
/// Binary files and what `.gitignore` excludes are left out.
#[tool(read_only, keywords("grep"))]
#[allow(clippy::too_many_arguments, reason = "they are the tool's parameters")]
fn search_files(
    places: &Places,
    custom: &Custom,
    /// A regular expression, matched against one line at a time.
    pattern: &str,
    /// The folder or file to search.
    #[default(".")]
    path: &str,
    /// Search only the files whose names match this, such as `*.rs`.
    glob: Option<&str>,
    /// Take the pattern as plain text.
    #[default(false)]
    literal: bool,
    /// Match upper and lower case alike.
    #[default(false)]
    ignore_case: bool,
    /// Results to pass over, to get a later page.
    #[default(0)]
    offset: usize,
    /// Lines to show around each match.
    #[default(0)]
    #[range(max = 10)]
    context: usize,
    /// Search the libraries even if the project has matches.
    #[default(false)]
    libraries: bool,
) -> Answer {
    let scope = Scope { path, libraries };
    browse::search(
        places,
        *custom,
        &Query { pattern, scope, glob, literal, ignore_case, context, offset },
    )
}

/// Create a text file, or replace all of its text.
///
/// Missing folders are made. The result is a diff.
#[tool(destructive, keywords("save"))]
fn write_file(
    editor: &Editor,
    /// The file, relative to the workspace or absolute.
    path: &str,
    /// The whole new text.
    content: &str,
) -> Answer {
    editor.write(path, content)
}

/// Replace text in a file.
///
/// The file keeps its encoding and line endings. The result is a diff.
#[tool(destructive, keywords("change", "modify", "patch"))]
fn edit_file(
    editor: &Editor,
    /// The file, relative to the workspace or absolute.
    path: &str,
    /// The exact text to replace, without line numbers. It must occur only once, unless replace_all.
    old: String,
    /// The text to put in its place.
    new: String,
    /// Replace every occurrence.
    #[default(false)]
    replace_all: bool,
    /// Further edits of this file, made in order. If one fails, none is made.
    more: Option<Vec<Replacement>>,
) -> Answer {
    let first = Replacement { old, new, replace_all: Some(replace_all) };
    editor.edit(path, &[first].into_iter().chain(more.unwrap_or_default()).collect::<Vec<_>>())
}

/// Move or rename a file or a folder. Nothing is overwritten.
#[tool(destructive)]
fn move_file(
    editor: &Editor,
    /// Its path now.
    from: &str,
    /// Its whole new path. Missing folders are made.
    to: &str,
) -> Answer {
    editor.rename(from, to)
}

/// Delete a file or an empty folder.
#[tool(destructive, keywords("remove"))]
fn delete_file(
    editor: &Editor,
    /// What to delete, relative to the workspace or absolute.
    path: &str,
) -> Answer {
    editor.delete(path)
}
