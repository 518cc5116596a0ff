use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use selfknow::workspace::Workspace;

use crate::support::{Disk, Model, SECRET, assert_has, assert_refused};

#[test]
fn a_root_that_is_a_link_works_under_both_spellings() {
    let disk = Disk::new();
    disk.link("shortcut", "app");
    disk.link("app/by-shortcut", &disk.absolute("shortcut/main.txt"));
    let model = Model::of(Workspace::new(disk.path("shortcut")));
    for path in [
        "main.txt",
        "by-shortcut",
        &disk.absolute("shortcut/main.txt"),
        &disk.absolute("app/main.txt"),
    ] {
        model.write(path, path).unwrap();
        assert_eq!(disk.text("app/main.txt"), path);
    }
    assert_refused(model.read(&disk.absolute("shortcut/../outside/private.txt")), "leads outside");
}

#[test]
fn links_between_permitted_places_work_and_stay_links() {
    let disk = Disk::new();
    disk.link("app/alias.txt", "main.txt");
    disk.link("app/sdk", &disk.absolute("lib"));
    disk.link("app/unit.txt", "../lib/unit.txt");
    let model = disk.model();
    model.edit("alias.txt", "one", "1").unwrap();
    assert!(disk.path("app/alias.txt").is_symlink());
    assert_eq!(disk.text("app/main.txt"), "1\ntwo\nthree\n");
    for path in ["sdk/unit.txt", "unit.txt"] {
        assert_eq!(model.read(path).unwrap(), "1\tlibrary");
        assert_refused(model.write(path, "x"), "read-only");
    }
    model.delete("unit.txt").unwrap();
    assert_eq!(disk.text("lib/unit.txt"), "library\n");
}

#[test]
fn links_that_lead_outside_or_into_git_are_refused() {
    let disk = Disk::new();
    disk.put("app/.git/config", "");
    disk.link("app/folder", "../outside");
    disk.link("app/file", &disk.absolute("outside/private.txt"));
    disk.link("app/dangling", "../outside/new.txt");
    disk.link("app/history", ".git");
    disk.link("app/loop", "loop");
    let model = disk.model();
    for path in ["folder/private.txt", "file", "dangling"] {
        assert_refused(model.read(path), "leads outside");
        assert_refused(model.write(path, "x"), "leads outside");
    }
    assert_refused(model.write("history/config", "x"), "read-only");
    assert_refused(model.read("loop"), "form a loop");
    assert_has(&model.search("secret", ".").unwrap(), "No line matches");
    assert_eq!(fs::read_dir(disk.path("outside")).unwrap().count(), 1);
}

#[test]
fn a_write_does_not_pass_through_a_hard_link() {
    let disk = Disk::new();
    fs::hard_link(disk.path("lib/unit.txt"), disk.path("app/twin.txt")).unwrap();
    disk.model().write("twin.txt", "mine").unwrap();
    assert_eq!(disk.text("lib/unit.txt"), "library\n");
}

#[test]
fn a_personal_file_may_be_a_link() {
    let disk = Disk::new();
    disk.put("dotfiles/agents.md", "old");
    disk.link("outside/agents.md", "../dotfiles/agents.md");
    let model = Model::of(disk.workspace().with_personal_file(disk.path("outside/agents.md")));
    model.edit("../outside/agents.md", "old", "new").unwrap();
    assert_eq!(disk.text("dotfiles/agents.md"), "new");
    assert_refused(model.list("../dotfiles"), "leads outside");
}

#[test]
fn a_link_cannot_be_moved_to_where_a_reload_would_trust_it() {
    let disk = Disk::new();
    disk.link("app/exit", "../outside");
    let model = Model::of(disk.workspace().with_allowed_folder(disk.path("app/build/out")));
    assert_refused(model.rename("exit", "build/out"), "stay where they are");
    assert_refused(model.rename("exit", "build"), "stay where they are");
}

#[test]
fn a_link_swapped_in_during_a_call_is_not_followed() {
    let disk = Disk::new();
    disk.put("app/real/private.txt", "mine");
    disk.put("app/real.txt", "mine");
    disk.link("app/exit", "../outside");
    disk.link("app/exit.txt", "../outside/private.txt");
    let model = disk.model();
    let is_done = AtomicBool::new(false);
    let mut answers = Vec::new();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let pairs = [
                ("real", "spot"),
                ("exit", "spot"),
                ("real.txt", "spot.txt"),
                ("exit.txt", "spot.txt"),
            ];
            for (home, spot) in
                pairs.iter().cycle().take_while(|_| !is_done.load(Ordering::Relaxed))
            {
                let [home, spot] = [home, spot].map(|name| disk.path("app").join(name));
                fs::rename(&home, &spot).unwrap();
                fs::rename(&spot, &home).unwrap();
            }
        });
        for _ in 0..300 {
            answers.extend([
                model.read("spot/private.txt"),
                model.read("spot.txt"),
                model.search(".", "spot"),
            ]);
            answers.push(model.edit("spot/private.txt", "secret", "changed"));
        }
        is_done.store(true, Ordering::Relaxed);
    });
    assert!(!format!("{answers:?}").contains(SECRET));
    assert_eq!(disk.text("outside/private.txt"), SECRET);
}
