//! A project with a `package.json`.

use super::ProjectLayout;
use super::file::fault;
use crate::extensions::repository;
use crate::value::problem::Problem;
use serde_json::Value;

/// The packages that decide how a project is written, and so are tags.
const FRAMEWORKS: &str = "@angular/core astro discord.js electron express fastify jest mocha @nestjs/core next nuxt react svelte tailwindcss vite vitest vue";

pub(super) fn read(mut layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    let manifest: Value =
        layout.text_of(&layout.file)?.parse().map_err(|error: serde_json::Error| {
            fault(
                &layout.file,
                Some(error.line() as u32),
                format!("this is not valid JSON ({error}); mend it"),
            )
        })?;
    let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
    let dependencies =
        Vec::from_iter(lists.iter().filter_map(|list| manifest[list].as_object()).flatten());
    let folder = layout.folder();
    // Node looks in the folders above too, where the packages of a monorepo share theirs.
    let installed =
        [&*folder].into_iter().chain(repository::above(&folder)).map(|it| it.join("node_modules"));
    for installed in installed.filter(|it| it.is_dir() && !it.is_symlink()) {
        layout.add_library(&installed);
    }
    for version in dependencies.iter().filter_map(|(_, version)| version.as_str()) {
        if let Some(path) = version.strip_prefix("file:").or(version.strip_prefix("link:")) {
            layout.add_dependency(&folder.join(path), &["package.json"]);
        }
    }
    let has = |wanted: &str| dependencies.iter().any(|(name, _)| *name == wanted);
    let is_typed = has("typescript") || folder.join("tsconfig.json").is_file();
    let tags = FRAMEWORKS
        .split(' ')
        .filter(|it| has(it))
        .map(|it| it.trim_start_matches('@').trim_end_matches("/core"));
    Ok(layout.with_language(if is_typed { "typescript" } else { "javascript" }).with_tags(tags))
}
