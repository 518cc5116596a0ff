//! Creating and editing skills.

use crate::extensions::skills::{Edit, Skills, Source};

use super::support::{DESCRIPTION, Shelf, assert_problems};

fn described() -> Edit {
    Edit::new().with_description(DESCRIPTION)
}

#[test]
fn a_new_skill_loads_without_a_warning() {
    let shelf = Shelf::new();
    let skills = Skills::new().with_folder(Source::Personal, shelf.path("not/yet"));
    let content = described().with_language("delphi").with_when("36.10,vcl").with_body("Steep.");
    assert_eq!(
        skills.create(Source::Personal, "tea", &content).unwrap(),
        shelf.path("not/yet/tea/SKILL.md")
    );
    assert_eq!(
        shelf.read("not/yet/tea/SKILL.md"),
        format!(
            "---\nname: tea\ndescription: {DESCRIPTION}\nmetadata:\n  codebot-language: delphi\n  \
             codebot-when: \"36.10, vcl\"\n---\n\nSteep.\n"
        )
    );
    assert_problems(skills.load().warnings(), &[]);
}

#[test]
fn creating_never_overwrites_or_leaves_the_folder() {
    let shelf = Shelf::with_tea("A draft that does not load.");
    shelf.add("deep/Chai", "");
    let create = |source, name, content| shelf.skills().create(source, name, &content).unwrap_err();
    let errors = [
        create(Source::Team, "tea", described()),
        create(Source::Team, "chai", described()),
        create(Source::Team, "../up", described()),
        create(Source::Team, "", described()),
        create(Source::Team, "new", Edit::new()),
        create(Source::Team, "new", Edit::new().with_description(" ")),
        create(Source::Personal, "new", described()),
        create(Source::ThirdParty, "new", described()),
    ];
    let causes = [
        "already exists",
        "already exists",
        "cannot name a skill",
        "cannot name a skill",
        "needs a description",
        "description is empty",
        "no folder for personal skills",
        "third-party skills are not written",
    ];
    assert_problems(&errors, &causes);
    assert_eq!(shelf.read("tea/SKILL.md"), "A draft that does not load.");
    assert!(!shelf.path("new").exists());
}

#[track_caller]
fn assert_edit(before: &str, edit: &Edit, after: &str) {
    for (bom, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let file = |yaml| {
            format!("{bom}---\n# thé\nname: tea\n{yaml}\n---\n\nBody  \n---\nend")
                .replace('\n', newline)
        };
        let shelf = Shelf::with_tea(file(before));
        shelf.skills().edit("tea", edit).unwrap();
        assert_eq!(shelf.read("tea/SKILL.md"), file(after));
    }
}

#[test]
fn only_the_description_changes() {
    let edit = Edit::new().with_description("New: one");
    for old in [
        " Old",
        " 'Old'",
        " Old\n  and wrapped",
        " >\n  Old\n\n  folded",
        " |-\n  Old",
        "\n  Old",
        " Use: old",
        "",
        " >",
    ] {
        let file = |value| format!("description:{value}\n\n# kept\nlicense:   MIT");
        assert_edit(&file(old), &edit, &file(" \"New: one\""));
    }
    assert_edit("description: \"Old\"  # kept", &edit, "description: \"New: one\"  # kept");
    assert_edit("license: MIT", &edit, "license: MIT\ndescription: \"New: one\"");
}

#[test]
fn a_key_is_added_and_removed_in_the_style_of_the_file() {
    let cases = [
        ("description: D", "description: D\nmetadata:\n  codebot-when: vcl, 36"),
        (
            "metadata:\n    a: b # c\ndescription: D",
            "metadata:\n    a: b # c\n    codebot-when: vcl, 36\ndescription: D",
        ),
        (
            "metadata:\n  a:\n    - b\n    - c:",
            "metadata:\n  a:\n    - b\n    - c:\n  codebot-when: vcl, 36",
        ),
        (
            "metadata:\n  a: |\n    b\n\nc: d",
            "metadata:\n  a: |\n    b\n  codebot-when: vcl, 36\n\nc: d",
        ),
        ("metadata: {a: b}", "metadata: {codebot-when: \"vcl, 36\", a: b}"),
    ];
    for (without, with) in cases {
        assert_edit(without, &Edit::new().with_when("vcl,36"), with);
        assert_edit(with, &Edit::new().with_when(""), without);
    }
    let fmx = Edit::new().with_when("fmx");
    assert_edit("metadata:\nc: d", &fmx, "metadata:\n  codebot-when: fmx\nc: d");
    assert_edit(
        "metadata:\n  Codebot-When: [a, b] # c",
        &fmx,
        "metadata:\n  Codebot-When: fmx # c",
    );
    assert_edit(
        "metadata: {a: b, codebot-when: c}",
        &Edit::new().with_when(""),
        "metadata: {a: b}",
    );
}

#[test]
fn an_edit_that_would_disturb_the_rest_is_refused() {
    let cases = [
        ("description: &d Old\nsummary: *d", described(), "edit the file by hand"),
        ("description: Old\nmetadata: text", described().with_when("vcl"), "metadata is not a map"),
        ("description: [", described(), "invalid YAML"),
    ];
    for (yaml, edit, cause) in cases {
        let text = format!("---\n{yaml}\n---\n");
        let shelf = Shelf::with_tea(&text);
        assert_problems(&[shelf.skills().edit("tea", &edit).unwrap_err()], &[cause]);
        assert_eq!(shelf.read("tea/SKILL.md"), text);
    }
}

#[test]
fn only_a_known_team_or_personal_skill_is_edited() {
    let shelf = Shelf::new();
    shelf.add("brewing", "");
    let skills = Skills::new().with_folder(Source::ThirdParty, shelf.root());
    let errors = ["brewing", "brewnig"].map(|name| skills.edit(name, &described()).unwrap_err());
    assert_problems(&errors, &["third-party skills are not written", "Did you mean \"brewing\"?"]);
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_a_link() {
    let shelf = Shelf::new();
    shelf.write("real.md", "---\ndescription: Old\n---\n");
    shelf.write("tea/notes.md", "");
    shelf.link("tea/SKILL.md", "../real.md");
    shelf.skills().edit("tea", &described()).unwrap();
    assert!(shelf.path("tea/SKILL.md").is_symlink());
    assert!(shelf.read("real.md").contains(DESCRIPTION));
}

#[test]
fn an_edit_leaves_an_unquoted_value_as_it_was_written() {
    let text = "---\nname: tea\ndescription: Brews.\npaths: **/*.rs\n---\n";
    let shelf = Shelf::with_tea(text);
    shelf.skills().edit("tea", &Edit::new().with_description("Pours.")).unwrap();
    assert_eq!(shelf.read("tea/SKILL.md"), text.replace("Brews", "Pours"));
}
