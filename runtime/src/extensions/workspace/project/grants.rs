//! From the paths that a project names to the places that the bot gets.

use super::ProjectLayout;
use super::limits::is_off_limits;
use crate::extensions::workspace::confine::Role;
use crate::extensions::workspace::infer::{Member, outliers};
use crate::extensions::workspace::text::shown;
use crate::value::problem::{Code, Location, Problem};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MAX_WARNINGS: usize = 50;

impl ProjectLayout {
    pub(crate) fn grants(&self) -> Vec<(Role, PathBuf)> {
        let outliers = outliers(&self.root, &self.sources, is_off_limits);
        let own: BTreeSet<&Path> = outliers.iter().map(|it| &*it.1).chain([&*self.root]).collect();
        let with_sources: BTreeSet<&Path> =
            self.sources.iter().flat_map(|it| it.folder.ancestors()).chain([&*self.root]).collect();
        // A search path often names the project's own sources as well.
        let libraries = self.libraries.iter().filter(|library| {
            !with_sources.contains(&***library) || !library.ancestors().any(|it| own.contains(it))
        });
        let libraries =
            libraries.filter(|library| !outliers.iter().any(|(_, own)| own == *library));
        let libraries = Vec::from_iter(libraries.map(|it| (Role::Library, it.clone())));
        [vec![(Role::Root, self.root.clone())], outliers, libraries].concat()
    }

    pub(crate) fn all_warnings(&self) -> Vec<Problem> {
        let doubt = self.compiler_doubt.clone().filter(|_| self.compiler.is_none());
        let more = self.warnings.len().saturating_sub(MAX_WARNINGS);
        let more = (more > 0).then(|| format!("{more} more warnings are left out"));
        let here = Location::file(shown(&self.file));
        let last = doubt.into_iter().chain(more).map(|text| here.problem(Code::Workspace, text));
        self.warnings.iter().take(MAX_WARNINGS).cloned().chain(last).collect()
    }

    pub(super) fn add_source(&mut self, path: &Path) {
        let found = self.granted(path).and_then(|real| Member::new(&real).ok());
        self.sources.extend(found);
    }

    pub(super) fn add_library(&mut self, folder: &Path) {
        let found = self.granted(folder);
        self.libraries.extend(found);
    }

    /// The bot can write any path into a manifest, so a folder outside must have one of these files.
    pub(super) fn add_dependency(&mut self, folder: &Path, marks: &[&str]) {
        let is_outside =
            !dunce::canonicalize(folder).is_ok_and(|real| real.starts_with(&self.root));
        if is_outside && (!folder.exists() || marks.iter().any(|mark| folder.join(mark).is_file()))
        {
            self.add_library(folder);
        }
    }

    /// It may be there by the next opening.
    pub(super) fn note_missing(&mut self, path: &Path) {
        self.missing.extend(Member::new(path).map(|member| member.path));
    }

    /// Where `path` really leads, or `None` and a warning.
    fn granted(&mut self, path: &Path) -> Option<PathBuf> {
        let is_secret = |real: &Path| {
            let folder = real.parent().filter(|_| !real.is_dir()).unwrap_or(real);
            !real.starts_with(&self.root) && is_off_limits(folder)
        };
        let why = match dunce::canonicalize(self.root.join(path)) {
            Ok(real) if !is_secret(&real) => return Some(real),
            Ok(_) => {
                "a project file grants no filesystem root, drive, home folder or hidden folder \
                 in one, nor a file directly in one"
                    .to_owned()
            }
            Err(error) => {
                self.note_missing(&self.root.join(path));
                format!("{error}; check the path")
            }
        };
        self.warn(&self.file.clone(), &format!("`{}` is left out: {why}", shown(path)));
        None
    }
}
