use serde_json::json;

use crate::support::{Disk, assert_has, assert_refused};

#[test]
fn reads_a_range_of_numbered_lines() {
    let disk = Disk::new();
    let model = disk.model();
    let range = |first: u64, last: u64| {
        model
            .call("read_file", json!({ "path": "main.txt", "start_line": first, "end_line": last }))
    };
    assert_eq!(model.read("main.txt").unwrap(), "1\tone\n2\ttwo\n3\tthree");
    assert_eq!(range(2, 2).unwrap(), "2\ttwo");
    assert_eq!(range(3, u64::MAX).unwrap(), "3\tthree");
    assert_refused(range(4, 9), "has only 3 lines");
    assert_refused(range(u64::MAX, u64::MAX), "has only 3 lines");
    assert_refused(range(3, 2), "comes before");
    assert_refused(model.read("none.txt"), "does not exist");
    assert_refused(model.read("."), "is a folder");
}

#[test]
fn a_file_saved_on_windows_reads_and_searches_like_a_clean_one() {
    let disk = Disk::new();
    disk.put("app/windows.txt", "\u{feff}one\r\ntwo\r\nthree");
    let model = disk.model();
    assert_eq!(model.read("windows.txt"), model.read("main.txt"));
    assert_eq!(model.search("^one$", "windows.txt").unwrap(), "windows.txt:1: one");
}

#[test]
fn a_long_file_says_how_to_go_on() {
    let disk = Disk::new();
    disk.put("app/long.txt", "x\n".repeat(2001));
    let model = disk.model();
    assert!(
        model
            .read("long.txt")
            .unwrap()
            .ends_with("2000\tx\n[There is more. To go on, call again with start_line 2001.]")
    );
    assert_eq!(
        model.call("read_file", json!({ "path": "long.txt", "start_line": 2001 })).unwrap(),
        "2001\tx"
    );
}

#[test]
fn a_long_line_can_be_read_to_its_end_in_pieces() {
    let disk = Disk::new();
    let line = "漢字かな".repeat(9000);
    disk.put("app/wide.txt", format!("{line}\n"));
    let model = disk.model();
    let (mut seen, mut skip) = (String::new(), Some(0));
    while let Some(bytes) = skip {
        let piece =
            model.call("read_file", json!({ "path": "wide.txt", "skip_bytes": bytes })).unwrap();
        assert!(piece.len() < 41_000);
        seen.push_str(piece.lines().next().unwrap().strip_prefix("1\t").unwrap());
        skip = piece
            .split_once("skip_bytes ")
            .map(|(_, rest)| rest.trim_end_matches(".]").parse::<u64>().unwrap());
    }
    assert_eq!(seen, line);
    assert_refused(
        model.call("read_file", json!({ "path": "main.txt", "skip_bytes": 9 })),
        "ends before",
    );
}

#[test]
fn binary_files_are_named_and_other_scripts_are_text() {
    let disk = Disk::new();
    disk.put("app/logo.png", b"\x89PNG\r\n\x1a\n\0\0");
    disk.put("app/notes.txt", "日本語のテキスト\n");
    disk.put("app/latin.txt", b"caf\xe9\n");
    disk.put("app/empty.txt", "");
    let model = disk.model();
    assert_refused(model.read("logo.png"), "binary file (10 bytes)");
    assert_eq!(model.read("notes.txt").unwrap(), "1\t日本語のテキスト");
    assert_has(&model.read("latin.txt").unwrap(), "not valid UTF-8");
    assert_eq!(model.read("empty.txt").unwrap(), "[The file is empty.]");
    assert_eq!(
        model.search("PNG|テキ", ".").unwrap(),
        "notes.txt:1: 日本語のテキスト\n[Passed over 1 binary file.]"
    );
}

