//! Finding skills, and choosing between them.

use selfknow::skills::{self, Skills, Source};

use crate::support::{Shelf, assert_problems, names};

#[test]
fn precedence_goes_by_source_not_by_the_order_of_calls() {
    let shelf = Shelf::new();
    for folder in ["team/a", "own/A", "own/b", "other/b", "other/plain"] {
        shelf.add(folder, "");
    }
    let library = Skills::new()
        .with_built_in(skills::embed!("tests/skills/cases/plain"))
        .with_folder(Source::ThirdParty, shelf.path("other"))
        .with_folder(Source::Personal, shelf.path("own"))
        .with_folder(Source::Team, shelf.path("team"))
        .load();
    let found: Vec<_> = library.iter().map(|skill| (skill.name(), skill.source())).collect();
    assert_eq!(
        found,
        [("a", Source::Team), ("b", Source::Personal), ("plain", Source::ThirdParty)]
    );
    assert_problems(
        library.warnings(),
        &[
            "own/A/SKILL.md: the personal skill `A` is shadowed by the team skill",
            "other/b/SKILL.md: the third-party skill `b` is shadowed by the personal skill",
            "the built-in skill `plain` is shadowed by the third-party skill",
        ],
    );
}

#[test]
fn skills_are_found_a_few_folders_deep() {
    let shelf = Shelf::new();
    for folder in
        ["1/2/3/4/5/six", "1/2/3/4/5/6/seven", ".system/dotted", "node_modules/x", ".git/y"]
    {
        shelf.add(folder, "");
    }
    let library = shelf.load();
    assert_eq!(names(&library), ["dotted", "six"]);
    assert_problems(
        library.warnings(),
        &["6/seven: skipped: skills are looked for only 6 folders deep"],
    );
}

#[test]
fn a_folder_may_be_one_skill_and_is_read_once() {
    let shelf = Shelf::new();
    shelf.add("tea", "");
    let skills = Skills::new().with_folder(Source::Team, shelf.path("tea"));
    let library = skills.with_folder(Source::Personal, shelf.root()).load();
    assert_eq!(names(&library), ["tea"]);
    assert_problems(library.warnings(), &[]);
}

#[test]
fn a_stray_file_in_the_root_hides_nothing() {
    let shelf = Shelf::new();
    shelf.write("skill.md", "Notes on writing skills.");
    shelf.add("tea", "");
    assert_eq!(names(&shelf.load()), ["tea"]);
}

#[test]
fn only_a_folder_that_the_host_named_is_missed() {
    let shelf = Shelf::new();
    shelf.write("notes.md", "");
    let library = Skills::new()
        .with_third_party_folder("selfknow-test-that-nobody-installed")
        .with_folder(Source::Team, shelf.path("typo"))
        .with_folder(Source::Team, shelf.path("notes.md"))
        .load();
    assert_problems(
        library.warnings(),
        &["typo: skipped: the team skills folder does not exist", "this is a file"],
    );
}

#[test]
fn the_conventional_team_folder_is_in_the_project() {
    let shelf = Shelf::new();
    shelf.add(".agents/skills/tea", "");
    let library = Skills::new().with_conventional_folders(shelf.root()).load();
    assert_eq!(library.get("tea").unwrap().source(), Source::Team);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_bad_ones_reported() {
    let (shelf, elsewhere) = (Shelf::new(), Shelf::new());
    elsewhere.add("linked", "");
    elsewhere.write("linked/notes.md", "Notes.");
    shelf.add("tea", "");
    shelf.link("dangling", "nowhere");
    shelf.link("linked", elsewhere.path("linked"));
    shelf.link("loop", ".");
    shelf.link("self", "self");
    shelf.link("tea-again", "tea");
    let library = shelf.load();
    assert_eq!(names(&library), ["linked", "tea"]);
    assert_eq!(library.get("linked").unwrap().read_reference("notes.md").unwrap(), "Notes.");
    assert_problems(
        library.warnings(),
        &[
            "dangling: skipped: this link leads nowhere",
            "loop: skipped: this link loops",
            "self: skipped",
        ],
    );
}
