//! Lines of context, and the reach of a search.

use crate::support::{Disk, Model, assert_has};
use serde_json::json;

#[test]
fn context_is_shown_as_grep_shows_it() {
    let disk = Disk::new();
    disk.put("app/a.txt", "hit\nb\nhit\nd\ne\nf\ng\nhit\n");
    disk.put("app/b.txt", "a\nhit\n");
    let search = |offset: usize| {
        let arguments = json!({ "pattern": "hit", "context": 1, "offset": offset });
        disk.model().call("search_files", arguments).unwrap()
    };
    let end = "a.txt-7- g\na.txt:8: hit\n--\nb.txt-1- a\nb.txt:2: hit";
    let start = "a.txt:1: hit\na.txt-2- b\na.txt:3: hit\na.txt-4- d";
    assert_eq!(search(0), format!("{start}\n--\n{end}"));
    assert_eq!(search(2), end);
}

#[test]
fn pages_with_context_stay_small_and_lose_no_match() {
    let disk = Disk::new();
    disk.put(
        "app/a.txt",
        format!("hit\n{}", format!("{}\n", "x".repeat(99)).repeat(7)).repeat(150),
    );
    let model = disk.model();
    let (mut hits, mut offset) = (0, Some(0));
    while let Some(from) = offset {
        let arguments = json!({ "pattern": "hit", "context": 3, "offset": from });
        let page = model.call("search_files", arguments).unwrap();
        assert!(page.len() < 41_000);
        hits += page.matches(": hit").count();
        offset = page.split_once("offset ").map(|it| it.1.trim_end_matches(".]").parse().unwrap());
    }
    assert_eq!(hits, 150);
}

#[test]
fn the_libraries_are_searched_when_the_project_has_nothing_or_on_request() {
    let disk = Disk::new();
    disk.put("app/src/a.txt", "two\n");
    disk.put("lib/deep/b.txt", "two\n");
    // A library within another is still searched once.
    let model = Model::of(disk.workspace().with_library(disk.path("lib/deep")));
    let note = "[These are from the libraries and other folders; the project has none.]";
    let unit = disk.absolute("lib/unit.txt");
    assert_eq!(model.search("library", ".").unwrap(), format!("{unit}:1: library\n{note}"));
    assert_eq!(model.find("unit.*", ".").unwrap(), format!("{unit}\n{note}"));
    assert_has(&model.search("library", "src").unwrap(), "set libraries to true");
    assert_eq!(model.search("secret", ".").unwrap(), "No line matches.");

    let own = "main.txt:2: two\nsrc/a.txt:1: two";
    assert_eq!(model.search("two", ".").unwrap(), own);
    let all = model.call("search_files", json!({ "pattern": "two", "libraries": true }));
    assert_eq!(all.unwrap(), format!("{own}\n{}:1: two", disk.absolute("lib/deep/b.txt")));
}
