use selfknow::workspace::Workspace;

use crate::support::{Disk, Model, SECRET, assert_has, assert_refused};

#[test]
fn every_tool_refuses_the_outside_and_names_the_places() {
    let disk = Disk::new();
    disk.put("app-old/private.txt", SECRET);
    let model = disk.model();
    let places =
        format!("Read and write: {}. Read only: {}.", disk.absolute("app"), disk.absolute("lib"));
    for folder in [
        "../outside",
        "new/../../outside",
        &disk.absolute("outside"),
        "../app-old",
        &disk.absolute("app-old"),
        "..",
        "../missing",
    ] {
        let file = &format!("{folder}/private.txt");
        let answers = [
            model.read(file),
            model.write(file, "x"),
            model.edit(file, "secret", "x"),
            model.delete(file),
            model.rename(file, "taken.txt"),
            model.rename("main.txt", &format!("{folder}/given.txt")),
            model.list(folder),
            model.find("*", folder),
            model.search("secret", folder),
        ];
        for answer in answers {
            assert_refused(answer, &format!("leads outside the permitted places. {places}"));
        }
    }
    assert_eq!(disk.text("outside/private.txt"), SECRET);
    assert!(!disk.path("app/new").exists());
}

#[test]
fn any_spelling_of_a_permitted_path_works() {
    let disk = Disk::new();
    let model = disk.model();
    for path in
        ["./main.txt", "../app/main.txt", "../lib/../app//main.txt", &disk.absolute("app/main.txt")]
    {
        assert_has(&model.read(path).unwrap(), "three");
    }
    assert_refused(model.read("a\0b"), "is not a path");
    assert_refused(model.read(&"a/".repeat(3000)), "is not a path");
}

#[test]
fn a_library_is_read_only_even_inside_the_workspace() {
    let disk = Disk::new();
    disk.put("app/third/vendor/unit.txt", "library\n");
    let model = Model::of(disk.workspace().with_library(disk.path("app/third/vendor")));
    for folder in ["../lib", "third/vendor"] {
        let file = &format!("{folder}/unit.txt");
        assert_eq!(model.read(file).unwrap(), "1\tlibrary");
        let answers = [
            model.write(file, "x"),
            model.write(&format!("{folder}/new/a.txt"), "x"),
            model.edit(file, "library", "x"),
            model.delete(file),
            model.rename(file, "mine.txt"),
            model.rename("main.txt", &format!("{folder}/main.txt")),
        ];
        for answer in answers {
            assert_refused(answer, "is read-only: it is in a library path. Read and write:");
        }
    }
    for answer in [
        model.rename("third", "mine"),
        model.rename("third/vendor", "mine"),
        model.delete("third/vendor"),
        model.delete("."),
    ] {
        assert_refused(answer, "stay where they are");
    }
}

#[test]
fn a_library_stays_read_only_when_it_is_renamed_or_made_again() {
    let disk = Disk::new();
    disk.put("app/vendor/unit.txt", "");
    let model = Model::of(disk.workspace().with_library(disk.path("app/vendor")));
    std::fs::rename(disk.path("app/vendor"), disk.path("app/renamed")).unwrap();
    disk.put("app/vendor/unit.txt", "");
    assert_refused(model.write("renamed/unit.txt", "x"), "read-only");
    assert_refused(model.write("vendor/unit.txt", "x"), "read-only");
    assert_refused(model.rename("renamed", "mine"), "stay where they are");
}

#[test]
fn a_library_that_appears_later_is_read_only() {
    let disk = Disk::new();
    let model = Model::of(disk.workspace().with_library(disk.path("app/vendor")));
    assert_refused(model.write("vendor/unit.txt", "x"), "read-only");
    disk.put("app/vendor/unit.txt", "library");
    assert_refused(model.delete("vendor/unit.txt"), "read-only");
}

