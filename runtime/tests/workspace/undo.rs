//! Taking a turn back.

use crate::support::{Disk, assert_has, assert_refused};
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each path with its kind, its mode and its content.
fn picture(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let metadata = path.symlink_metadata().unwrap();
        let content =
            (fs::read_link(&path).ok(), metadata.is_file().then(|| fs::read(&path).unwrap()));
        if metadata.is_dir() {
            all.extend(picture(&path));
        }
        all.insert(path, format!("{:?} {content:?}", metadata.permissions()));
    }
    all
}

#[test]
fn any_turns_are_taken_back_one_by_one_to_the_very_bytes() {
    let names = [
        "main.txt",
        "logo.png",
        "run.sh",
        "link",
        "empty",
        "a",
        "a/b",
        "a/b/c.txt",
        "a/d.txt",
        "e",
        "e/d.txt",
        "e/b/c.txt",
    ];
    let mut undone = 0;
    for seed in 0..25 {
        let (disk, mut rng) = (Disk::new(), fastrand::Rng::with_seed(seed));
        disk.put("app/logo.png", b"\x89PNG\0\xff");
        disk.put("app/run.sh", b"caf\xe9\r\n");
        disk.put("app/a/d.txt", "one\n");
        fs::create_dir(disk.path("app/empty")).unwrap();
        #[cfg(unix)]
        {
            disk.link("app/link", "main.txt");
            let mode = std::os::unix::fs::PermissionsExt::from_mode(0o750);
            fs::set_permissions(disk.path("app/run.sh"), mode).unwrap();
        }
        let (model, mut pictures) = (disk.model(), Vec::new());
        for _ in 0..3 {
            let call = |number: u32| match (rng.choice(names).unwrap(), rng.u8(..3)) {
                (path, 0) => {
                    ("write_file", json!({ "path": path, "content": format!("{number}\n") }))
                }
                (path, 1) => ("delete_file", json!({ "path": path })),
                (from, _) => ("move_file", json!({ "from": from, "to": rng.choice(names) })),
            };
            let before = picture(&disk.path("app"));
            let outcome = model.turn(&Vec::from_iter((0..12).map(call)));
            pictures.extend(
                outcome.reply().receipt().filter(|it| it.contains("```diff")).map(|_| before),
            );
        }
        while let Some(before) = pictures.pop() {
            // Another process, as after a restart.
            assert_has(
                &disk.model().undo().unwrap_or_else(|it| panic!("seed {seed}: {it}")),
                "I have taken back",
            );
            assert_eq!(picture(&disk.path("app")), before, "seed {seed}");
            undone += 1;
        }
        assert_eq!(model.undo().unwrap(), "There is no change to take back.");
    }
    assert!(undone > 60);
}

#[test]
fn nothing_is_taken_back_over_what_the_person_has_changed() {
    let disk = Disk::new();
    let model = disk.model();
    model.turn(&[
        ("delete_file", json!({ "path": "main.txt" })),
        ("write_file", json!({ "path": "new.txt", "content": "1" })),
    ]);
    for (name, own) in [("main.txt", None), ("new.txt", Some("1"))] {
        disk.put(&format!("app/{name}"), "theirs");
        let before = picture(&disk.path("app"));
        assert_refused(model.undo(), &format!("`{name}` has changed since"));
        assert_eq!(picture(&disk.path("app")), before);
        fs::remove_file(disk.path(&format!("app/{name}"))).unwrap();
        if let Some(text) = own {
            disk.put(&format!("app/{name}"), text);
        }
    }
    let other = pollster::block_on(model.0.view(&selfknow::Caller::in_dm("bob")).run("/undo"));
    assert_eq!(other.unwrap().text(), "There is no change to take back.");
    assert_eq!(model.undo().unwrap(), "I have taken back my changes to `main.txt` and `new.txt`.");
}

#[test]
fn nor_over_what_they_changed_between_two_edits_of_one_turn() {
    let disk = Disk::new();
    let (model, file) = (disk.model(), disk.path("app/main.txt"));
    let edit = |old, new| json!({ "path": "main.txt", "old": old, "new": new });
    let script = selfknow::Script::new()
        .calls("edit_file", edit("one", "1"))
        .calls("edit_file", edit("two", "2"))
        .says("Done.");
    let mut turn = model.view().turn(selfknow::Provider::OpenAiChat).on_step(move |step| {
        if matches!(step, selfknow::Step::Called(call, _) if call.arguments().contains("one")) {
            fs::write(&file, "1\ntwo\ntheirs\n").unwrap();
        }
    });
    pollster::block_on(turn.run(&script)).unwrap();
    assert_refused(model.undo(), "has changed since");
    assert_eq!(disk.text("app/main.txt"), "1\n2\ntheirs\n");
}

#[test]
fn version_1_of_the_record_is_read() {
    let disk = Disk::new();
    disk.model().write("main.txt", "").unwrap();
    let step =
        picture(disk.undo.path()).into_keys().find(|it| it.ends_with("00000001.json")).unwrap();
    let sample = Path::new("tests/stored/undo-1");
    for name in ["00000001.json", "00000001.old", "00000002.json"] {
        fs::copy(sample.join(name), step.with_file_name(name)).unwrap();
    }
    fs::remove_file(disk.path("app/main.txt")).unwrap();
    disk.put("app/new/main.txt", "");
    disk.model().undo().unwrap();
    assert!(disk.text("app/main.txt") == "old" && !disk.path("app/new").exists());
}

#[test]
fn a_file_of_the_persons_in_a_new_folder_stops_undo_before_it_starts() {
    let disk = Disk::new();
    disk.put("app/src/a.js", "a\n");
    let model = disk.model();
    let write = |path| ("write_file", json!({ "path": path, "content": "new\n" }));
    model.turn(&[
        ("move_file", json!({ "from": "src", "to": "old" })),
        write("src/new.js"),
        write("./~/x.txt"),
    ]);
    disk.put("app/src/mine.js", "mine\n");
    let before = picture(&disk.path("app"));
    assert_refused(model.undo(), "`src` has changed since");
    assert_eq!(picture(&disk.path("app")), before);
    fs::remove_file(disk.path("app/src/mine.js")).unwrap();
    model.undo().unwrap();
    assert!(disk.path("app/src/a.js").exists() && !disk.path("app/~").exists());
}
