//! A project of a kind that the host reads itself.

use crate::support::{Disk, Model, assert_has, assert_refused};
use selfknow::workspace::ProjectLayout;

#[test]
fn another_kind_of_project_gets_its_places_its_banner_and_its_warnings() {
    let disk = Disk::new();
    disk.put("shared/util.go", "");
    disk.put("stray.go", "");
    let layout = ProjectLayout::new(disk.path("app/go.mod"))
        .unwrap()
        .with_source("../shared/util.go")
        .with_source("../stray.go")
        .with_library("../lib")
        .with_library("../gone")
        .with_language("Go")
        .with_tags(["1.22", "Gin, 1.24"])
        .with_warning("cgo is not read");
    let model = Model::of(layout.workspace());
    let [app, shared, stray, lib] =
        ["app", "shared", "stray.go", "lib"].map(|it| disk.absolute(it));
    let places = format!("{app}\nAlso read and write: {shared}, {stray}\nRead only: {lib}");
    let banner = format!("Project: go.mod (go, gin, 1.24)\nWorkspace: {places}");
    assert_eq!(model.0.places().unwrap().banner(), banner);
    assert_has(&model.view().about(), "Project: go.mod (go, gin, 1.24)");
    assert_has(&model.warnings().concat(), "go.mod: `../gone` is left out");
    assert_has(&model.warnings().concat(), "go.mod: cgo is not read");
    assert_refused(model.write("../other.go", ""), "leads outside");
    assert_eq!(model.find("*.go", ".").unwrap(), format!("{shared}/util.go\n{stray}"));
}

#[test]
fn no_layout_grants_a_root_or_the_home_folder() {
    let disk = Disk::new();
    let top = disk.path("").ancestors().last().unwrap().to_owned();
    for wide in [top, std::env::home_dir().unwrap()] {
        let refusal = ProjectLayout::new(wide.join("go.mod")).unwrap_err();
        assert_has(&refusal.to_string(), "move the project to a folder of its own");
        let layout = ProjectLayout::new(disk.path("app/go.mod")).unwrap();
        let model = Model::of(layout.with_source(&wide).with_library(&wide).workspace());
        let places = model.0.places().unwrap();
        assert_eq!([places.writable(), places.read_only()].concat(), [disk.path("app")]);
        assert_has(&model.warnings().concat(), "is left out");
    }
}

#[test]
fn many_libraries_in_one_folder_take_one_line_of_the_about_block() {
    let disk = Disk::new();
    let mut layout = ProjectLayout::new(disk.path("app/go.mod")).unwrap();
    for n in 10..30 {
        disk.put(&format!("cache/pkg{n}/a.go"), "package a");
        layout = layout.with_library(format!("../cache/pkg{n}"));
    }
    disk.put("cache/unused/a.go", "package a");
    let (model, cache) = (Model::of(layout.workspace()), disk.absolute("cache"));
    let about = model.view().about();
    assert_has(&about, &format!("Read only:\n- 20 folders in {cache}, which list_files names\n"));
    assert!(!about.contains("pkg10"), "{about}");
    let names: Vec<String> = (10..30).map(|n| format!("pkg{n}/")).collect();
    assert_eq!(model.list(&cache).unwrap(), names.join("\n"));
    assert_refused(model.read("../cache/unused/a.go"), "leads outside");
    assert_eq!(model.search("package", &cache).unwrap().lines().count(), 20);
}
