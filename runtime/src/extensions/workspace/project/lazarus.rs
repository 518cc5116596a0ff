//! A Lazarus project or package.

use super::ProjectLayout;
use super::file::{fault, parse_xml};
use super::msbuild::{Evaluated, Reader, attribute, entries, kind};
use super::pascal::SEARCH_PATHS;
use super::windows_path::Finder;
use crate::value::problem::Problem;
use roxmltree::Node;

/// The folders of Lazarus's own units, below `$(LazarusDir)`.
pub(super) const LCL: [&str; 2] = ["lcl", "components/lazutils"];

/// The IDE's names for folders that a build fills.
const OF_A_BUILD: [&str; 5] =
    ["$(projoutdir)", "$(pkgoutdir)", "$(targetcpu)", "$(targetos)", "$(lclwidgettype)"];

pub(super) fn read(layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    let (file, variables) = (layout.file.clone(), &layout.variables.clone());
    let text = layout.text_of(&file)?;
    let document = parse_xml(&file, &text)?;
    if kind(document.root_element()) != "config" {
        return Err(fault(
            &file,
            None,
            "this XML has no <CONFIG> at its top; give a Lazarus project file",
        ));
    }
    let mut project = Evaluated::new(&file, variables);
    for name in ["ProjPath", "PkgDir"] {
        project.properties.set(name, ".");
    }
    let (mut paths, mut tags) = (Vec::new(), vec!["lazarus"]);
    for node in document.descendants().filter(Node::is_element) {
        let list = node
            .parent_element()
            .and_then(|item| item.parent_element())
            .map(kind)
            .unwrap_or_default();
        let value = attribute(node, "Value").unwrap_or_default();
        match (&*kind(node), &*list) {
            ("filename", "files") => project.add_unit(value),
            // A project also lists the files that were merely open in the editor.
            ("filename", "units")
                if node.next_siblings().chain(node.prev_siblings()).any(is_part) =>
            {
                project.add_unit(value)
            }
            ("otherunitfiles" | "includefiles", _) => paths.extend(entries(value)),
            ("packagename", _) if value.eq_ignore_ascii_case("lcl") => tags.push("lcl"),
            ("packagename", _) if value.to_lowercase().starts_with("fpcunit") => {
                tags.push("fpcunit")
            }
            _ => {}
        }
    }
    paths.retain(|path| !OF_A_BUILD.iter().any(|name| path.to_lowercase().contains(name)));
    project.properties.set(SEARCH_PATHS[0], &paths.join(";"));
    let mut reader = Reader { layout, variables, finder: Finder::default() };
    reader.lay_out(&[project], true);
    reader.add_own_sources("lazarusdir", &LCL);
    Ok(reader.layout.with_language("pascal").with_tags(tags))
}

fn is_part(node: Node<'_, '_>) -> bool {
    kind(node) == "ispartofproject"
        && attribute(node, "Value").is_some_and(|it| it.eq_ignore_ascii_case("true"))
}
