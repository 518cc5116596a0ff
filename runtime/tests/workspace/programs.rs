use crate::support::{Answer, Disk, Model, assert_has, assert_refused};
use selfknow::workspace::{Program, Slot};
use selfknow::{Bot, Param, ParamKind};
use serde_json::{Value, json};
use std::time::Duration;

fn program(executable: &str) -> Program {
    Program::new("job", "Do the thing under test.", executable)
}

fn script(text: &str) -> Program {
    program("sh").with_args(["-c", text])
}

fn param(name: &str, kind: ParamKind) -> Param {
    Param::new(name, kind, "What the test passes.").optional()
}

/// Prints each argument in angle brackets.
fn echo(slots: impl IntoIterator<Item = Slot>) -> Program {
    slots.into_iter().fold(program("printf").with_args(["<%s>", "fixed"]), Program::with_slot)
}

fn run(disk: &Disk, program: &Program, arguments: Value) -> Answer {
    Model::of(disk.workspace().with_program(program.clone())).call("job", arguments)
}

#[track_caller]
fn assert_prints(answer: Answer, output: &str) {
    assert_eq!(
        answer.unwrap(),
        format!("`job` exited with code 0. Its output:\n```\n{output}\n```")
    );
}

#[test]
fn each_slot_becomes_its_arguments_in_order() {
    let disk = Disk::new();
    let program = echo([
        Slot::new(param("fast", ParamKind::Boolean)).with_flag("--fast"),
        Slot::new(param("jobs", ParamKind::Integer).with_range(1..=8)).with_flag("-j"),
        Slot::new(param("name", ParamKind::Text)).with_flag("--name="),
        Slot::new(param("mode", ParamKind::Text).with_choices(["--debug", "--release"])),
    ]);
    let all = json!({ "mode": "--release", "name": "a b", "jobs": "4", "fast": true });
    assert_prints(run(&disk, &program, all), "<fixed><--fast><-j><4><--name=a b><--release>");
    assert_prints(run(&disk, &program, json!({ "fast": false, "name": "" })), "<fixed>");
    for wrong in [json!({ "jobs": 9 }), json!({ "mode": "--other" }), json!({ "args": "x" })] {
        assert_refused(run(&disk, &program, wrong), "Bad arguments");
    }
}

#[test]
fn a_value_is_one_argument_and_never_a_flag() {
    let disk = Disk::new();
    let program = echo(
        [("text", ParamKind::Text), ("n", ParamKind::Integer)]
            .map(|(name, kind)| Slot::new(param(name, kind))),
    );
    for text in ["a; touch made", "$(touch made)", "* --all", "\"a\" 'b'", "日本語"] {
        assert_prints(run(&disk, &program, json!({ "text": text })), &format!("<fixed><{text}>"));
    }
    assert!(!disk.path("app/made").exists());
    for text in
        ["-x", "--all", " -x", "\n-x", "@more", "+nightly", "/p:x", "\u{2212}x", "\u{ff0d}x"]
    {
        assert_refused(run(&disk, &program, json!({ "text": text })), "take for a flag");
    }
    assert_refused(run(&disk, &program, json!({ "n": -5 })), "take for a flag");
    assert_refused(run(&disk, &program, json!({ "text": "a\0b" })), "control characters");
    assert_refused(run(&disk, &program, json!({ "text": "a".repeat(4097) })), "4096 bytes");
}

#[test]
fn a_path_slot_is_confined_like_a_file_tool() {
    let disk = Disk::new();
    disk.put("app/-rf", "");
    disk.put("app/.git/HEAD", "");
    disk.link("app/exit", "../outside");
    let program = echo([
        Slot::path(param("input", ParamKind::Text)),
        Slot::writable_path(param("output", ParamKind::Text)),
    ]);
    let with = |slot: &str, path: &str| run(&disk, &program, json!({ slot: path }));
    assert_prints(with("input", "-rf"), "<fixed><./-rf>");
    assert_prints(with("input", "."), "<fixed><.>");
    assert_prints(with("input", "../lib"), &format!("<fixed><{}>", disk.absolute("lib")));
    assert_prints(with("output", "build/out"), "<fixed><./build/out>");
    assert_refused(with("input", "none"), "does not exist");
    for path in ["../outside/private.txt", "exit/private.txt"] {
        assert_refused(with("input", path), "leads outside");
        assert_refused(with("output", path), "leads outside");
    }
    for path in ["../lib/unit.txt", "../lib", ".git"] {
        assert_refused(with("output", path), "read-only");
    }
}

