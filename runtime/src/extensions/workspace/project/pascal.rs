//! The units, the root and the libraries of Pascal projects, whichever kind of file names them.

use super::msbuild::{Evaluated, Reader, entries};
use super::root;
use crate::extensions::workspace::infer::is_named_for_sources;
use crate::extensions::workspace::text::has_extension;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

// The bot can write any path into the file, but no unit where it cannot write. So a place outside
// the workspace is granted only if Pascal's own kinds of file are there.
const SOURCES: [&str; 6] = ["pas", "dpr", "dpk", "inc", "pp", "lpr"];
const COMPILED: [&str; 4] = ["dcu", "dcp", "dfm", "ppu"];
pub(super) const SEARCH_PATHS: [&str; 2] = ["DCC_UnitSearchPath", "DCC_IncludePath"];

impl Reader<'_> {
    /// With `owns_search_paths`, those within the root hold the project's own units.
    pub(super) fn lay_out(&mut self, projects: &[Evaluated<'_>], owns_search_paths: bool) {
        let units = Vec::from_iter(projects.iter().map(|project| self.units(project)));
        let named = Vec::from_iter(projects.iter().map(|project| self.named_folders(project)));
        let unlisted = Vec::from_iter(projects.iter().map(|project| self.unlisted_units(project)));
        let roots = projects.iter().enumerate().map(|(at, project)| {
            let named = &named[at];
            let own = units[at]
                .iter()
                .chain(&unlisted[at])
                .filter(|unit| is_source(unit) && !named.iter().any(|it| unit.starts_with(it)));
            // The root must not move up because the bot has deleted a unit.
            let gone = self.layout.missing.iter().filter(|it| it.starts_with(project.folder()));
            root::of_project(&project.file, &Vec::from_iter(own.chain(gone).map(PathBuf::as_path)))
        });
        self.layout.root = root::of_group(&self.layout.file, &Vec::from_iter(roots));
        for (((project, mut units), named), unlisted) in
            projects.iter().zip(units).zip(named).zip(unlisted)
        {
            units.extend(unlisted.into_iter().filter(|unit| unit.starts_with(&self.layout.root)));
            self.add_sources(project, units, &named);
            self.add_search_paths(project, owns_search_paths);
        }
    }

    /// The sources that come with the IDE, if the host has said where it is.
    pub(super) fn add_own_sources(&mut self, variable: &str, folders: &[&str]) {
        let Some(home) = self.variables.0.get(variable).filter(|it| !it.trim().is_empty()) else {
            return;
        };
        for folder in folders {
            if let Some(found) = self
                .finder
                .find(&self.layout.folder(), &format!("{}/{folder}", home.trim().trim_matches('"')))
            {
                self.layout.add_library(&found);
            }
        }
    }

    /// The folders that the host's variables name, such as the IDE's own.
    fn named_folders(&mut self, project: &Evaluated<'_>) -> Vec<PathBuf> {
        let values = self.variables.0.values().flat_map(|list| entries(list));
        values.filter_map(|value| self.finder.find(project.folder(), value)).collect()
    }

    fn units(&mut self, project: &Evaluated<'_>) -> Vec<PathBuf> {
        let written = project.items(&["delphicompile", "dccreference"]).into_iter();
        // A package names the packages that it requires in the same way.
        let units = written.filter(|written| !has_extension(Path::new(written), &["dcp"]));
        units.filter_map(|written| self.find(project, &written)).collect()
    }

    /// If a project lists no unit, those in a search path such as `..\Source` are its own.
    fn unlisted_units(&mut self, project: &Evaluated<'_>) -> Vec<PathBuf> {
        let is_unit = |file: &Path| has_extension(file, &["pas", "pp"]);
        if project.items(&["dccreference"]).iter().any(|it| is_unit(it.as_ref())) {
            return Vec::new();
        }
        let written = entries(project.properties.get(SEARCH_PATHS[0]).unwrap_or_default());
        let folders =
            BTreeSet::from_iter(written).into_iter().filter_map(|it| self.find(project, it));
        // Another library's `Source` lies deeper, as in `lib/other/Source`.
        let is_own = |it: &PathBuf| {
            is_named_for_sources(it)
                && it.parent().is_some_and(|it| project.folder().starts_with(it))
        };
        let files = folders.filter(is_own).flat_map(|it| it.read_dir()).flatten().flatten();
        files.map(|it| it.path()).filter(|it| is_unit(it) && !it.is_symlink()).collect()
    }

    fn add_sources(&mut self, project: &Evaluated<'_>, units: Vec<PathBuf>, named: &[PathBuf]) {
        let mut files = vec![project.file.clone()];
        for file in units {
            if is_source(&file) {
                let forms = ["dfm", "fmx", "lfm"].map(|form| file.with_extension(form));
                files.extend(forms.into_iter().filter(|form| form.is_file() && !form.is_symlink()));
                files.push(file);
            } else if !file.starts_with(&self.layout.root) {
                let why = "it is outside the workspace, and is no Pascal source";
                self.leave_out(project, &file.to_string_lossy(), why);
            }
        }
        for file in files {
            let is_foreign =
                !file.starts_with(&self.layout.root) && named.iter().any(|it| file.starts_with(it));
            match file.parent() {
                Some(folder) if is_foreign => self.layout.add_library(folder),
                _ => self.layout.add_source(&file),
            }
        }
    }

    fn add_search_paths(&mut self, project: &Evaluated<'_>, owns_search_paths: bool) {
        let lists = SEARCH_PATHS.iter().filter_map(|name| project.properties.get(name));
        for written in lists.flat_map(entries).collect::<BTreeSet<_>>() {
            let Some(folder) = self.find(project, written) else { continue };
            if !self.layout.search_paths.insert(folder.clone()) {
                continue;
            }
            let files = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            let units = BTreeSet::from_iter(
                files.filter(|it| has_extension(it, &SOURCES) || has_extension(it, &COMPILED)),
            );
            let is_inside = folder.starts_with(&self.layout.root);
            if is_inside && (units.is_empty() || owns_search_paths) {
                continue;
            } else if units.is_empty() {
                self.layout.search_paths.remove(&folder);
                self.leave_out(project, written, "it holds no Delphi units; check the path");
            } else if !is_inside && self.layout.root.starts_with(&folder) {
                // It holds the neighbouring projects too.
                let units = units.iter().filter(|unit| is_source(unit) && !unit.is_symlink());
                units.for_each(|unit| self.layout.add_library(unit));
            } else {
                self.layout.add_library(&folder);
            }
        }
    }
}

fn is_source(file: &Path) -> bool {
    has_extension(file, &SOURCES) && file.is_file()
}
