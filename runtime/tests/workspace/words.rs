//! What the bot says of its workspace.

use crate::support::{Disk, Model, assert_has, assert_refused};
use selfknow::workspace::{Program, Workspace};
use selfknow::{Bot, Budget, Caller, Group, Restriction, Switch, View};

fn tool_names(view: &View) -> Vec<String> {
    view.tools().iter().map(|tool| tool.name().to_owned()).collect()
}

fn compile() -> Program {
    Program::new("compile", "Build the project.", "make")
}

#[test]
fn the_banner_and_the_about_block_list_the_same_places() {
    let disk = Disk::new();
    let mut workspace = disk.workspace().with_personal_file(disk.path("outside/agents.md"));
    for name in ["a", "b", "c"] {
        disk.put(&format!("{name}/unit.txt"), "");
        workspace = workspace.with_library(disk.path(name));
    }
    let model = Model::of(workspace);
    let places = model.0.places().unwrap();
    let [app, file, lib, a, b, c] =
        ["app", "outside/agents.md", "lib", "a", "b", "c"].map(|name| disk.absolute(name));
    assert_eq!(
        places.banner(),
        format!(
            "Workspace: {app}\nAlso read and write: {file}\nRead only: {lib}, {a}, {b} and 1 more"
        )
    );
    assert_eq!(
        places.full_banner(),
        format!(
            "Workspace: {app}\nAlso read and write:\n- {file}\nRead only:\n- {lib}\n- {a}\n- {b}\n- {c}"
        )
    );
    assert_has(&model.view().about(), &places.full_banner());
    assert_has(&model.view().about_within(&Budget::tokens(100)), &places.banner());
}

#[test]
fn write_tools_are_absent_when_nothing_is_writable() {
    let disk = Disk::new();
    let model = Model::of(disk.workspace().with_library(disk.path("app")));
    assert_eq!(
        tool_names(&model.view()),
        ["get_bot_guide", "find_files", "list_files", "read_file", "search_files"]
    );
    assert_refused(model.write("main.txt", ""), "write_file");
    assert_eq!(disk.text("app/main.txt"), "one\ntwo\nthree\n");
    let about = model.view().about();
    assert_has(&about, &format!("Workspace: {} (read only)", disk.absolute("app")));
    assert_has(&about, "You have no tool that edits files.");
    assert_eq!(disk.model().view().tools().len(), 9);
}

#[test]
fn the_about_block_names_the_programs_that_this_view_can_run() {
    let disk = Disk::new();
    let tests = Program::new("test", "Run the project's checks.", "make").with_args(["check"]);
    let model = Model::of(disk.workspace().with_program(compile()).with_program(tests));
    assert_has(
        &model.view().about(),
        "without asking: compile and test. There is no shell, and nothing else can be run.",
    );
    let view = model.view().switch_off(Switch::group("programs")).unwrap();
    assert_has(&view.about(), "There is no shell, and nothing can be run.");
    model.0.check().unwrap();
}

#[test]
fn a_restricted_caller_gets_no_tool_and_learns_no_path() {
    let disk = Disk::new();
    let group =
        Group::new("workspace", "Edit the site.").with_restriction(Restriction::owner_only());
    let builder = Bot::builder().workspace(disk.workspace().with_program(compile())).group(group);
    let model = Model(builder.build().unwrap());
    assert_eq!(tool_names(&model.view()), ["get_bot_guide"]);
    assert_refused(model.read("main.txt"), "not available");
    for text in [model.view().about(), model.view().guide("workspace"), model.0.manifest()] {
        assert!(!text.contains(&disk.absolute("app")), "{text}");
    }
    assert_eq!(model.0.view(&Caller::in_dm("ada").with_owner(true)).tools().len(), 10);
}

#[test]
fn nothing_joins_a_bot_that_was_given_no_workspace() {
    let model = Model(Bot::builder().build().unwrap());
    assert_eq!(tool_names(&model.view()), ["get_bot_guide"]);
    assert!(model.0.places().is_none());
}

#[test]
fn a_bad_root_or_a_second_workspace_fails_the_build() {
    let disk = Disk::new();
    for root in ["missing", "app/main.txt"] {
        let problems =
            Bot::builder().workspace(Workspace::new(disk.path(root))).build().unwrap_err();
        let expected = format!("the workspace `{}` cannot be opened", disk.absolute(root));
        assert_has(&problems.to_string(), &expected);
        assert_eq!(problems.iter().next().unwrap().file(), Some(file!()));
    }
    let twice = Bot::builder().workspace(disk.workspace()).workspace(disk.workspace());
    assert_has(&twice.build().unwrap_err().to_string(), "a bot has one workspace");
}
