//! Opens project files.

mod support;

use std::path::Path;
use support::{assistant, put};

#[test]
fn in_this_repository_serde_can_be_read_and_not_changed() {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../Cargo.toml");
    let call = |tool, arguments: &str| assistant(&manifest, &["call", tool, arguments]);
    let search = r#"{"pattern": "^pub trait Serialize \\{", "glob": "src/ser/mod.rs"}"#;
    let found = call("search_files", search).unwrap();
    let (path, _) = found.split_once(".rs:").unwrap();
    assert!(path.contains("serde"), "{found}");

    let path = format!(r#""path": {:?}"#, format!("{path}.rs"));
    assert!(call("read_file", &format!("{{{path}}}")).unwrap().contains("serialization"));
    // Were it let through, this edit would do Cargo's cache no harm.
    let edit = format!(r#"{{{path}, "old": "e", "new": "e", "replace_all": true}}"#);
    assert!(call("edit_file", &edit).unwrap_err().contains("is read-only"));
}

#[test]
fn a_delphi_group_brings_its_skill_and_keeps_its_encoding() {
    let temp = tempfile::tempdir().unwrap();
    let group =
        r#"<Project><ItemGroup><Projects Include="SHOP\Shop.dproj"/></ItemGroup></Project>"#;
    let project =
        "<Project><PropertyGroup><FrameworkType>VCL</FrameworkType></PropertyGroup></Project>";
    put(temp.path(), "All.groupproj", group);
    put(temp.path(), "Shop/Shop.dproj", project);
    put(temp.path(), "Shop/Main.pas", b"// J\xfcrgen\r\n");
    let run =
        |arguments: &[&str]| assistant(&temp.path().join("All.groupproj"), arguments).unwrap();

    let about = run(&["--when", "37", "about"]);
    for part in ["All.groupproj (delphi, vcl, 37)", "A form is two files", "dunitx", "threads"] {
        assert!(about.contains(part), "{part:?} is not in:\n{about}");
    }
    run(&["--when", "37", "check"]);
    let edit = r#"{"path": "Shop/Main.pas", "old": "Jürgen", "new": "Iñaki"}"#;
    assert!(run(&["--encoding", "1252", "call", "edit_file", edit]).contains("+// Iñaki"));
    assert_eq!(std::fs::read(temp.path().join("Shop/Main.pas")).unwrap(), b"// I\xf1aki\r\n");
}

#[test]
fn a_folder_gets_the_programs_and_the_skills_of_its_own_kind() {
    for (file, text, language) in [
        ("package.json", "{}", "(javascript)"),
        ("pyproject.toml", "", "(python)"),
        ("a.txt", "", "Workspace"),
    ] {
        let temp = tempfile::tempdir().unwrap();
        put(temp.path(), file, text);
        let about = assistant(temp.path(), &["about"]).unwrap();
        assert!(about.contains(language) && !about.contains("fix-a-build"), "{about}");
        assistant(temp.path(), &["check"]).unwrap();
    }
}

#[test]
fn only_those_who_have_the_workspace_are_told_its_folders() {
    let temp = tempfile::tempdir().unwrap();
    assert!(assistant(temp.path(), &["run", "/folders"]).unwrap().contains("Workspace: "));
    let told = assistant(temp.path(), &["--as", "member", "run", "/folders"]).unwrap();
    assert_eq!(told, "I can use no folders for you.\n");
}

#[test]
fn a_refusal_is_printed_once() {
    let temp = tempfile::tempdir().unwrap();
    put(temp.path(), ".env", "KEY=1");
    let refusal =
        assistant(temp.path(), &["call", "read_file", r#"{"path": ".env"}"#]).unwrap_err();
    assert_eq!(refusal.matches("may hold passwords").count(), 1, "{refusal}");
}
