//! A reference comes from its skill's folder, and from nowhere else.

use crate::support::{Shelf, assert_problems};

fn shelf() -> Shelf {
    let shelf = Shelf::new();
    shelf.add("tea", "");
    shelf.write("tea/references/times.md", "\u{feff}Two\r\nminutes.");
    shelf.write("tea/.env", "private");
    shelf.write("outside.md", "private");
    shelf
}

#[test]
fn a_reference_is_found_as_people_write_its_path() {
    let shelf = shelf();
    let library = shelf.load();
    for path in [
        "references/times.md",
        "./references/times.md",
        "references\\times.md",
        " References/TIMES.md",
    ] {
        assert_eq!(library.get("tea").unwrap().read_reference(path).unwrap(), "Two\nminutes.");
    }
}

#[test]
fn no_other_path_is_read() {
    let shelf = shelf();
    let library = shelf.load();
    let absolute = shelf.path("outside.md").display().to_string();
    for path in
        ["../outside.md", "references/../../outside.md", &absolute, ".env", "references", "", "\0"]
    {
        let error = library.get("tea").unwrap().read_reference(path).unwrap_err();
        assert!(error.to_string().ends_with("References:\n- references/times.md"), "{error}");
    }
}

#[test]
fn a_file_that_is_not_text_or_is_too_large_says_so() {
    let shelf = shelf();
    shelf.write("tea/cup.png", b"\x89PNG");
    shelf.write("tea/big.md", "x".repeat(1024 * 1024 + 1));
    let library = shelf.load();
    let errors = ["cup.png", "big.md"]
        .map(|path| library.get("tea").unwrap().read_reference(path).unwrap_err());
    assert_problems(&errors, &["not UTF-8 text", "over the limit of 1 MiB"]);
}

#[cfg(unix)]
#[test]
fn a_link_cannot_leave_the_folder_even_if_it_is_made_later() {
    let shelf = shelf();
    shelf.link("tea/inside.md", "references/times.md");
    shelf.link("tea/out.md", "../outside.md");
    shelf.link("tea/settings.md", ".env");
    shelf.link("tea/up", "..");
    let library = shelf.load();
    let tea = library.get("tea").unwrap();
    assert!(tea.references().eq(["inside.md", "references/times.md"]));
    assert_eq!(tea.read_reference("inside.md").unwrap(), "Two\nminutes.");
    assert_problems(
        library.warnings(),
        &[
            "out.md: left out of its skill",
            "settings.md: left out of its skill",
            "up: left out of its skill",
        ],
    );

    std::fs::remove_file(shelf.path("tea/references/times.md")).unwrap();
    shelf.link("tea/references/times.md", "../../outside.md");
    assert_problems(
        &[tea.read_reference("references/times.md").unwrap_err()],
        &["leaves the skill's folder"],
    );
}
