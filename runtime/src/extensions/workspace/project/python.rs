//! A project with a `pyproject.toml`.

use super::ProjectLayout;
use super::manifest::{self, items, paths_in};
use crate::value::problem::Problem;
use serde_json::Value;

/// The packages that decide how a project is written, and so are tags.
const FRAMEWORKS: &str =
    "django fastapi flask mypy numpy pandas pydantic pytest ruff sqlalchemy torch";

pub(super) fn read(mut layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    let (manifest, folder) = (manifest::read(&layout)?, layout.folder());
    let (project, tool) = (&manifest["project"], &manifest["tool"]);
    for environment in [".venv", "venv"].map(|name| folder.join(name)) {
        let versions =
            environment.join("lib").read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let installed =
            versions.chain([environment.join("Lib")]).map(|it| it.join("site-packages"));
        // A link could lead anywhere.
        for installed in installed
            .filter(|it| dunce::canonicalize(it).is_ok_and(|real| real.starts_with(&folder)))
        {
            layout.add_library(&installed);
        }
    }
    let poetry = [&tool["poetry"]["dependencies"], &tool["poetry"]["group"]];
    for path in poetry.into_iter().chain([&tool["uv"]["sources"]]).flat_map(paths_in) {
        layout.add_dependency(&folder.join(path), &["pyproject.toml", "setup.py"]);
    }

    let groups = [&project["optional-dependencies"], &manifest["dependency-groups"]]
        .into_iter()
        .flat_map(values);
    let required =
        groups.chain([&project["dependencies"]]).flat_map(items).filter_map(Value::as_str);
    let tables = values(poetry[1]).map(|group| &group["dependencies"]).chain([poetry[0], tool]);
    let named =
        tables.filter_map(Value::as_object).flat_map(|table| table.keys().map(String::as_str));
    let is_in_name = |c: char| c.is_alphanumeric() || "-_".contains(c);
    let names =
        Vec::from_iter(required.chain(named).filter_map(|it| it.split(|c| !is_in_name(c)).next()));
    let tags =
        FRAMEWORKS.split(' ').filter(|tag| names.iter().any(|name| name.eq_ignore_ascii_case(tag)));
    let versions = project["requires-python"].as_str().or(poetry[0]["python"].as_str());
    Ok(layout.with_language("python").with_tags(tags.chain(versions.and_then(lowest))))
}

fn values(table: &Value) -> impl Iterator<Item = &Value> {
    table.as_object().into_iter().flat_map(|fields| fields.values())
}

/// `3.10` for `<4, >=3.10`.
fn lowest(versions: &str) -> Option<&str> {
    let bound = versions.split(',').map(str::trim).find(|it| !it.starts_with(['<', '!']))?;
    let version = bound.trim_start_matches(['>', '=', '~', '^', ' ']).trim_end_matches(['*', '.']);
    version.split('.').all(|part| part.parse::<u32>().is_ok()).then_some(version)
}
