//! Listing one folder, and finding files by name.

use super::page::Page;
use super::tree::{Glob, visit};
use crate::extensions::workspace::confine::{Folder, LastLink, Places};
use crate::extensions::workspace::refusal::Refusal;
use crate::extensions::workspace::text::shown;
use crate::text::counted;
use cap_std::fs::FileType;
use std::ffi::OsStr;
use std::path::Path;

pub(crate) fn list(places: &Places, path: &str, offset: usize) -> Result<String, Refusal> {
    let target = places.resolve(path, LastLink::Follow)?;
    let (folder, _) = target.open_folder()?;
    let entries = folder.entries().map_err(|error| target.failure("list", &error))?;
    let mut page = Page::new(offset);
    let _ = entries.iter().try_for_each(|(name, kind)| page.push(|| row(&folder, name, *kind)));
    Ok(page.finish("The folder is empty.", &[]))
}

fn row(folder: &Folder, name: &OsStr, kind: FileType) -> String {
    let label = shown(Path::new(name));
    if kind.is_dir() {
        format!("{label}/")
    } else if kind.is_symlink() {
        format!("{label} (link)")
    } else if !kind.is_file() {
        format!("{label} (pipe, socket or device)")
    } else if let Ok(metadata) = folder.dir().symlink_metadata(name) {
        format!("{label} ({})", counted(metadata.len().try_into().unwrap_or(usize::MAX), "byte"))
    } else {
        label
    }
}

pub(crate) fn find(
    places: &Places,
    pattern: &str,
    path: &str,
    offset: usize,
) -> Result<String, Refusal> {
    let glob = Glob::new(pattern)?;
    let target = places.resolve(path, LastLink::Follow)?;
    let mut page = Page::new(offset);
    let notes =
        visit(places, &target, Some(&glob), &mut |leaf| page.push(|| places.name(leaf.path)))?;
    Ok(page.finish(
        "No file matches. A pattern must match the whole name, as in `*part*`; ignored files are \
         left out.",
        &notes,
    ))
}
