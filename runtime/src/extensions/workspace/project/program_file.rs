//! A Pascal program or package that has no project file beside its main source.

use super::ProjectLayout;
use super::delphi::OWN_SOURCES;
use super::lazarus::LCL;
use super::msbuild::{Evaluated, Reader};
use super::windows_path::Finder;
use crate::extensions::workspace::text::has_extension;
use crate::value::problem::Problem;
use regex::Regex;
use std::sync::LazyLock;

/// A comment, a text, or a name with the file that it is in.
static TOKENS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?i)\{[^}]*\}|\(\*(?s:.)*?\*\)|//.*|'[^'\n]*'|([\w.]+)(?:\s+in\s*'([^'\n]*)')?")
        .ok()
});

pub(super) fn read(layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    let (file, variables) = (layout.file.clone(), &layout.variables.clone());
    let (text, mut project) = (layout.text_of(&file)?, Evaluated::new(&file, variables));
    let (mut names, mut has_mode) = (Vec::new(), false);
    for token in TOKENS.iter().flat_map(|tokens| tokens.captures_iter(&text)) {
        has_mode |= token[0].to_lowercase().starts_with("{$mode objfpc");
        names.extend(token.get(1).map(|name| name.as_str().to_lowercase()));
        if let Some(unit) = token.get(2) {
            project.add_unit(unit.as_str());
        }
    }
    let uses = |wanted: &str| names.iter().any(|name| name.split('.').next() == Some(wanted));
    let is_delphi = !has_mode && !has_extension(&file, &["lpr"]);
    let tags = [
        ("vcl", is_delphi && (uses("vcl") || uses("forms"))),
        ("fmx", uses("fmx")),
        ("dunitx", uses("dunitx")),
        ("lcl", !is_delphi && uses("forms")),
    ];
    let mut reader = Reader { layout, variables, finder: Finder::default() };
    reader.lay_out(&[project], true);
    reader.add_own_sources("bds", &OWN_SOURCES);
    reader.add_own_sources("lazarusdir", &LCL);
    reader.layout.custom.is_delphi = is_delphi;
    let layout = reader.layout.with_language(if is_delphi { "delphi" } else { "pascal" });
    Ok(layout.with_tags(tags.into_iter().filter(|(_, is_used)| *is_used).map(|(tag, _)| tag)))
}
