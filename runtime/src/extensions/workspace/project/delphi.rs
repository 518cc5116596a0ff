//! A Delphi project, or a group of them.

use super::ProjectLayout;
use super::msbuild::{Evaluated, Reader, entries};
use super::properties::Variables;
use super::windows_path::Finder;
use crate::extensions::workspace::encoding::legacy;
use crate::extensions::workspace::text::has_extension;
use crate::text::{listed, quoted};
use crate::value::problem::Problem;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MAX_PROJECTS: usize = 500;
// The bot can write any path into the file, but no unit where it cannot write. So a place outside
// the workspace is granted only if Delphi's own kinds of file are there.
const SOURCES: [&str; 5] = ["pas", "dpr", "dpk", "inc", "pp"];
const COMPILED: [&str; 3] = ["dcu", "dcp", "dfm"];
const SEARCH_PATHS: [&str; 2] = ["DCC_UnitSearchPath", "DCC_IncludePath"];

pub(super) fn read(layout: ProjectLayout, variables: &Variables) -> Result<ProjectLayout, Problem> {
    let file = layout.file.clone();
    let mut reader = Reader { layout, variables, finder: Finder::default() };
    let top = reader.evaluate(&file)?;
    let projects =
        if has_extension(&file, &["groupproj"]) { reader.members(&top) } else { vec![top] };
    for project in &projects {
        reader.add_sources(project);
        reader.add_search_paths(project);
    }

    let values = |name| -> BTreeSet<String> {
        projects
            .iter()
            .map(|it| it.properties.get(name).unwrap_or_default().to_lowercase())
            .collect()
    };
    let frameworks =
        values("FrameworkType").into_iter().filter(|it| matches!(&**it, "vcl" | "fmx"));
    let mut layout = reader.layout.with_language("delphi").with_tags(frameworks);
    layout.custom.is_delphi = true;
    if let [page] = &Vec::from_iter(values("DCC_CodePage"))[..] {
        layout.custom.encoding = legacy(page);
    }
    let formats = values("ProjectVersion");
    let compilers: BTreeSet<_> = formats.iter().map(|format| compiler(format)).collect();
    if let [Some(version)] = Vec::from_iter(compilers)[..] {
        return Ok(layout.with_tags([version]));
    }
    let formats: Vec<String> = formats.iter().take(5).map(|format| quoted(format)).collect();
    layout.compiler_doubt = (!formats.is_empty()).then(|| {
        format!(
            "the compiler's version is not certain from ProjectVersion {}, so no skill that needs \
             one auto-loads; give it as a tag, such as 37",
            listed(&formats, "and")
        )
    });
    Ok(layout)
}

/// The compiler of the one release that writes this format. 20.3, for one, is both Delphi 12.3 and 13.
fn compiler(project_version: &str) -> Option<&'static str> {
    Some(match project_version {
        "12.2" | "12.3" => "22",
        "13.4" => "23",
        "14.3" => "24",
        "14.6" => "25",
        "15.0" => "26",
        "15.4" => "27",
        "16.0" | "16.1" => "28",
        "17.0" | "17.1" | "17.2" => "29",
        "18.0" => "30",
        "18.3" | "18.4" => "32",
        "18.5" | "18.6" | "18.7" | "18.8" => "33",
        "19.0" | "19.1" | "19.2" => "34",
        "19.3" | "19.4" | "19.5" => "35",
        "20.1" | "20.2" => "36",
        _ => return None,
    })
}

impl<'a> Reader<'a> {
    fn members(&mut self, group: &Evaluated<'_>) -> Vec<Evaluated<'a>> {
        let (mut members, mut seen) = (Vec::new(), BTreeSet::new());
        let listed = group.items(&["projects"]);
        if listed.is_empty() {
            self.layout.warn(&group.file, "the group lists no project; open a .dproj instead");
        }
        for written in listed {
            let Some(file) = self.find(group, &written).filter(|it| seen.insert(it.clone())) else {
                continue;
            };
            if !has_extension(&file, &["dproj"]) {
                self.leave_out(group, &written, "only a .dproj is read");
            } else if seen.len() > MAX_PROJECTS {
                self.leave_out(
                    group,
                    &written,
                    &format!("at most {MAX_PROJECTS} projects are read"),
                );
            } else {
                match self.evaluate(&file) {
                    Ok(member) => members.push(member),
                    Err(problem) => self.leave_out(group, &written, &problem.to_string()),
                }
            }
        }
        members
    }

    /// The folders that the host's variables name, such as the IDE's own.
    fn named_folders(&mut self, project: &Evaluated<'_>) -> Vec<PathBuf> {
        let values = self.variables.0.values().flat_map(|list| entries(list));
        values.filter_map(|value| self.finder.find(project.folder(), value)).collect()
    }

    fn add_sources(&mut self, project: &Evaluated<'_>) {
        let named = self.named_folders(project);
        let mut files = vec![project.file.clone()];
        for written in project.items(&["delphicompile", "dccreference"]) {
            // A package names the packages that it requires in the same way.
            if has_extension(Path::new(&written), &["dcp"]) {
                continue;
            }
            match self.find(project, &written) {
                Some(file) if file.is_file() && has_extension(&file, &SOURCES) => {
                    let forms = ["dfm", "fmx"].map(|form| file.with_extension(form));
                    files.extend(
                        forms.into_iter().filter(|form| form.is_file() && !form.is_symlink()),
                    );
                    files.push(file);
                }
                Some(file) if !file.starts_with(&self.layout.root) => {
                    self.leave_out(
                        project,
                        &written,
                        "it is outside the workspace, and is no Pascal source",
                    );
                }
                _ => {}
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

    fn add_search_paths(&mut self, project: &Evaluated<'_>) {
        let lists = SEARCH_PATHS.iter().filter_map(|name| project.properties.get(name));
        for written in lists.flat_map(entries).collect::<BTreeSet<_>>() {
            let Some(folder) = self.find(project, written) else { continue };
            let mut files = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            if files.any(|file| has_extension(&file, &SOURCES) || has_extension(&file, &COMPILED)) {
                self.layout.add_library(&folder);
            } else if !folder.starts_with(&self.layout.root) {
                self.leave_out(project, written, "it holds no Delphi units; check the path");
            }
        }
    }
}
