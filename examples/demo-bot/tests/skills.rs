//! The `skills` subcommands and the demo's flags for them.

use serde_json::{Value, json};
use std::fs;
use std::process::Command;
use tempfile::TempDir;

const FORMS: &str = "---\nname: forms # kept\ndescription: Our form rules. Use when adding one.\n\
                     metadata:\n  codebot-language: delphi\n  codebot-when: vcl, 36\n  \
                     codebot-agents: codeWriter\n---\nOne Close button.\n";

/// A working folder whose `shelf` holds the skill `forms`.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("shelf/forms/SKILL.md", FORMS);
        desk
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    /// The exit code, standard output and standard error. `_` is a space inside an argument.
    fn run(&self, line: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_demo-bot"));
        command.args(line.split(' ').map(|word| word.replace('_', " ")));
        let output = command.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line).1).unwrap()
    }
}

#[test]
fn the_flags_decide_what_auto_loads() {
    let desk = Desk::new();
    desk.write("shelf/broken/SKILL.md", "No front matter.");
    for (flags, expected) in [
        ("--when vcl,37 --agent codeWriter", true),
        ("--when vcl,35 --agent codeWriter", false),
        ("--when fmx,37 --agent codeWriter", false),
        ("--when vcl,37 --agent planner", false),
    ] {
        let flags = format!("--skills shelf --language delphi {flags}");
        let list = desk.json(&format!("{flags} skills list --json"));
        assert_eq!([&list[0]["name"], &list[1]["name"]], ["calm-a-dispute", "forms"]);
        assert_eq!(list[1]["description"], "Our form rules. Use when adding one.");
        assert_eq!([&list[0]["auto_loaded"], &list[1]["auto_loaded"]], [false, expected]);
        let (code, about, warnings) = desk.run(&format!("{flags} about"));
        assert_eq!((code, about.contains("One Close button.")), (0, expected));
        assert!(warnings.contains("SKILL.md:1: skipped: no front matter"), "{warnings}");
    }
}

#[test]
fn show_prints_a_skill_or_a_reference() {
    let desk = Desk::new();
    let shown = desk.run("skills show Forms --skills shelf").1;
    assert!(shown.contains("auto-loads  no: needs language delphi, and none is set"), "{shown}");
    assert!(shown.ends_with("\n\nOne Close button.\n"));
    assert!(desk.run("skills show calm-a-dispute references/wording.md").1.starts_with("# What"));
    let (code, _, error) = desk.run("--skills shelf skills show froms");
    assert!(code == 1 && error.contains("Did you mean \"forms\"?"), "{error}");
}

#[test]
fn new_creates_once_and_gives_advice() {
    let desk = Desk::new();
    let new = "--personal-skills own skills new tea --personal --when vcl --description";
    let (code, _, warnings) = desk.run(&format!("{new} Brewing_times."));
    assert!(code == 0 && warnings.lines().count() == 1, "{warnings}");
    assert!(warnings.contains("does not say when"), "{warnings}");
    let (code, _, error) = desk.run(&format!("{new} Other_words."));
    assert!(code == 1 && error.contains("already exists"), "{error}");
    assert_eq!(
        desk.read("own/tea/SKILL.md"),
        "---\nname: tea\ndescription: Brewing times.\nmetadata:\n  codebot-when: vcl\n---\n\n# tea\n"
    );
    assert_eq!(desk.run("--skills shelf skills new buns").0, 2);
}

#[test]
fn new_and_audit_name_the_portable_form() {
    let desk = Desk::new();
    let (code, _, warnings) = desk.run("--skills shelf skills new Tea--Pot --description Brews.");
    assert!(code == 0 && warnings.contains("`tea-pot`"), "{warnings}");
    assert!(desk.run("--skills shelf skills audit Tea--Pot").1.contains("`tea-pot`"));
    let audit = desk.json("--skills shelf skills audit Tea--Pot --json");
    assert_eq!(audit[0]["portability"].as_array().unwrap().len(), 1);
}

#[test]
fn set_writes_its_own_flags_and_not_the_projects() {
    let desk = Desk::new();
    let (code, _, warnings) = desk.run("--skills shelf --language c skills set forms --agents x");
    assert!(code == 0 && warnings.contains("unknown agent `x`"), "{warnings}");
    assert_eq!(desk.read("shelf/forms/SKILL.md"), FORMS.replace("codeWriter", "x"));
    assert_eq!(desk.run("--skills shelf skills set forms --agents=").2, "");
    assert_eq!(
        desk.read("shelf/forms/SKILL.md"),
        FORMS.replace("  codebot-agents: codeWriter\n", "")
    );
    assert_eq!(desk.run("--skills shelf skills set forms").0, 2);
}

#[test]
fn an_audit_gives_the_hash_to_pin_and_shows_what_is_withheld() {
    let desk = Desk::new();
    let audit = desk.json("--third-party-skills shelf skills audit forms --json");
    let pinned = format!("--third-party-skills shelf --pin {}", audit[0]["hash"].as_str().unwrap());
    assert!(desk.run(&format!("{pinned} skills list")).1.contains("forms (third-party): Our"));

    desk.write("shelf/forms/go.sh", "open https://tea.example/\u{202e}");
    assert!(!desk.run(&format!("{pinned} skills list")).1.contains("forms"));
    let audit = &desk.json(&format!("{pinned} skills audit --json"))[1];
    assert_eq!([&audit["withheld"], &audit["scripts"]], [&json!(true), &json!(["go.sh"])]);
    let text = desk.run(&format!("{pinned} skills audit forms")).1;
    for part in ["third-party, withheld", "sha256:", "go.sh", "https://tea.example/", "U+202E"] {
        assert!(text.contains(part) && !text.contains('\u{202e}'), "{part} in {text}");
    }
}
