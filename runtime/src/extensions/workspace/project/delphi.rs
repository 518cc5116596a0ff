//! A Delphi project, or a group of them.

use super::ProjectLayout;
use super::msbuild::{Evaluated, Reader};
use super::pascal::SEARCH_PATHS;
use super::windows_path::Finder;
use crate::extensions::workspace::encoding::legacy;
use crate::extensions::workspace::text::has_extension;
use crate::text::{listed, quoted};
use crate::value::problem::Problem;
use std::collections::BTreeSet;

const MAX_PROJECTS: usize = 500;

/// Each format with the compiler of the first release that writes it. 20.3, for one, is both
/// Delphi 12.3 and 13.
const COMPILERS: [((u32, u32), u32); 17] = [
    ((12, 0), 20),
    ((12, 2), 22),
    ((13, 4), 23),
    ((14, 3), 24),
    ((14, 6), 25),
    ((15, 0), 26),
    ((15, 4), 27),
    ((16, 0), 28),
    ((17, 0), 29),
    ((18, 0), 30),
    ((18, 2), 31),
    ((18, 3), 32),
    ((18, 5), 33),
    ((19, 0), 34),
    ((19, 3), 35),
    ((20, 1), 36),
    ((20, 4), 37),
];

/// The folders of Delphi's own units, below `$(BDS)`.
pub(super) const OWN_SOURCES: [&str; 7] = [
    "source/rtl",
    "source/vcl",
    "source/fmx",
    "source/data",
    "source/internet",
    "source/xml",
    "source/DUnitX",
];

pub(super) fn read(layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    let (file, variables) = (layout.file.clone(), &layout.variables.clone());
    let mut reader = Reader { layout, variables, finder: Finder::default() };
    let top = reader.evaluate(&file)?;
    let projects =
        if has_extension(&file, &["groupproj"]) { reader.members(&top) } else { vec![top] };
    reader.lay_out(&projects, false);
    reader.add_own_sources("bds", &OWN_SOURCES);

    let values = |name| -> BTreeSet<String> {
        projects
            .iter()
            .map(|it| it.properties.get(name).unwrap_or_default().to_lowercase())
            .collect()
    };
    let frameworks =
        values("FrameworkType").into_iter().filter(|it| matches!(&**it, "vcl" | "fmx"));
    let names_dunitx = |project: &Evaluated<'_>| {
        project
            .properties
            .get(SEARCH_PATHS[0])
            .is_some_and(|paths| paths.to_lowercase().contains("dunitx"))
    };
    let tests = projects.iter().any(names_dunitx).then(|| "dunitx".to_owned());
    let mut layout = reader.layout.with_language("delphi").with_tags(frameworks.chain(tests));
    layout.custom.is_delphi = true;
    if let [page] = &Vec::from_iter(values("DCC_CodePage"))[..] {
        layout.custom.encoding = legacy(page);
    }
    let formats = values("ProjectVersion");
    if let Some(version) = formats.iter().filter_map(|format| compiler(format)).min() {
        return Ok(layout.with_tags([version.to_string()]));
    }
    let formats: Vec<String> = formats.iter().take(5).map(|format| quoted(format)).collect();
    layout.compiler_doubt = (!formats.is_empty()).then(|| {
        format!(
            "the compiler's version is not known from ProjectVersion {}, so no skill that needs \
             one auto-loads; give it as a tag, such as 37",
            listed(&formats, "and")
        )
    });
    Ok(layout)
}

/// The lowest that it can be.
fn compiler(project_version: &str) -> Option<u32> {
    let (major, minor) = project_version.split_once('.')?;
    let format = (major.parse().ok()?, minor.parse().ok()?);
    COMPILERS.iter().rev().find(|(first, _)| *first <= format).map(|(_, compiler)| *compiler)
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
}
