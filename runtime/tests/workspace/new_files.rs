//! Whole files as the model writes them.

use crate::support::{Disk, assert_refused};

#[test]
fn a_file_that_has_changed_since_it_was_read_is_not_overwritten() {
    let disk = Disk::new();
    let model = disk.model();
    model.read("main.txt").unwrap();
    disk.put("app/main.txt", "one\ntheirs\n");
    assert_refused(model.write("main.txt", "1\n"), "Read it again");
    model.edit("main.txt", "one", "1").unwrap();
    model.rename("main.txt", "moved.txt").unwrap();
    assert_refused(model.write("moved.txt", "1\n"), "Read it again");
    model.read("moved.txt").unwrap();
    assert!(model.write("moved.txt", "1\n").is_ok() && model.write("moved.txt", "2\n").is_ok());
}

#[test]
fn a_new_file_has_the_line_endings_of_its_project() {
    let (crlf, lf) = ("a\r\nb\r\n", "a\nb\n");
    let cases: [(&[_], &str, &str); 8] = [
        (&[], "Two.pas", lf),
        (&[("One.PAS", crlf)], "Src/New/Two.pas", crlf),
        (&[("App.dproj", crlf), ("App.dpr", crlf)], "Two.pas", crlf),
        (&[("a.bat", crlf), ("b.bat", crlf)], "Two.pas", lf),
        (&[("App.dproj", crlf), ("App.dpr", crlf)], "build.sh", lf),
        (
            &[
                (".gitattributes", "\u{feff}* text eol=lf\r\n\r\n*.pas text eol=crlf\r\n"),
                ("One.pas", lf),
            ],
            "Src/Two.pas",
            crlf,
        ),
        (
            &[(
                ".editorconfig",
                "\u{feff}root = true\r\n\r\n[*.{pas,dpr}]\r\nEnd_Of_Line = CRLF\r\n",
            )],
            "Two.pas",
            crlf,
        ),
        (&[(".editorconfig", "[*]\nend_of_line = lf\n"), ("One.pas", crlf)], "Two.pas", lf),
    ];
    for (files, path, expected) in cases {
        let disk = Disk::new();
        files.iter().for_each(|(name, text)| disk.put(&format!("app/{name}"), text));
        disk.model().write(path, lf).unwrap();
        assert_eq!(disk.text(&format!("app/{path}")), expected, "{files:?}");
    }
}

#[test]
fn a_form_stays_ascii() {
    let disk = Disk::new();
    disk.put("app/Main.dfm", "Caption = 'Back'\r\n");
    let model = disk.model();
    assert_refused(model.edit("Main.dfm", "Back", "Zurück"), "Write \"ü\" as #252");
    assert_refused(model.write("New.FMX", "Text = '🎵'"), "#55356#57269");
    model.edit("Main.dfm", "'Back'", "'Zur'#252'ck'").unwrap();
    model.write("Main.lfm", "Caption = 'Zurück'").unwrap();
}

#[cfg(unix)]
#[test]
fn a_backslash_parts_folders_unless_a_file_has_one_in_its_name() {
    let disk = Disk::new();
    disk.put(r"app/odd\name.txt", "odd");
    let model = disk.model();
    model.write(r"Src\Two.pas", "two").unwrap();
    assert!(disk.text("app/Src/Two.pas") == "two" && model.read(r"odd\name.txt").is_ok());
    assert_refused(model.read(r"..\outside\private.txt"), "leads outside");
    assert_refused(model.write(r"C:\Two.pas", ""), "names a drive");
}

#[test]
fn a_changed_file_is_overwritten_only_once_all_of_it_is_read() {
    let disk = Disk::new();
    let model = disk.model();
    model.read("main.txt").unwrap();
    disk.put("app/main.txt", "one\ntheirs\nmore\n");
    for line in [3, 1, 2, 3] {
        assert_refused(model.write("main.txt", "1\n"), "Read it again");
        let range = serde_json::json!({ "path": "main.txt", "start_line": line, "end_line": line });
        model.call("read_file", range).unwrap();
    }
    model.write("main.txt", "1\n").unwrap();
}
