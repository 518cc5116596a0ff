//! Makes the calls that a model would make to mend a project that does not compile.

mod support;

use support::{assistant, put};

const MANIFEST: &str = "[package]\nname = \"sample\"\nedition = \"2024\"\n\n[workspace]\n";
const SOURCE: &str =
    "#[test]\nfn adds() {\n    assert_eq!(two(), 2);\n}\n\npub fn two() -> u8 {\n    \"2\"\n}\n";
const TEAM_SKILL: &str = "---\nname: style\ndescription: Our style. Use when writing code.\nmetadata:\n  codebot-language: rust\n---\nKeep functions short.\n";

#[test]
fn a_broken_project_is_mended_with_a_skill_the_file_tools_and_the_programs() {
    let project = tempfile::tempdir().unwrap();
    let skill = ".agents/skills/style/SKILL.md";
    for (name, text) in [("Cargo.toml", MANIFEST), ("src/lib.rs", SOURCE), (skill, TEAM_SKILL)] {
        put(project.path(), name, text);
    }
    let call = |tool, arguments: &str| assistant(project.path(), &["call", tool, arguments]);

    let about = assistant(project.path(), &["about"]).unwrap();
    for part in ["Workspace: ", "compile and run_tests", "fix-a-build", "Keep functions short."] {
        assert!(about.contains(part), "{part:?} is not in:\n{about}");
    }
    assert!(call("load_skill", r#"{"name": "fix-a-build"}"#).unwrap().contains("the first error"));
    assert!(call("compile", "{}").unwrap_err().contains("mismatched types"));
    let diff = call("edit_file", r#"{"path": "src/lib.rs", "old": "\"2\"", "new": "2"}"#).unwrap();
    assert!(diff.contains("-    \"2\"\n+    2\n"), "{diff}");
    assert!(call("run_tests", r#"{"filter": "adds"}"#).unwrap().contains("1 passed"));

    assert!(call("run_tests", r#"{"filter": "--release"}"#).unwrap_err().contains("a flag"));
    let deletion = call("delete_file", &format!(r#"{{"path": "{skill}"}}"#));
    assert!(deletion.unwrap_err().contains("the skills that instruct me"));
}
