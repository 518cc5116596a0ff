//! Many edits in one call, and edits that miss by a character that cannot be seen.

use crate::support::{Disk, assert_has, assert_refused};
use serde_json::json;

#[test]
fn a_function_is_renamed_with_one_search_and_one_call_a_file() {
    let disk = Disk::new();
    let text = |name: &str| format!("use {name};\r\n{name}({name}(1));\n");
    for n in 0..4 {
        disk.put(&format!("app/{n}.rs"), text("total"));
    }
    let model = disk.model();
    assert_eq!(model.search("total", ".").unwrap().lines().count(), 8);
    assert_refused(model.edit("0.rs", "total", "sum"), "or set replace_all");
    for path in (0..4).map(|n| format!("{n}.rs")) {
        let edit = json!({ "path": path, "old": "total", "new": "subtotal", "replace_all": true });
        model.call("edit_file", edit).unwrap();
        assert_eq!(disk.text(&format!("app/{path}")), text("subtotal"));
    }
}

#[test]
fn several_edits_are_made_in_order_or_not_at_all() {
    let disk = Disk::new();
    let model = disk.model();
    let edit = |more| {
        model.call(
            "edit_file",
            json!({ "path": "main.txt", "old": "one", "new": "1", "more": more }),
        )
    };
    let failing = json!([{ "old": "two", "new": "2" }, { "old": "one", "new": "x" }]);
    assert_refused(edit(failing), "Edit 3 of 3 failed, so none was made. `old` does not occur");
    assert_refused(edit(json!([{ "old": "two" }])), "new");
    assert_refused(edit(json!([{ "old": "t", "new": "T", "replaceAll": true }])), "replace_all");
    assert_refused(edit(json!(vec![json!({ "old": "1", "new": "1" }); 100])), "at most 100");
    assert_eq!(disk.text("app/main.txt"), "one\ntwo\nthree\n");

    let more =
        json!([{ "old": "1\n", "new": "" }, { "old": "t", "new": "T", "replace_all": true }]);
    assert_eq!(edit(more).unwrap().matches("@@ -").count(), 1);
    assert_eq!(disk.text("app/main.txt"), "Two\nThree\n");
}

#[test]
fn replacing_all_cannot_outgrow_the_limit() {
    let disk = Disk::new();
    disk.put("app/a.txt", "a".repeat(100_000));
    let edit =
        json!({ "path": "a.txt", "old": "a", "new": "b".repeat(100_000), "replace_all": true });
    assert_refused(disk.model().call("edit_file", edit), "would grow past the limit");
}

#[test]
fn a_character_that_looks_like_another_is_named() {
    let disk = Disk::new();
    disk.put("app/a.txt", "price:\u{a0}5\nit’s here\nto\u{200b}tal\nsay \"hi\"\n");
    disk.put("app/Shot 9.41\u{202f}AM.txt", "");
    let model = disk.model();
    for (old, reason) in [
        ("price: 5", "The file has U+00A0 (a no-break space)."),
        ("it's here", "The file has U+2019 (the curly quote ’)."),
        ("total", "The file has U+200B (an invisible character)."),
        ("say “hi”", "`old` has U+201C"),
    ] {
        assert_refused(model.edit("a.txt", old, "x"), reason);
    }
    let refusal = model.read("Shot 9.41 AM.txt").unwrap_err();
    assert_has(&refusal, "There is `Shot 9.41\u{202f}AM.txt`. That name has U+202F (a narrow");
}
