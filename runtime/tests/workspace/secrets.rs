//! Files in a permitted place that are still closed, or read only.

use crate::support::{Disk, Model, assert_has, assert_refused};
use selfknow::{Bot, Settings};

#[test]
fn a_secret_reaches_the_model_by_no_tool() {
    let disk = Disk::new();
    let secrets = [".env", "conf/server.pem", ".git/config", "keys/.ssh/work", "conf/prod.ini"];
    secrets.iter().for_each(|name| disk.put(&format!("app/{name}"), "TOKEN=swordfish\n"));
    disk.put("app/.env.example", "TOKEN=\n");
    let model = Model::of(disk.workspace().with_secrets(["prod.*"]).with_writable_git(true));
    for name in secrets {
        let answers = [
            model.read(name),
            model.search("TOKEN", name),
            model.edit(name, "TOKEN", "T"),
            model.write(name, "x"),
            model.delete(name),
            model.rename(name, "a.txt"),
        ];
        answers.into_iter().for_each(|answer| assert_refused(answer, "with_readable_secrets"));
    }
    assert_refused(model.rename("keys/.ssh", "keys/open"), "passwords or keys");
    let found =
        [".", ".git", "keys/.ssh"].map(|folder| model.search("TOKEN", folder).unwrap()).concat();
    assert!(
        !found.contains("swordfish") && found.contains("Passed over 4 secret files"),
        "{found}"
    );
    assert_has(&model.read(".env.example").unwrap(), "TOKEN=");
    assert_has(&model.view().about(), "secrets such as `.env`");

    let model = Model::of(disk.workspace().with_readable_secrets(["conf/*.pem"]));
    assert!(model.read("conf/server.pem").is_ok() && model.read(".env").is_err());
    assert!(Bot::builder().workspace(disk.workspace().with_secrets(["a["])).build().is_err());
}

#[cfg(unix)]
#[test]
fn a_link_to_a_secret_and_one_that_is_named_as_one_are_closed() {
    let disk = Disk::new();
    disk.put("app/server.key", "swordfish");
    disk.link("app/notes.txt", "server.key");
    disk.link("app/.env", "main.txt");
    ["notes.txt", ".env"]
        .into_iter()
        .for_each(|name| assert_refused(disk.model().read(name), "passwords"));
}

#[test]
fn the_bots_own_settings_are_read_only_and_grant_no_home_or_root() {
    let disk = Disk::new();
    disk.put("app/conf/bot.yaml", "{}");
    let folders = ["~", "/", "~/..", &disk.absolute("outside")];
    let settings = Settings::new().with("workspace.allowed_folders", folders.as_slice());
    let settings = settings.with_source(&disk.absolute("app/conf/bot.yaml"));
    let model =
        Model(Bot::builder().workspace(disk.workspace()).settings(settings).build().unwrap());
    for answer in [
        model.write("conf/bot.yaml", "a: 1"),
        model.write("conf/BOT.yaml", ""),
        model.delete("conf/bot.yaml"),
    ] {
        assert_refused(answer, "the bot's own settings");
    }
    assert!(model.rename("conf", "other").is_err() && model.write("conf/notes.txt", "").is_ok());
    assert_eq!(model.0.places().unwrap().writable(), [disk.path("app"), disk.path("outside")]);
    assert_eq!(model.warnings().iter().filter(|it| it.contains("settings grant no")).count(), 3);
}

#[test]
fn a_library_may_be_one_file_and_the_copies_for_undo_are_closed() {
    let disk = Disk::new();
    let workspace = disk
        .workspace()
        .with_library(disk.path("app/main.txt"))
        .with_library(disk.path("outside/private.txt"));
    let model = Model::of(workspace.with_undo_folder(disk.path("app/undo")));
    assert_eq!(model.warnings(), [""; 0]);
    for name in ["main.txt", "../outside/private.txt"] {
        assert!(model.read(name).is_ok());
        assert_refused(model.write(name, ""), "library path");
    }
    assert!(model.list("../outside").is_err() && model.write("undo/a.json", "{}").is_err());
    assert!(model.rename("undo", "open").is_err());
}