#[test]
fn it_runs_in_the_workspace_with_no_input_and_a_clean_environment() {
    let disk = Disk::new();
    assert_prints(run(&disk, &script("cat; pwd -P"), json!({})), &disk.absolute("app"));
    // Cargo sets both variables for this process.
    let program = script("echo \"$CARGO_MANIFEST_DIR|$CARGO_PKG_NAME|$MODE\"")
        .with_inherited_env(["CARGO_PKG_NAME", "NEVER_SET"])
        .with_env("MODE", "ci");
    assert_prints(run(&disk, &program, json!({})), "|selfknow|ci");
}

#[test]
fn a_failure_gives_the_code_and_both_streams() {
    let disk = Disk::new();
    assert_eq!(
        run(&disk, &script("echo out; echo '```' >&2; exit 3"), json!({})).unwrap_err(),
        "`job` exited with code 3. Its output:\n````\nout\n```\n````"
    );
    assert_refused(run(&disk, &program("./absent"), json!({})), "could not run `./absent`");
}

#[test]
fn long_output_keeps_its_start_and_its_end() {
    let noisy = script("echo first; yes | head -c 5000000; echo last");
    let answer = run(&Disk::new(), &noisy, json!({})).unwrap();
    assert!(answer.len() < 25_000);
    for part in ["first", "[4976011 bytes of output are left out here.]", "last"] {
        assert_has(&answer, part);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_descendant_outlives_the_time_limit_or_the_program() {
    let start = "sleep 60 & echo $! >> ids; (sleep 60 & echo $! >> ids)";
    let detached = "setsid sleep 60 & echo $! >> ids; (setsid sleep 60 & echo $! >> ids)";
    for (text, ending, count) in [
        (
            format!("{start}; {detached}; echo begun; wait"),
            "time limit of 2s. Its output:\n```\nbegun",
            4,
        ),
        (format!("{start}; exit 1"), "code 1, with no output", 2),
    ] {
        let disk = Disk::new();
        let program = script(&text).with_time_limit(Duration::from_secs(2));
        assert_refused(run(&disk, &program, json!({})), ending);
        let ids = disk.text("app/ids");
        assert_eq!(ids.lines().count(), count);
        for id in ids.lines() {
            let has_ended = |_| {
                std::thread::sleep(Duration::from_millis(10));
                let stat = std::fs::read_to_string(format!("/proc/{id}/stat"));
                stat.map_or(true, |stat| stat.contains(") Z "))
            };
            assert!((0..500).any(has_ended), "process {id} of `{text}` still runs");
        }
    }
}

#[test]
fn a_faulty_declaration_fails_the_build() {
    let faulty = Program::new("job", "TODO", "")
        .with_slot(Slot::new(param("fast", ParamKind::Boolean)))
        .with_slot(Slot::new(param("list", ParamKind::Json)))
        .with_slot(Slot::path(param("file", ParamKind::Integer)))
        .with_time_limit(Duration::ZERO);
    let problems =
        Bot::builder().workspace(Disk::new().workspace().with_program(faulty)).build().unwrap_err();
    for part in [
        "placeholder",
        "executable is empty",
        "`with_flag`",
        "`list` must be",
        "`file` holds a path",
        "zero",
    ] {
        assert_has(&problems.to_string(), part);
    }
    assert!(problems.iter().all(|problem| problem.file() == Some(file!())));
}

#[test]
fn the_default_time_limit_leaves_a_program_its_own() {
    let disk = Disk::new();
    let workspace = disk.workspace().with_program(script("sleep 0.1"));
    let bot = Bot::builder().workspace(workspace).call_time(Duration::from_millis(1));
    let view = bot.build().unwrap().view(&selfknow::Caller::in_dm("ada"));
    assert!(pollster::block_on(view.call("job", "")).unwrap().text().contains("code 0"));
}
