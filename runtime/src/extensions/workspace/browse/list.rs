//! Listing one folder, and finding files by name.

use super::Scope;
use super::page::Page;
use super::tree::{Glob, Leaf, Visitor};
use crate::extensions::workspace::confine::{Folder, LastLink, Places};
use crate::extensions::workspace::refusal::Refusal;
use crate::extensions::workspace::text::shown;
use crate::text::counted;
use cap_std::fs::FileType;
use std::ffi::OsStr;
use std::ops::ControlFlow;
use std::path::Path;

pub(crate) fn list(places: &Places, path: &str, offset: usize) -> Result<String, Refusal> {
    let target = match places.resolve(path, LastLink::Follow) {
        Ok(target) => target,
        Err(refusal) => return shelf(places, path, offset).ok_or(refusal),
    };
    let (folder, _) = target.open_folder()?;
    let entries = folder.entries().map_err(|error| target.failure("list", &error))?;
    let mut page = Page::new(offset);
    let _ = entries.iter().try_for_each(|(name, kind)| page.push(|| row(&folder, name, *kind)));
    Ok(page.finish("The folder is empty.", &[]))
}

/// The libraries in a folder that the About block sums up. The folder itself is never opened.
fn shelf(places: &Places, path: &str, offset: usize) -> Option<String> {
    let libraries = places.shelf(path)?;
    let mut page = Page::new(offset);
    let row = |library: &Path| {
        shown(Path::new(library.file_name().unwrap_or_default()))
            + if library.is_file() { "" } else { "/" }
    };
    let _ = libraries.iter().try_for_each(|library| page.push(|| row(library)));
    Some(page.finish("", &[]))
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

struct Finder<'a> {
    places: &'a Places,
    page: Page,
}

impl Visitor for Finder<'_> {
    fn leaf(&mut self, leaf: Leaf<'_>) -> ControlFlow<()> {
        self.page.push(|| self.places.name(leaf.path))
    }

    fn page(&self) -> &Page {
        &self.page
    }
}

pub(crate) fn find(
    places: &Places,
    pattern: &str,
    scope: &Scope<'_>,
    offset: usize,
) -> Result<String, Refusal> {
    let mut finder = Finder { places, page: Page::new(offset) };
    let notes = scope.visit(places, Some(&Glob::new(pattern)?), &mut finder)?;
    Ok(finder.page.finish(
        "No file matches. A pattern must match the whole name, as in `*part*`; ignored files are \
         left out.",
        &notes,
    ))
}
