//! Holds the manual to its links and the options that the macros take.

use std::collections::BTreeMap;
use std::fs;

/// The text of each page, by the name of its file.
fn pages() -> BTreeMap<String, String> {
    let read = |file: fs::DirEntry| {
        (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
    };
    fs::read_dir("../../docs").unwrap().map(Result::unwrap).map(read).collect()
}

/// The page without its code blocks.
fn prose(page: &str) -> Vec<&str> {
    let mut fence = None;
    let is_prose = |line: &&str| {
        let ticks = line.trim_start().chars().take_while(|c| *c == '`').count();
        match fence {
            None if ticks < 3 => return true,
            None => fence = Some(ticks),
            Some(opening) if ticks >= opening => fence = None,
            Some(_) => {}
        }
        false
    };
    page.lines().filter(is_prose).collect()
}

/// Each piece of `text` that follows `start`, up to the next `end`.
fn between<'a>(text: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(start).skip(1).filter_map(move |rest| Some(rest.split_once(end)?.0))
}

fn has_heading(page: &str, anchor: &str) -> bool {
    prose(page).iter().filter(|line| line.starts_with('#')).any(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "") == anchor
    })
}

#[test]
fn every_link_between_pages_resolves() {
    let pages = pages();
    let resolves = |from: &str, target: &str| {
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let page = pages.get(if file.is_empty() { from } else { file });
        page.is_some_and(|page| anchor.is_empty() || has_heading(page, anchor))
    };
    let mut broken = Vec::new();
    for (name, page) in &pages {
        let lines = prose(page);
        let outside_code_spans: String = lines.join("\n").split('`').step_by(2).collect();
        for label in between(&outside_code_spans, "][", "]") {
            let file = format!("{label}.md");
            if !lines.contains(&&*format!("[{label}]: {file}")) || !pages.contains_key(&file) {
                broken.push(format!("{name}: [{label}]"));
            }
        }
        for target in between(&outside_code_spans, "](", ")") {
            if !target.starts_with("https://") && !resolves(name, target) {
                broken.push(format!("{name}: {target}"));
            }
        }
    }
    for name in ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"] {
        let text = fs::read_to_string(format!("../../{name}")).unwrap();
        for target in between(&text, "](docs/", ")").filter(|target| !resolves("", target)) {
            broken.push(format!("{name}: {target}"));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// A proc-macro crate cannot export its lists, so they are read from its source.
#[test]
fn one_table_has_every_macro_option() {
    // A file, and the text on either side of a list of names in it.
    let lists = [
        ("options.rs", "const RESTRICTIONS", "impl Macro"),
        ("options.rs", "fn options(", "pub(crate) struct"),
        ("parameter.rs", "const HELPERS", "];"),
        ("guards.rs", "const SHARERS", "];"),
        ("example.rs", "is_ident(", ")"),
        ("choice.rs", "options::<", "]"),
        ("poise/arguments.rs", "const OURS", "];"),
    ];
    let page = &pages()["handlers.md"];
    let table = between(page, "| Option | Goes on |", "\n\n").next().unwrap();
    let code = table.split('`').skip(1).step_by(2);
    let listed: Vec<_> =
        code.flat_map(|it| it.split(|c: char| !c.is_alphabetic() && c != '_')).collect();
    for (file, start, end) in lists {
        let source = fs::read_to_string(format!("../../macros/src/{file}")).unwrap();
        let strings = between(&source, start, end).flat_map(|it| it.split('"').skip(1).step_by(2));
        let names: Vec<_> = strings.filter(|it| it.starts_with(char::is_lowercase)).collect();
        assert!(!names.is_empty(), "{file} has no list after `{start}`");
        for name in names {
            assert!(listed.contains(&name), "the table in handlers.md lacks `{name}`");
        }
    }
}
