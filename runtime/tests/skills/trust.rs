//! Audits, pins and advice.

use std::fs;

use selfknow::skills::{self, Skills, Source};

use crate::support::{Shelf, assert_problems, names};

fn hash(shelf: &Shelf) -> String {
    shelf.load().get("tea").unwrap().audit().hash().unwrap().to_owned()
}

#[test]
fn an_audit_shows_scripts_links_and_invisible_characters() {
    let shelf = Shelf::with_tea(
        "---\nname: tea\ndescription: Brews tea.\n---\nSee [this](https://tea.example/a).\n\
         Fine: 🧑‍🍳 ❤️ 1️⃣ می‌خواهم 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}\n\
         Not\u{200d}fine\u{202e} 🏴\u{e0068}\u{e0068}\n",
    );
    shelf.write("tea/.hidden/go", "#!/bin/sh\nURL=http://pot.example/b.\n");
    shelf.write("tea/notes.md", "a\u{200b}b");
    shelf.write("tea/tool.EXE", b"MZ\x90");
    let audit = shelf.load().get("tea").unwrap().audit();
    assert_eq!(audit.scripts(), [".hidden/go", "tool.EXE"]);
    assert_eq!(audit.links(), ["http://pot.example/b", "https://tea.example/a"]);
    assert_problems(
        audit.warnings(),
        &[
            "SKILL.md:7: invisible characters: U+200D x1, U+202E x1, U+E0068 x2",
            "notes.md:1: invisible characters: U+200B x1",
            "tool.EXE: not searched",
        ],
    );
}

#[test]
fn the_hash_covers_every_file_and_name() {
    let shelf = Shelf::new();
    shelf.add("tea", "");
    let mut hashes = vec![hash(&shelf)];
    let writes: [(&str, &[u8]); 5] =
        [("a.md", b"1"), ("a.md", b"2"), (".b", b""), ("c", b"\xff1"), ("c", b"\xff2")];
    for (file, content) in writes {
        shelf.write(&format!("tea/{file}"), content);
        hashes.push(hash(&shelf));
    }
    fs::rename(shelf.path("tea/a.md"), shelf.path("tea/b.md")).unwrap();
    hashes.push(hash(&shelf));
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 7);
}

/// Hosts store these, so the recipe must never change.
#[test]
fn the_hash_is_stable() {
    let library = Skills::new().with_built_in(skills::embed!("tests/skills/cases/plain")).load();
    assert_eq!(
        library.get("plain").unwrap().audit().hash(),
        Some("sha256:9774c1c7b3217ce871b9c02f60dd68de7c4f8da5ee4d9243b0ccb1bc5f221b76")
    );
}

#[test]
fn pins_withhold_what_is_changed_renamed_or_new() {
    let shelf = Shelf::new();
    shelf.add("tea", "");
    shelf.write("tea/times.md", "Two minutes.");
    let skills = Skills::new().with_folder(Source::ThirdParty, shelf.root());
    let skills = skills.with_pins(Source::ThirdParty, [hash(&shelf).to_uppercase()]);
    shelf.add("new", "");
    let approved = skills.load();
    assert_eq!(names(&approved), ["tea"]);
    assert_eq!(approved.withheld()[0].name(), "new");
    assert_problems(
        approved.warnings(),
        &["new/SKILL.md: withheld: it is new or has changed; review it, then pin sha256:"],
    );
    let read = || approved.get("tea").unwrap().read_reference("times.md");
    assert_eq!(read().unwrap(), "Two minutes.");

    shelf.write("tea/times.md", "Two hours.");
    assert_problems(&[read().unwrap_err()], &["changed since the skill was approved"]);
    assert!(names(&skills.load()).is_empty());

    shelf.write("tea/times.md", "Two minutes.");
    shelf.write("tea/SKILL.md", shelf.read("tea/SKILL.md").replace("name: tea", "name: chai"));
    assert!(names(&skills.load()).is_empty());
}

#[test]
fn a_withheld_skill_shadows_nothing() {
    let shelf = Shelf::new();
    shelf.add("plain", "");
    let skills = shelf.skills().with_built_in(skills::embed!("tests/skills/cases/plain"));
    let library = skills.with_pins(Source::Team, [""; 0]).load();
    assert_eq!(library.get("plain").unwrap().source(), Source::BuiltIn);
}

#[cfg(unix)]
#[test]
fn a_link_added_to_a_pinned_skill_withholds_it() {
    let shelf = Shelf::new();
    shelf.add("tea", "");
    let skills = shelf.skills().with_pins(Source::Team, [hash(&shelf)]);
    shelf.link("tea/run.sh", "..");
    let library = skills.load();
    assert!(names(&library).is_empty());
    assert_eq!(library.withheld()[0].audit().hash(), None);
}

#[test]
fn a_description_should_say_what_and_when() {
    let cases: [(&str, &[&str]); 8] = [
        ("Gives brewing times. Use when a guest asks.", &[]),
        ("Use when a guest asks. Gives brewing times.", &[]),
        ("Brewing times, to be loaded before making tea", &[]),
        ("茶の淹れ方。客に聞かれたときに使う。", &[]),
        (
            "Gives brewing times for the teas that we use.",
            &["SKILL.md:3: the description does not say when"],
        ),
        ("Use when writing a Delphi method.", &["does not say what the skill holds;"]),
        ("This skill should be used for brewing tea.", &["does not say what the skill holds;"]),
        ("Tea", &["what the skill holds or when"]),
    ];
    for (description, findings) in cases {
        let shelf =
            Shelf::with_tea(format!("---\nname: tea\ndescription: {description}\n---\nBody."));
        let bot = selfknow::Bot::builder().skills(shelf.skills()).build().unwrap();
        assert_problems(&Vec::from_iter(bot.check().err().into_iter().flatten()), findings);
    }
}
