//! Opening a `Cargo.toml`, with the Cargo that runs these tests.

use crate::support::{Disk, Model, assert_has, assert_refused};
use selfknow::workspace::ProjectLayout;

fn package(disk: &Disk, folder: &str, more: &str) {
    let name = folder.rsplit('/').next().unwrap();
    let manifest = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n{more}");
    disk.put(&format!("{folder}/Cargo.toml"), manifest);
    disk.put(&format!("{folder}/src/lib.rs"), format!("pub fn {name}() {{}}\n"));
}

#[test]
fn members_are_writable_and_dependencies_are_not() {
    const LOCK: &str = "version = 4\n\n[[package]]\nname = \"helper\"\nversion = \"0.0.0\"\n\n\
        [[package]]\nname = \"shop\"\nversion = \"0.0.0\"\ndependencies = [\n \"helper\",\n]\n";
    let disk = Disk::new();
    disk.put(
        "app/Cargo.toml",
        "\u{feff}[workspace]\r\nresolver = \"3\"\r\nmembers = [\"shop\"]\r\n",
    );
    package(&disk, "app/shop", "[dependencies]\nhelper.path = \"../../helper\"\n");
    package(&disk, "helper", "[workspace]\n");
    for is_locked in [false, true] {
        if is_locked {
            disk.put("app/Cargo.lock", LOCK);
        }
        let layout = ProjectLayout::open(disk.path("app/shop/Cargo.toml")).unwrap();
        assert_eq!((layout.root(), layout.language()), (&*disk.path("app"), Some("rust")));
        assert_eq!(disk.path("app/Cargo.lock").exists(), is_locked);
        let model = Model::of(layout.workspace());
        assert_eq!(model.0.places().unwrap().read_only(), [disk.path("helper")]);
        assert_eq!(model.warnings().concat().contains("run `cargo fetch`"), !is_locked);
        assert_has(&model.search("fn helper", ".").unwrap(), "lib.rs:1: pub fn helper");
        assert_refused(model.write("../helper/src/lib.rs", ""), "read-only");
        model.write("shop/src/new.rs", "").unwrap();
    }
}

#[test]
fn a_manifest_that_cargo_refuses_is_an_error_with_its_words() {
    let disk = Disk::new();
    disk.put("app/Cargo.toml", "[package\n");
    let error = ProjectLayout::open(disk.path("app/Cargo.toml")).unwrap_err().to_string();
    assert_has(&error, "Cargo.toml: `cargo metadata` failed: ");
    assert_has(&error, "Cargo.toml:1");
}

#[cfg(unix)]
#[test]
fn opening_runs_nothing_that_the_bot_could_have_written() {
    use std::os::unix::fs::PermissionsExt;
    let disk = Disk::new();
    package(&disk, "app", "[workspace]\n");
    let script = disk.absolute("app/wrapper");
    disk.put("app/wrapper", format!("#!/bin/sh\ntouch {script}.ran\nexec \"$@\"\n"));
    std::fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    disk.put("app/.cargo/config.toml", format!("build.rustc-wrapper = {script:?}\n"));
    let layout = ProjectLayout::open(disk.path("app/Cargo.toml")).unwrap();
    assert_eq!(Model::of(layout.workspace()).warnings(), [""; 0]);
    assert!(!disk.path("app/wrapper.ran").exists());
}