#[test]
fn the_most_specific_place_wins_unless_a_folder_is_allowed() {
    let disk = Disk::new();
    disk.put("lib/samples/a.txt", "");
    let inside_a_library =
        Model::of(Workspace::new(disk.path("lib/samples")).with_library(disk.path("lib")));
    inside_a_library.write("a.txt", "x").unwrap();
    assert_refused(inside_a_library.write("../unit.txt", "x"), "read-only");

    let allowed = Model::of(
        disk.workspace()
            .with_library(disk.path("lib/samples"))
            .with_allowed_folder(disk.path("lib")),
    );
    allowed.write("../lib/unit.txt", "x").unwrap();
    allowed.write("../lib/samples/a.txt", "y").unwrap();
    assert!(allowed.0.places().unwrap().read_only().is_empty());
}

#[test]
fn the_personal_file_is_open_and_its_neighbours_are_not() {
    let disk = Disk::new();
    let model = Model::of(disk.workspace().with_personal_file(disk.path("outside/agents.md")));
    let file = &disk.absolute("outside/agents.md");
    model.write(file, "Be brief.\n").unwrap();
    model.edit(file, "brief", "kind").unwrap();
    assert_eq!(model.read(file).unwrap(), "1\tBe kind.");
    assert_refused(model.read("../outside/private.txt"), "leads outside");
    assert_refused(model.read(&format!("{file}/../private.txt")), "leads outside");
    assert_refused(model.write(&format!("{file}.bak"), ""), "leads outside");
    assert_refused(model.list("../outside"), "leads outside");
    assert_refused(model.rename(file, "mine.md"), "stay where they are");
}

#[test]
fn git_internals_are_read_only_by_default() {
    let disk = Disk::new();
    disk.put("app/.git/HEAD", "ref");
    disk.put("app/module/.git", "gitdir: ../.git/modules/module");
    let model = Model::of(disk.workspace().with_allowed_folder(disk.path("app")));
    assert_eq!(model.read(".git/HEAD").unwrap(), "1\tref");
    for path in
        [".git/HEAD", ".git/hooks/pre-commit", ".GIT/config", "module/.git", "new/.git/config"]
    {
        assert_refused(model.write(path, "x"), "the user's undo");
    }
    assert_refused(model.rename(".git", "history"), "the user's undo");
    assert_refused(model.delete(".git/HEAD"), "the user's undo");
    assert_refused(model.rename("module", "moved"), "holds a `.git`");
    model.write(".gitignore", "x").unwrap();
    model.write(".github/ci.yml", "x").unwrap();

    Model::of(disk.workspace().with_writable_git(true)).write(".git/HEAD", "x").unwrap();
}

#[test]
fn an_inferred_workspace_reaches_its_outliers_and_no_further() {
    let disk = Disk::new();
    let mut files: Vec<String> = (0..40).map(|n| format!("dev/app/{n}.pas")).collect();
    files.push("vendor/far/lib/x.pas".to_owned());
    for file in &files {
        disk.put(file, "");
    }
    let model = Model::of(Workspace::infer(files.iter().map(|file| disk.path(file))).unwrap());
    assert_eq!(
        model.0.places().unwrap().writable(),
        [disk.path("dev/app"), disk.path("vendor/far/lib")]
    );
    model.write("../../vendor/far/lib/y.pas", "x").unwrap();
    assert_refused(model.write("../../vendor/far/y.pas", "x"), "leads outside");
    assert_has(&Workspace::infer([""; 0]).unwrap_err().to_string(), "Workspace::new");
}

#[test]
fn an_inferred_workspace_leaves_out_the_projects_beside_it() {
    for (common, has_checkout) in [(1, false), (40, true)] {
        let disk = Disk::new();
        let app = (0..40).map(|n| format!("dev/app/{n}.pas"));
        let files: Vec<_> = app.chain((0..common).map(|n| format!("dev/common/{n}.pas"))).collect();
        files.iter().for_each(|file| disk.put(file, ""));
        disk.put(if has_checkout { "dev/client/.git/HEAD" } else { "dev/client/a.pas" }, "");
        let model = Model::of(Workspace::infer(files.iter().map(|it| disk.path(it))).unwrap());
        let expected = [disk.path("dev/app"), disk.path("dev/common")];
        assert_eq!(model.0.places().unwrap().writable(), expected);
        assert_refused(model.write("../client/a.pas", "x"), "leads outside");
    }
}