#[test]
fn lists_by_name_in_pages() {
    let disk = Disk::new();
    for n in 0..201 {
        disk.put(&format!("app/many/{n:03}"), "x");
    }
    let model = disk.model();
    assert_eq!(model.call("list_files", json!({})).unwrap(), "main.txt (14 bytes)\nmany/");
    assert!(
        model
            .list("many")
            .unwrap()
            .ends_with("199 (1 byte)\n[There are more. To go on, call again with offset 200.]")
    );
    assert_eq!(
        model.call("list_files", json!({ "path": "many", "offset": 200 })).unwrap(),
        "200 (1 byte)"
    );
    assert_has(&model.search("x", "many").unwrap(), "offset 200");
    assert_eq!(
        model
            .call("search_files", json!({ "pattern": "x", "path": "many", "offset": 200 }))
            .unwrap(),
        "many/200:1: x"
    );
    assert_has(
        &model.call("find_files", json!({ "pattern": "*", "offset": 500 })).unwrap(),
        "there are 202 in all",
    );
    assert_refused(model.list("main.txt"), "not a folder");
}

#[test]
fn finds_by_glob() {
    let disk = Disk::new();
    disk.put("app/src/a.pas", "");
    disk.put("app/src/deep/B.PAS", "");
    let model = disk.model();
    assert_eq!(model.find("*.pas", ".").unwrap(), "src/a.pas\nsrc/deep/B.PAS");
    assert_eq!(model.find("src/*.pas", ".").unwrap(), "src/a.pas");
    assert_eq!(model.find("./*.pas", "src").unwrap(), "src/a.pas");
    assert_eq!(model.find("*", "../lib").unwrap(), disk.absolute("lib/unit.txt"));
    assert_refused(model.find("{a", "."), "glob is not valid");
    assert_refused(model.find("../*", "."), "below `path`");
}

#[test]
fn search_and_find_respect_gitignore() {
    let disk = Disk::new();
    disk.put(".gitignore", "*\n");
    disk.put("app/.gitignore", "\u{feff}*.log\r\n/build/\r\n");
    disk.put("app/src/.gitignore", "!kept.log\n");
    for name in
        [".git/config", "a.log", "build/out.txt", "src/b.log", "src/build/c.txt", "src/kept.log"]
    {
        disk.put(&format!("app/{name}"), "needle\n");
    }
    let model = disk.model();
    let expected = "src/build/c.txt:1: needle\nsrc/kept.log:1: needle";
    assert_eq!(model.search("needle", ".").unwrap(), expected);
    assert_eq!(model.search("needle", "src").unwrap(), expected);
    assert_eq!(model.find("*.log", ".").unwrap(), "src/kept.log");
    assert_eq!(model.search("needle", "build").unwrap(), "build/out.txt:1: needle");
}

#[test]
fn search_takes_patterns_literals_and_globs() {
    let disk = Disk::new();
    disk.put("app/a.rs", "Call(x)\n");
    disk.put("app/b.js", format!("{}call(x){}", "é".repeat(5000), "é".repeat(5000)));
    let model = disk.model();
    assert_refused(model.search("call(", "."), "set literal to true");
    let arguments =
        json!({ "pattern": "call(", "literal": true, "ignore_case": true, "glob": "*.rs" });
    assert_eq!(model.call("search_files", arguments).unwrap(), "a.rs:1: Call(x)");
    assert_eq!(
        model.search("call", ".").unwrap(),
        format!("b.js:1: …{}call(x){}…", "é".repeat(75), "é".repeat(72))
    );
}

#[cfg(unix)]
#[test]
fn pipes_are_refused_without_waiting() {
    let disk = Disk::new();
    for name in ["app/pipe", "app/.gitignore"] {
        assert!(
            std::process::Command::new("mkfifo").arg(disk.path(name)).status().unwrap().success()
        );
    }
    let model = disk.model();
    for answer in [
        model.read("pipe"),
        model.write("pipe", "x"),
        model.edit("pipe", "a", "b"),
        model.search("x", "pipe"),
        model.delete("pipe"),
    ] {
        assert_refused(answer, "not a regular file");
    }
    assert_eq!(model.search("two", ".").unwrap(), "main.txt:2: two");
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_forge_a_line() {
    let disk = Disk::new();
    disk.put("app/odd/a\n[There are more.]", "");
    assert_eq!(disk.model().list("odd").unwrap(), r#""a\n[There are more.]" (0 bytes)"#);
}
