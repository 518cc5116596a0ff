use crate::support::{Disk, Model, assert_has, assert_refused};
use selfknow::Settings;
use serde_json::{Value, json};

fn allowing(folders: Value) -> Settings {
    Settings::new().with("workspace.allowed_folders", folders)
}

#[test]
fn a_reload_changes_the_words_and_the_reach_together() {
    let disk = Disk::new();
    let model = disk.model();
    model.0.reload(allowing(json!(["../lib", disk.absolute("outside")]))).unwrap();
    model.write("../lib/unit.txt", "x").unwrap();
    model.write("../outside/new.txt", "x").unwrap();
    assert_has(&model.view().about(), &disk.absolute("outside"));

    model.0.reload(Settings::new()).unwrap();
    assert_refused(model.write("../lib/unit.txt", "y"), "read-only");
    assert_refused(model.read("../outside/new.txt"), "leads outside");
    assert!(!model.view().about().contains(&disk.absolute("outside")));
}

#[test]
fn a_missing_folder_is_reported_and_the_rest_work() {
    let disk = Disk::new();
    let model = Model::of(disk.workspace().with_library(disk.path("no-sdk")));
    model.0.reload(allowing(json!(["../gone", "../outside"]))).unwrap();
    let warnings: Vec<String> = model.0.warnings().iter().map(ToString::to_string).collect();
    assert_eq!(warnings.len(), 2);
    assert_has(&warnings[0], "no-sdk` cannot be opened, so it is left out");
    assert_has(&warnings[1], "workspace.allowed_folders: the allowed folder");
    model.write("../outside/new.txt", "x").unwrap();
    model.read("../lib/unit.txt").unwrap();
}

#[test]
fn slips_in_the_settings_open_nothing() {
    let disk = Disk::new();
    let model = Model::of(disk.workspace().with_library(disk.path("app")));
    let problems = model.0.reload(allowing(json!({ "a": 1 }))).unwrap_err();
    assert_has(&problems.to_string(), "workspace.allowed_folders");
    model
        .0
        .reload(allowing(json!(["", " "])).with("workspace.allowed_folder", json!(["."])))
        .unwrap();
    assert_has(&model.0.warnings()[0].to_string(), "did you mean `allowed_folders`?");
    assert!(model.0.places().unwrap().writable().is_empty());
}

#[cfg(unix)]
#[test]
fn a_root_that_has_gone_fails_no_switch_and_comes_back_on_reload() {
    let disk = Disk::new();
    let model = disk.model();
    std::fs::remove_dir_all(disk.path("app")).unwrap();
    model.0.switch_off(selfknow::Switch::tool("delete_file")).unwrap();
    disk.put("app/main.txt", "again");
    model.0.reload(Settings::new()).unwrap();
    assert_eq!(model.read("main.txt").unwrap(), "1\tagain");
}

#[test]
fn a_warning_names_the_file_that_gave_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let file = |name, folder: &str| {
        Settings::new().with("workspace.allowed_folders", vec![folder]).with_source(name)
    };
    let settings = file("team.yaml", ".").merge(file("mine.yaml", "absent"));
    let workspace = selfknow::workspace::Workspace::new(root.path());
    let bot = selfknow::Bot::builder().workspace(workspace).settings(settings).build().unwrap();
    let warning = &bot.warnings()[0];
    assert_eq!(warning.file(), Some("mine.yaml"));
    assert_has(warning.message(), "workspace.allowed_folders: the allowed folder");
}
