use std::fs;
use std::sync::mpsc;

use crate::support::{Disk, Model, assert_has, assert_refused};

/// The file `before`, after one edit.
fn edited(before: &str, old: &str, new: &str) -> String {
    let disk = Disk::new();
    disk.put("app/a.txt", before);
    disk.model().edit("a.txt", old, new).unwrap();
    disk.text("app/a.txt")
}

#[test]
fn every_change_gives_the_model_and_the_host_a_diff() {
    let disk = Disk::new();
    let (sender, changes) = mpsc::channel();
    let model = Model::of(
        disk.workspace().with_listener(move |change| sender.send(change.clone()).unwrap()),
    );
    let (a, b) = (Some(disk.path("app/new/a.txt")), Some(disk.path("app/b.txt")));
    let answers = [
        model.write("new/a.txt", "x\ny\n"),
        model.edit("new/a.txt", "y\n", "z"),
        model.rename("new/a.txt", "b.txt"),
        model.delete("b.txt"),
    ];
    let expected = [
        (&None, &a, "--- /dev/null\n+++ b/new/a.txt\n@@ -0,0 +1,2 @@\n+x\n+y\n"),
        (
            &a,
            &a,
            "--- a/new/a.txt\n+++ b/new/a.txt\n@@ -1,2 +1,2 @@\n x\n-y\n+z\n\\ No newline at end of file\n",
        ),
        (
            &a,
            &b,
            "diff --git a/new/a.txt b/b.txt\nsimilarity index 100%\nrename from new/a.txt\nrename to b.txt\n",
        ),
        (
            &b,
            &None,
            "--- a/b.txt\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-x\n-z\n\\ No newline at end of file\n",
        ),
    ];
    for (answer, (old_path, new_path, diff)) in answers.into_iter().zip(expected) {
        let change = changes.try_recv().unwrap();
        assert_eq!(
            (change.old_path(), change.new_path(), change.diff()),
            (old_path.as_deref(), new_path.as_deref(), diff)
        );
        assert_has(&answer.unwrap(), diff);
    }

    assert_has(&model.edit("main.txt", "one", "one").unwrap(), "Nothing was changed");
    assert_refused(model.edit("main.txt", "absent", ""), "does not occur");
    assert!(changes.try_recv().is_err());

    let answer = model.write("big.txt", &"a line of text\n".repeat(10_000)).unwrap();
    assert!(answer.len() < 41_000);
    assert_has(&answer, "The change is complete");
    assert_eq!(changes.try_recv().unwrap().diff().lines().count(), 10_003);
}

#[test]
fn edits_keep_line_endings_and_the_byte_order_mark() {
    assert_eq!(
        edited("\u{feff}a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz"),
        "\u{feff}x\r\ny\r\nz\r\nc\r\n"
    );
    assert_eq!(edited("a\r\nb", "b", "b\nc"), "a\r\nb\r\nc");
    assert_eq!(edited("a\r\nb\r\n", "\nb", ""), "a\r\n");
    assert_eq!(edited("a\nb\n", "a\r\nb", "x\r\ny"), "x\ny\n");
    assert_eq!(edited("\u{feff}a\n", "\u{feff}a", "\u{feff}b"), "\u{feff}b\n");
    assert_eq!(edited("a\rb\n", "b", "c"), "a\rc\n");
}

#[test]
fn edits_keep_mixed_endings_line_by_line() {
    let mixed = "a\r\nb\nc\r\nd\n";
    assert_eq!(edited(mixed, "b", "b1\nb2"), "a\r\nb1\nb2\nc\r\nd\n");
    assert_eq!(edited(mixed, "a\nb\nc\nd\n", "A\nB\nC\nD\n"), "A\r\nB\nC\r\nD\n");
    assert_eq!(edited(mixed, "a\nb\nc\nd", "a\nnew\nb\nc\nd"), "a\r\nnew\r\nb\nc\r\nd\n");
    assert_eq!(edited(mixed, "a\nb\nc\nd", "b\nc\nd"), "b\nc\r\nd\n");
}

#[test]
fn a_rewrite_keeps_what_reading_does_not_show() {
    let disk = Disk::new();
    disk.put("app/a.txt", "\u{feff}a\r\nb\r\n");
    let model = disk.model();
    model.write("a.txt", "a\nc\n").unwrap();
    assert_eq!(disk.text("app/a.txt"), "\u{feff}a\r\nc\r\n");
    model.write("run.bat", "a\r\nb\n").unwrap();
    assert_eq!(disk.text("app/run.bat"), "a\r\nb\n");
}

