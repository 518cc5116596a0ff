//! The `workspace` subcommand and the demo's flags for it.

use std::fs;
use std::process::Command;

#[test]
fn the_flags_decide_where_the_bot_may_go() {
    let temp = tempfile::tempdir().unwrap();
    for folder in ["app", "lib", "notes"] {
        fs::create_dir(temp.path().join(folder)).unwrap();
    }
    let project = r"<Project><PropertyGroup><FrameworkType>VCL</FrameworkType>
        <DCC_UnitSearchPath>$(SDK)\LIB</DCC_UnitSearchPath></PropertyGroup></Project>";
    fs::write(temp.path().join("app/Shop.dproj"), project).unwrap();
    fs::write(temp.path().join("lib/Forms.pas"), "").unwrap();
    let write = r#"call write_file {"path":"../lib/a.txt","content":"x"}"#;
    for (line, code, expected) in [
        ("--workspace app --read-only lib workspace", 0, "app\nRead only: "),
        ("workspace --full --workspace app --allow notes", 0, "Also read and write:\n- "),
        ("--read-only lib workspace", 0, "lib (read only)"),
        ("--workspace app --allow gone workspace", 0, "so it is left out"),
        ("--workspace gone workspace", 1, "cannot be opened"),
        ("--read-only lib workspace --read-only notes", 2, "on the same side"),
        ("--read-only lib workspace --workspace app", 0, "Read only: "),
        ("--project app --read-only lib workspace", 0, "app\nRead only: "),
        ("--project app/Shop.dproj --when 37 workspace", 0, "Shop.dproj (delphi, vcl, 37)\n"),
        ("--project app/Shop.dproj workspace", 0, "the variable \"SDK\" has no value"),
        ("--project app/Shop.dproj --var SDK=.. workspace", 0, "app\nRead only: "),
        ("--project app/Gone.dproj workspace", 1, "Gone.dproj: cannot be read"),
        ("--project app --encoding klingon workspace", 1, "is no legacy encoding"),
        ("workspace", 1, "no workspace"),
        ("--workspace app check", 0, "No problems found."),
        (&format!("--workspace app {write}"), 1, "leads outside"),
        (&format!("--workspace app --read-only lib {write}"), 1, "is read-only"),
        (&format!("--workspace app --personal-file lib/a.txt {write}"), 0, "+x"),
        (&format!("--workspace app --read-only lib --allow lib {write}"), 0, "already has this"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_demo-bot"));
        let output = command.args(line.split(' ')).current_dir(&temp).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(code) && text.contains(expected), "{line}:\n{text}");
    }
}
