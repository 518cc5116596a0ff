//! The top-level modules keep to the order in CONTRIBUTING.md.

use std::fs;
use std::path::Path;

/// Lowest first. Each module may use only those before it.
const ORDER: &str = "rules text value schema search entry settings catalog access dispatch render bot \
 model platform macros extensions adapters \
 assemble cli";

fn rank(module: &str) -> Option<usize> {
    ORDER.split(' ').position(|known| known == module)
}

/// The first name of each path that starts at `crate::`, outside comments.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    let is_in_name = |c: &char| c.is_alphanumeric() || *c == '_';
    paths.map(|path| path.trim().chars().take_while(is_in_name).collect()).collect()
}

#[test]
fn imports_are_found_in_code_and_not_in_comments() {
    let source = "use crate::{Bot, cli::run};\n// crate::skills\nfn f() { crate::poise::g() }";
    assert_eq!(imports(source), ["Bot", "cli", "poise"]);
}

#[test]
fn no_module_imports_a_higher_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(root.join("lib.rs")).unwrap();
    // A name at the crate's root counts as the module that it comes from.
    let home = |name: &str| {
        let exports =
            lib.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"));
        let mut homes = exports.filter(|(_, names)| {
            names.split(|c: char| !c.is_alphanumeric()).any(|it| !it.is_empty() && it == name)
        });
        rank(name).or_else(|| rank(homes.next()?.0))
    };
    let (mut pending, mut upward) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        let file = path.strip_prefix(&root).unwrap();
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if file != Path::new("lib.rs") && file.extension().is_some_and(|it| it == "rs") {
            let module = file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
            let own = rank(module).unwrap_or_else(|| panic!("add `{module}` to the order"));
            let higher = imports(&fs::read_to_string(&path).unwrap()).into_iter();
            let higher = higher.filter(|name| home(name) > Some(own));
            upward.extend(higher.map(|name| (file.to_owned(), name)));
        }
    }
    upward.dedup();
    assert_eq!(upward, []);
}
