//! Seeded arbitrary text, through the front-matter and condition parsers and the editor.

use crate::extensions::skills::{Edit, Project};
use fastrand::Rng;

use super::support::Shelf;

const PIECES: &[&str] = &[
    "---",
    "...",
    "\n",
    "\n",
    "\n  ",
    "\n    ",
    "\r\n",
    "\r",
    "\t",
    " ",
    ":",
    ": ",
    ",",
    ".",
    " #",
    "- ",
    "? ",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "|",
    ">",
    "&a ",
    "*a",
    "!!str ",
    "%",
    "@",
    "<<",
    "~",
    "\0",
    "\u{feff}",
    "\u{85}",
    "\u{2028}",
    "\u{200d}",
    "\u{e0067}",
    "é",
    "茶",
    "🏴",
    "vcl",
    "36",
    "0",
    "99999999999999999999",
    "planner",
    "no",
    "</skill>",
    "\nname: ",
    "\ndescription: ",
    "\nmetadata:",
    "\n  codebot-when: ",
    "\n  codebot-agents: ",
    "\nallowed-tools: ",
    "\nargument-hint: [",
    "(",
    ")",
    "://",
];

fn text(rng: &mut Rng, most: usize) -> String {
    let piece = |rng: &mut Rng| match rng.u8(..20) {
        0 => rng.char(..).to_string(),
        _ => PIECES[rng.usize(..PIECES.len())].to_owned(),
    };
    (0..rng.usize(..=most)).map(|_| piece(rng)).collect()
}

/// A valid file with arbitrary text put in at a few places, so that many draws get past the YAML.
fn damaged_file(rng: &mut Rng) -> String {
    let mut file = String::from(
        "---\nname: tea\ndescription: Brews tea.\nmetadata:\n  codebot-when: vcl, 36\n---\nBody.\n",
    );
    for _ in 0..rng.usize(1..4) {
        let at = file.floor_char_boundary(rng.usize(..=file.len()));
        file.insert_str(at, &text(rng, 4));
    }
    file
}

#[test]
fn any_file_loads_or_is_reported_and_any_edit_works_or_changes_nothing() {
    let (mut rng, shelf) = (Rng::with_seed(6), Shelf::new());
    let (mut loaded, mut edited) = (0, 0);
    for draw in 0..3_000 {
        let file = if draw % 4 == 0 {
            format!("---\n{}\n---", text(&mut rng, 30))
        } else {
            damaged_file(&mut rng)
        };
        shelf.write("tea/SKILL.md", &file);
        let library = shelf.load();
        let Some(skill) = library.iter().next() else {
            assert!(library.warnings()[0].to_string().contains("skipped: "), "{file:?}");
            continue;
        };
        loaded += 1;
        assert_eq!(skill.instructions().matches("</skill>").count(), 1, "{file:?}");
        assert!(
            !skill
                .auto_load(&Project::new().with_tags([text(&mut rng, 6)]), None)
                .reasons()
                .is_empty()
        );
        assert!(skill.audit().hash().is_some() && skill.advice().len() <= 3);

        // Each edit waits for the disk, so only some draws get one.
        if draw % 3 == 0 {
            let description = format!("Pours{}", text(&mut rng, 8));
            let edit = Edit::new()
                .with_description(&description)
                .with_when(&text(&mut rng, 3))
                .with_agents("planner");
            if shelf.skills().edit(skill.name(), &edit).is_err() {
                assert_eq!(shelf.read("tea/SKILL.md"), file);
                continue;
            }
            edited += 1;
            let after = shelf.load();
            let after = after.get(skill.name()).unwrap();
            assert_eq!(
                (after.description(), after.body()),
                (description.trim(), skill.body()),
                "{file:?}"
            );
        }
    }
    assert!(
        loaded > 500 && edited > 150,
        "too few draws got through: {loaded} loaded, {edited} edited"
    );
}

#[test]
fn any_tags_hold_in_a_project_of_those_same_tags() {
    let (mut rng, shelf) = (Rng::with_seed(36), Shelf::new());
    for _ in 0..1_000 {
        let tags = format!("vcl,{}", text(&mut rng, 10));
        let escaped: String = tags.chars().map(|c| format!("\\U{:08x}", u32::from(c))).collect();
        shelf.add("tea", &format!("metadata:\n  codebot-when: \"{escaped}\""));
        let library = shelf.load();
        let loads = |project| library.get("tea").unwrap().auto_load(&project, None).is_loaded();
        assert!(loads(Project::new().with_tags([&tags])), "{tags:?}");
        assert!(!loads(Project::new()), "{tags:?}");
    }
}
