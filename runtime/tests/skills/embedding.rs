//! `embed!`, as a user's crate meets it.

use std::path::Path;
use std::process::Command;

use selfknow::skills::{self, BuiltIn, Skills, Source};

use crate::support::{Shelf, assert_problems};

#[test]
fn an_embedded_skill_is_the_same_as_on_disk() {
    const NESTED: BuiltIn = skills::embed!("tests/skills/cases/nested-skill");
    let embedded = Skills::new().with_built_in(NESTED).load();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/skills/cases/nested-skill");
    let on_disk = Skills::new().with_folder(Source::Team, folder).load();
    let [embedded, on_disk] = [&embedded, &on_disk].map(|library| {
        let skill = library.get("nested-skill").unwrap();
        (
            skill.instructions(),
            skill.read_reference("green/SKILL.md").unwrap(),
            skill.audit().hash().map(String::from),
        )
    });
    assert_eq!(embedded, on_disk);
}

#[test]
fn the_macro_accepts_what_the_loader_accepts() {
    let library = Skills::new()
        .with_built_in(skills::embed!("tests/skills/cases/bom/"))
        .with_built_in(skills::embed!("tests/skills/cases/upper-extension"))
        .with_built_in(skills::embed!("tests/skills/cases/unquoted-colon"))
        .load();
    assert_eq!(library.iter().len(), 3);
    assert_problems(
        library.warnings(),
        &["tests/skills/cases/unquoted-colon/SKILL.md:3: unquoted colon"],
    );
}

/// Not trybuild, which moves a case away from the `Cargo.toml` that its paths are relative to.
#[test]
#[ignore = "runs cargo on a crate of its own"]
fn mistakes_are_compile_errors_and_edits_rebuild() {
    let user = Shelf::new();
    let runtime = env!("CARGO_MANIFEST_DIR");
    user.write(
        "Cargo.toml",
        format!(
            "[package]\nname = \"user\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
             renamed = {{ package = \"selfknow\", path = {runtime:?}, features = [\"skills\"] }}\n"
        ),
    );
    std::fs::copy(Path::new(runtime).join("../Cargo.lock"), user.path("Cargo.lock")).unwrap();
    let run = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "--quiet", "--offline", "--message-format=short"])
            .current_dir(user.root());
        let output = cargo
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("embed"))
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let embed = |argument: &str| {
        user.write(
            "src/main.rs",
            format!(
                "use renamed::skills::{{BuiltIn, Skills, embed}};\n\
                 const TEA: BuiltIn = embed!({argument}, crate = renamed);\n\
                 fn main() {{\n\
                     let library = Skills::new().with_built_in(TEA).load();\n\
                     let tea = library.get(\"tea\").unwrap();\n\
                     print!(\"{{}} {{}}\", tea.body(), tea.read_reference(\"times.md\").unwrap());\n\
                 }}"
            ),
        );
    };

    embed("\"tea\"");
    user.add("tea", "");
    user.write("tea/times.md", "Two.");
    assert_eq!(run(), "Body of tea. Two.");
    user.write("tea/times.md", "Three.");
    assert_eq!(run(), "Body of tea. Three.");

    let assert_error = |expected: &str| {
        let output = run();
        assert!(output.starts_with(&format!("src/main.rs:2:29: error: {expected}")), "{output}");
        assert!(output.contains("due to 1 previous error"), "{output}");
    };
    user.write("tea/SKILL.md", "---\nname: tea\n---\n");
    assert_error("tea/SKILL.md:1: missing description; add a `description:` line");
    user.write("tea/SKILL.md", "---\nname: tea\ndescription: ''\n---\n");
    assert_error("tea/SKILL.md:3: missing description");
    user.write("tea/SKILL.md", "---\ndescription: Brews tea.\nneeds: [a[b]]\n---\n");
    assert_error("tea/SKILL.md:3: invalid YAML");
    user.write("tea/SKILL.md", "# Tea\n");
    assert_error("tea/SKILL.md:1: no front matter");
    embed("\"src\"");
    assert_error("`src` has no SKILL.md");
    embed("\"coffee\"");
    assert_error("cannot open the skill folder `coffee`");
    embed("tea");
    assert_error("expected a skill's folder");
}
