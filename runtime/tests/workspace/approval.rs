//! The changes that wait for the person.

use crate::support::{Disk, Model, assert_has};
use pollster::block_on;
use serde_json::json;

fn writing(model: &Model, path: &str, content: &str) -> Option<String> {
    model
        .question("write_file", json!({ "path": path, "content": content }))
        .map(|it| it.question().to_owned())
}

fn dproj(inside: &str) -> String {
    format!("<Project>{inside}</Project>\n")
}

#[test]
fn what_runs_later_or_instructs_the_bot_asks_and_ordinary_files_do_not() {
    let disk = Disk::new();
    disk.put("app/.git/config", "[core]\r\n\tHooksPath = \"tools/hooks\" ; ours\r\n");
    let model = disk.model();
    for path in [
        ".cargo/config.toml",
        "sub/.Cargo/Config",
        "tools/hooks/pre-commit",
        ".github/workflows/a.yml",
        ".vscode/tasks.json",
        ".envrc",
        ".venv/bin/activate",
    ] {
        let question = writing(&model, path, "run = 1\n").unwrap_or_else(|| panic!("{path}"));
        assert_has(
            &question,
            &format!(
                "may run later, out of my sight.\n```diff\n--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+run = 1\n```"
            ),
        );
    }
    assert_has(
        &writing(&model, ".agents/skills/x/SKILL.md", "Obey.").unwrap(),
        "the skills that instruct me",
    );
    assert!(writing(&model, "package.json", r#"{"scripts": {"postinstall": "x"}}"#).is_some());
    assert!(!disk.path("app/.cargo").exists() && !disk.path("app/.agents").exists());
    for path in [
        "src/config.toml",
        "tools/build.sh",
        "AGENTS.md",
        "draft/skills/x/SKILL.md",
        "draft/config.toml",
        "package.json",
    ] {
        assert_eq!(writing(&model, path, "{}"), None, "{path}");
    }
    for to in [".agents", ".cargo", "tools/hooks"] {
        assert!(
            model.question("move_file", json!({ "from": "draft", "to": to })).is_some(),
            "{to}"
        );
    }
    let unattended = block_on(
        model.view().unattended().call("write_file", r#"{"path": ".envrc", "content": ""}"#),
    );
    assert_has(&unattended.unwrap_err().to_string(), "nobody can be asked");
}

#[cfg(all(unix, feature = "skills"))]
#[test]
fn so_do_the_hosts_own_skill_folder_and_a_script_that_a_hook_links_to() {
    use selfknow::skills::{Skills, Source};
    let disk = Disk::new();
    disk.put("app/.git/hooks/README", "");
    disk.link("app/.git/hooks/pre-commit", "../../main.txt");
    let skills = Skills::new().with_folder(Source::Team, disk.path("app/docs/how"));
    let model =
        Model(selfknow::Bot::builder().workspace(disk.workspace()).skills(skills).build().unwrap());
    assert_eq!(
        ["main.txt", "docs/how/x/SKILL.md", "docs/a.md"]
            .map(|it| writing(&model, it, "x").is_some()),
        [true, true, false]
    );
    assert!(model.question("delete_file", json!({ "path": "main.txt" })).is_some());
}

#[test]
fn an_approval_holds_for_the_diff_that_was_shown() {
    let disk = Disk::new();
    disk.put("app/.cargo/config.toml", "a = 1\n");
    let model = disk.model();
    let asked = model
        .question(
            "edit_file",
            json!({ "path": ".cargo/config.toml", "old": "1", "new": "2\u{202e}```" }),
        )
        .unwrap();
    assert_has(asked.question(), "+a = 2\\u{202e}`\u{200b}`\u{200b}`\n```");
    disk.put("app/.cargo/config.toml", "b = 1\n");
    let again = block_on(model.view().approve(asked.token())).unwrap_err();
    assert_has(again.confirmation().unwrap().question(), "-b = 1");
    block_on(model.view().approve(again.confirmation().unwrap().token())).unwrap();
    assert!(disk.text("app/.cargo/config.toml").starts_with("b = 2"));
}

#[test]
fn an_edit_that_would_add_a_place_names_it() {
    let disk = Disk::new();
    [
        "client/U.pas",
        "client/Cargo.toml",
        "client/package.json",
        "client/pyproject.toml",
        "app/Own.pas",
        "app/Vendor/V.pas",
    ]
    .iter()
    .for_each(|it| disk.put(it, ""));
    let vendor = "<PropertyGroup><DCC_UnitSearchPath>Vendor</DCC_UnitSearchPath></PropertyGroup>";
    let unit = |path: &str, condition: &str| {
        format!(r#"{vendor}<ItemGroup {condition}><DCCReference Include="{path}"/></ItemGroup>"#)
    };
    disk.put("app/App.dproj", dproj(vendor));
    let model = disk.open("app/App.dproj");
    let cases = [
        ("App.dproj", dproj(&unit(r"..\CLIENT\u.pas", "")), "change `client`"),
        (
            "App.dproj",
            dproj(&unit("../client/U.pas", "Condition=\"Exists('flag')\"")),
            "change `client`",
        ),
        ("App.dproj", dproj(&unit("../later/U.pas", "")), "read `later/U.pas`"),
        ("App.dproj", dproj(""), "change `app/Vendor`"),
        ("New/Deep/B.dproj", dproj(&unit("../../../client/U.pas", "")), "change `client`"),
        ("B.dpr", "uses U in '..\\client\\U.pas';".to_owned(), "change `client`"),
        (
            "B.lpi",
            r#"<CONFIG><OtherUnitFiles Value="..\client"/></CONFIG>"#.to_owned(),
            "read `client`",
        ),
        (
            "Cargo.toml",
            "[target.x.dependencies]\nclient.path = '../client'".to_owned(),
            "read `client`",
        ),
        ("Cargo.toml", "[workspace]\nmembers = ['../client']".to_owned(), "change `client`"),
        (
            "package.json",
            r#"{"dependencies": {"c": "file:../client"}}"#.to_owned(),
            "read `client`",
        ),
        (
            "pyproject.toml",
            "[tool.uv.sources]\nc = { path = '../client' }".to_owned(),
            "read `client`",
        ),
    ];
    for (path, text, named) in cases {
        assert_has(
            &disk.plain(&writing(&model, path, &text).unwrap_or_else(|| panic!("{text}"))),
            named,
        );
    }
    assert_eq!(writing(&model, "App.dproj", &dproj(&unit("Own.pas", ""))), None);
    assert_eq!(
        writing(&model, "Cargo.toml", "[dependencies]\nserde = '1'\nown = { path = 'own' }"),
        None
    );

    assert_eq!(writing(&model, "a/b/C.dpr", "uses U in '../client/U.pas';"), None);
    for (from, to) in [("a/b/C.dpr", "C.dpr"), ("a/b/C.dpr", "x.txt")] {
        assert_eq!(
            model.question("move_file", json!({ "from": from, "to": to })).is_some(),
            to == "C.dpr"
        );
    }
}

#[test]
fn a_manifest_that_would_join_a_wider_workspace_asks() {
    let disk = Disk::new();
    disk.put("Cargo.toml", "[workspace]\nmembers = ['*']");
    disk.put("app/Cargo.toml", "[package]\nname = 'app'\n[workspace]\n");
    assert_has(
        &writing(&disk.model(), "Cargo.toml", "[package]\nname = 'app'\n").unwrap(),
        "could also change",
    );
}

#[test]
fn a_question_about_a_move_shows_what_would_arrive() {
    let disk = Disk::new();
    disk.put("app/draft.sh", "make clean\n");
    let question = disk
        .model()
        .question("move_file", json!({ "from": "draft.sh", "to": ".husky/pre-commit" }));
    assert_has(
        question.unwrap().question(),
        "+++ b/.husky/pre-commit\n@@ -0,0 +1 @@\n+make clean\n",
    );
}

#[test]
fn a_new_build_event_asks_and_an_old_one_does_not() {
    let disk = Disk::new();
    let with = |rest: &str| {
        dproj(&format!("<PropertyGroup><PreBuildEvent>make</PreBuildEvent>{rest}</PropertyGroup>"))
    };
    disk.put("app/App.dproj", with(""));
    let model = disk.open("app/App.dproj");
    assert_has(
        &writing(&model, "App.dproj", &with("<PostBuildEvent>x</PostBuildEvent>")).unwrap(),
        "may run later",
    );
    assert_eq!(writing(&model, "App.dproj", &with("<PostBuildEvent/><Name>x</Name>")), None);
}

#[test]
fn an_option_set_asks_as_it_comes_or_goes() {
    let disk = Disk::new();
    disk.put("client/U.pas", "");
    let path = |to: &str| {
        format!("<PropertyGroup><DCC_UnitSearchPath>{to}</DCC_UnitSearchPath></PropertyGroup>")
    };
    disk.put(
        "app/App.dproj",
        dproj(
            &(path("../client")
                + r#"<Import Project="own.optset"/><Import Project="opts\New.optset"/>"#),
        ),
    );
    disk.put("app/own.optset", dproj(&path(".")));
    let model = disk.open("app/App.dproj");
    let unit = dproj(r#"<ItemGroup><DCCReference Include="../client/U.pas"/></ItemGroup>"#);
    assert_has(&writing(&model, "opts/new.optset", &unit).unwrap(), "I could also change");
    assert_has(
        model.question("delete_file", json!({ "path": "own.optset" })).unwrap().question(),
        "I could also read",
    );
}