#[cfg(unix)]
#[test]
fn changes_keep_the_mode_and_heed_a_read_only_mark() {
    use std::os::unix::fs::PermissionsExt;
    let disk = Disk::new();
    let (model, path) = (disk.model(), disk.path("app/main.txt"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o751)).unwrap();
    model.edit("main.txt", "one", "1").unwrap();
    model.write("main.txt", "new").unwrap();
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o751);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert_refused(model.write("main.txt", "newer"), "marked read-only");
}

#[test]
fn an_unclear_edit_is_refused_with_the_lines() {
    let disk = Disk::new();
    let text = "fn main() {\n    let total = 1;\n}\nééé\n}\n";
    disk.put("app/a.rs", text);
    let model = disk.model();
    assert_refused(model.edit("a.rs", "}", ""), "at lines 3, 5.");
    assert_refused(model.edit("a.rs", "éé", ""), "at lines 4, 4.");
    assert_refused(
        model.edit("a.rs", "\tlet total = 1;\n}", ""),
        "are:\n2\t    let total = 1;\n3\t}",
    );
    assert_refused(model.edit("a.rs", "quux", ""), "No line is like it");
    assert_refused(model.edit("a.rs", "", "x"), "`old` is empty");
    assert_eq!(disk.text("app/a.rs"), text);
}

#[test]
fn what_is_not_text_is_never_mangled() {
    let disk = Disk::new();
    let model = disk.model();
    for (bytes, reason) in [
        (&b"a \xc3\xa9\nth\xe9"[..], "not valid UTF-8 at line 2"),
        (b"\xff\xfea\0\n\0\0\xd8", "not valid UTF-16LE at line 2"),
        (b"\xff\xfe\0\0a\0\0\0", "binary file"),
        (b"a\0b\0", "UTF-16 only with a byte-order mark"),
    ] {
        disk.put("app/a.txt", bytes);
        assert_refused(model.edit("a.txt", "a", "b"), reason);
        assert_refused(model.write("a.txt", "b"), reason);
        assert_eq!(fs::read(disk.path("app/a.txt")).unwrap(), bytes);
    }
    assert_has(&model.delete("a.txt").unwrap(), "Binary files a/a.txt and /dev/null differ");
    assert_refused(model.edit("main.txt", "one", "\0"), "NUL");
    fs::File::create(disk.path("app/huge")).unwrap().set_len(17 << 20).unwrap();
    assert_refused(model.edit("huge", "a", "b"), "too large");
}

#[test]
fn concurrent_edits_of_one_file_all_land() {
    let disk = Disk::new();
    let lines = |word: &str| (0..32).map(|n| format!("{word} {n};\n")).collect::<String>();
    disk.put("app/a.txt", lines("old"));
    let models = [disk.model(), disk.model()];
    std::thread::scope(|scope| {
        for (n, model) in models.iter().cycle().take(32).enumerate() {
            let disk = &disk;
            scope.spawn(move || {
                model.edit("a.txt", &format!("old {n};"), &format!("new {n};")).unwrap();
                assert_eq!(disk.text("app/a.txt").lines().count(), 32);
            });
        }
    });
    assert_eq!(disk.text("app/a.txt"), lines("new"));
    assert_eq!(fs::read_dir(disk.path("app")).unwrap().count(), 2);
}

#[test]
fn moves_and_deletions_lose_nothing_unseen() {
    let disk = Disk::new();
    disk.put("app/src/a.txt", "a");
    let model = disk.model();
    assert_refused(model.rename("main.txt", "src/a.txt"), "already exists");
    assert_refused(model.rename("main.txt", "docs/"), "whole new path");
    assert_refused(model.rename("src", "src/inner"), "into itself");
    assert_refused(model.rename("none", "made/none"), "does not exist");
    assert_refused(model.delete("src"), "not empty");
    assert_refused(model.write("docs/", ""), "names a folder");
    assert_refused(model.write("main.txt/a", ""), "`main.txt` is not a folder");

    model.rename("src", "code/src").unwrap();
    assert_eq!(disk.text("app/code/src/a.txt"), "a");
    for path in ["code/src/a.txt", "code/src", "code/"] {
        model.delete(path).unwrap();
    }
    assert_eq!(model.list(".").unwrap(), "main.txt (14 bytes)");
}
