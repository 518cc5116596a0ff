//! The modules keep to the order in CONTRIBUTING.md, and the files of some import in one direction.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

fn source_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The modules in the table of layers, lowest first.
fn order() -> Vec<String> {
    let page = fs::read_to_string(source_root().join("../../CONTRIBUTING.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Modules")).skip(2);
    let cells = rows.map_while(|row| row.split('|').nth(1));
    let mut order: Vec<_> =
        cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect();
    order.reverse();
    order
}

/// Each Rust file below a folder, by its path from there, with its text.
fn sources(root: &Path) -> BTreeMap<PathBuf, String> {
    let (mut pending, mut sources) = (vec![root.to_owned()], BTreeMap::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") {
            sources.insert(
                path.strip_prefix(root).unwrap().to_owned(),
                fs::read_to_string(&path).unwrap(),
            );
        }
    }
    sources
}

fn module_of(file: &Path) -> &str {
    file.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs")
}

/// The first name of each path that follows `start`, outside comments.
fn imports(source: &str, start: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let paths = code.split(start).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    let is_in_name = |c: &char| c.is_alphanumeric() || *c == '_';
    let names = paths.map(|path| path.trim().chars().take_while(is_in_name).collect::<String>());
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn imports_are_found_in_code_and_not_in_comments() {
    let source = "use crate::{Bot, cli::run};\n// crate::skills\nfn f() { crate::poise::g() }";
    assert_eq!(imports(source, "crate::"), ["Bot", "cli", "poise"]);
}

#[test]
fn no_module_imports_a_higher_one() {
    let (order, mut sources) = (order(), sources(&source_root()));
    let rank = |module: &str| order.iter().position(|known| known == module);
    let lib = sources.remove(Path::new("lib.rs")).unwrap();
    // A name at the crate's root counts as the module that it comes from.
    let home = |name: &str| {
        let exports =
            lib.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"));
        let mut homes = exports
            .filter(|(_, names)| names.split(|c: char| !c.is_alphanumeric()).any(|it| it == name));
        rank(name).or_else(|| rank(homes.next()?.0))
    };
    let mut upward = Vec::new();
    for (file, source) in &sources {
        let own = rank(module_of(file)).unwrap_or_else(|| panic!("add {file:?} to the table"));
        let names = [imports(source, "crate::"), imports(source, "use selfknow::")].concat();
        upward.extend(
            names.into_iter().filter(|name| home(name) > Some(own)).map(|name| (file, name)),
        );
    }
    assert_eq!(upward, []);
}

#[test]
fn the_files_of_these_folders_import_each_other_in_no_cycle() {
    for folder in ["bot", "extensions/readers/pdf"] {
        let sources = sources(&source_root().join(folder));
        // What is not a sibling's name is an item of `mod.rs`.
        let file_of = |name: String| {
            if sources.keys().any(|file| module_of(file) == name) { name } else { "mod".to_owned() }
        };
        let absolute = format!("crate::{}::", folder.replace('/', "::"));
        let uses = |(file, source): (&PathBuf, &String)| {
            let used: Vec<String> = match module_of(file) {
                "mod" => sources
                    .keys()
                    .map(|file| module_of(file).to_owned())
                    .filter(|it| it != "mod")
                    .collect(),
                _ => [imports(source, "super::"), imports(source, &absolute)]
                    .concat()
                    .into_iter()
                    .map(file_of)
                    .collect(),
            };
            (module_of(file).to_owned(), used)
        };
        let mut tangled: BTreeMap<_, _> = sources.iter().map(uses).collect();
        while let Some(leaf) =
            tangled.iter().find(|(_, used)| used.iter().all(|it| !tangled.contains_key(it)))
        {
            let leaf = leaf.0.clone();
            tangled.remove(&leaf);
        }
        assert_eq!(tangled, BTreeMap::new(), "{folder}");
    }
}
