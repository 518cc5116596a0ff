//! Runs cargo, and reads how much CPU time it and its children took.

use crate::source::Style;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Writes a file under `target`, which also makes cargo compile it again.
pub fn write(name: &str, text: &str) -> PathBuf {
    let path = root().join("target/generated").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(root()).args(arguments.split(' '));
    command.env("CARGO_INCREMENTAL", "0").env_remove("CARGO_TARGET_DIR");
    command
}

/// Standard output, and the CPU time in seconds.
pub fn run(command: &mut Command) -> (String, f64) {
    let spent = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    };
    let before = spent();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (String::from_utf8(output.stdout).unwrap(), spent() - before)
}

/// Compiles the `first` program around these handlers, and gives the CPU time.
pub fn compile(verb: &str, style: Style, handlers: usize) -> f64 {
    let subject = write("subject.rs", &style.source(handlers));
    run(cargo(&format!("{verb} -p subjects --bin first")).env("SUBJECT", subject)).1
}

/// The CPU time to compile it again, incrementally, after a line is added to one handler.
pub fn recompile(profile: &str, style: Style, handlers: usize) -> f64 {
    let cache = root().join("target/edits").join(format!("{profile}-{style:?}"));
    let compile = |source: &str| {
        let arguments =
            format!("rustc --features poise --profile {profile} -p subjects --bin first");
        let mut command = cargo(&arguments);
        command.args(["--", &format!("-Cincremental={}", cache.display())]);
        run(command.env("SUBJECT", write("subject.rs", source))).1
    };
    let source = style.source(handlers);
    let (before, after) = (format!("format!(\"{} ", handlers / 2), "format!(\n\"edited ");
    assert!(source.contains(&before));
    compile(&source);
    compile(&source.replace(&before, after))
}
