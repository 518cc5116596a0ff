//! The compiler and the test runner for each kind of project. One that is not installed is not offered.

use selfknow::workspace::{Program, ProjectLayout, Slot};
use selfknow::{Param, ParamKind};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

const COMPILE: (&str, &str) = ("compile", "Check the project for compiler errors.");
const TEST: (&str, &str) = ("run_tests", "Build the project and run its tests.");

/// What Delphi's `rsvars.bat` sets, and what its build rules read.
const OF_DELPHI: [&str; 9] = [
    "BDS",
    "BDSINCLUDE",
    "BDSCOMMONDIR",
    "FrameworkDir",
    "FrameworkVersion",
    "LANGDIR",
    "APPDATA",
    "ProgramFiles",
    "ProgramFiles(x86)",
];

/// A compiler that would litter the project writes to `output`.
pub fn suited_to(layout: &ProjectLayout, output: &Path) -> Vec<Program> {
    let has_tag = |wanted| layout.tags().any(|tag| tag == wanted);
    let (compiler, tests, needed) = match layout.language() {
        Some("rust") => {
            (cargo(COMPILE, "check"), cargo(TEST, "test").map(|it| it.with_slot(filter())), "cargo")
        }
        Some("delphi") if has_extension(layout.file(), &["dproj", "groupproj"]) => {
            (msbuild(layout), None, "msbuild")
        }
        Some("delphi") => (dcc(layout).or_else(|| fpc(layout, output)), None, "dcc32 or fpc"),
        Some("pascal") => {
            (lazbuild(layout).or_else(|| fpc(layout, output)), None, "lazbuild or fpc")
        }
        Some("typescript" | "javascript") => {
            let tsc = program(COMPILE, "npx").filter(|_| layout.language() == Some("typescript"));
            (
                tsc.map(|it| it.with_args(["--no-install", "tsc", "--noEmit"])),
                program(TEST, "npm").map(|it| it.with_args(["test"])),
                "npm",
            )
        }
        Some("python") => {
            let check = python(COMPILE, layout, output).map(|it| {
                it.with_args(["-m", "compileall", "-q", "-x", r"[/\\]\.?venv[/\\]", "."])
            });
            let runner =
                if has_tag("pytest") { ["-m", "pytest", "-q"] } else { ["-m", "unittest", "-q"] };
            let tests = python(TEST, layout, output)
                .map(|it| it.with_args(runner).with_slot(filter().with_flag("-k")));
            (check, tests, "python3")
        }
        _ => return Vec::new(),
    };
    if compiler.is_none() && tests.is_none() {
        eprintln!(
            "warning: the assistant cannot compile this project; that takes {needed} on the PATH"
        );
    }
    compiler.into_iter().chain(tests).collect()
}

fn program((name, description): (&str, &str), executable: impl AsRef<Path>) -> Option<Program> {
    let found = which::which(executable.as_ref()).ok()?;
    Some(Program::new(name, description, found).with_time_limit(Duration::from_secs(600)))
}

fn filter() -> Slot {
    Slot::new(
        Param::new("filter", ParamKind::Text, "Run only tests with this in their name.").optional(),
    )
}

fn cargo(step: (&str, &str), subcommand: &str) -> Option<Program> {
    let cargo = program(step, "cargo")?.with_args([
        subcommand,
        "--workspace",
        "--quiet",
        "--message-format=short",
    ]);
    Some(cargo.with_inherited_env(["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"]))
}

fn python(step: (&str, &str), layout: &ProjectLayout, output: &Path) -> Option<Program> {
    let own = [".venv/bin/python", ".venv/Scripts/python.exe"].map(|it| layout.root().join(it));
    let python = own
        .into_iter()
        .chain(["python3", "python"].map(Into::into))
        .find_map(|it| program(step, it))?;
    Some(python.with_env("PYTHONPYCACHEPREFIX", output))
}

fn msbuild(layout: &ProjectLayout) -> Option<Program> {
    let msbuild = program(COMPILE, "msbuild")?.with_args([layout.file()]);
    Some(msbuild.with_args(["/t:Build", "/nologo", "/v:minimal"]).with_inherited_env(OF_DELPHI))
}

fn dcc(layout: &ProjectLayout) -> Option<Program> {
    let dcc =
        program(COMPILE, "dcc32")?.with_args(["-B", "-Q", "-NSSystem;Winapi;System.Win;Data;Vcl"]);
    Some(dcc.with_args(unit_folders(layout).map(|it| flag("-U", it))).with_args([layout.file()]))
}

fn lazbuild(layout: &ProjectLayout) -> Option<Program> {
    let lazbuild =
        program(COMPILE, "lazbuild").filter(|_| has_extension(layout.file(), &["lpi", "lpk"]))?;
    Some(lazbuild.with_args(["--quiet"]).with_args([layout.file()]))
}

fn fpc(layout: &ProjectLayout, output: &Path) -> Option<Program> {
    let is_package = has_extension(layout.file(), &["lpk", "dpk"]);
    let user = is_package.then(|| user_of_all_units(layout, output)).flatten();
    let main =
        user.as_deref().or_else(|| layout.sources().find(|it| has_extension(it, &["lpr", "dpr"])));
    // Lazarus lists the program first, whatever its name ends in.
    let main = main.or_else(|| layout.sources().find(|it| has_extension(it, &["pas", "pp"])))?;
    let mode = if layout.language() == Some("delphi") { "-Mdelphi" } else { "-Mobjfpc" };
    let folders =
        unit_folders(layout).flat_map(|folder| [flag("-Fu", folder), flag("-Fi", folder)]);
    // It goes by whole seconds to tell what has changed, so all is built each time.
    let fpc = program(COMPILE, "fpc")?.with_args([mode, "-Sh", "-B", "-l-", "-v0ewn"]);
    Some(fpc.with_args(folders).with_args([flag("-FE", output), main.into()]))
}

/// A package has no program that would bring its units in.
fn user_of_all_units(layout: &ProjectLayout, output: &Path) -> Option<PathBuf> {
    let units = layout.sources().filter(|it| has_extension(it, &["pas", "pp"]));
    let names = Vec::from_iter(units.filter_map(|it| it.file_stem()?.to_str()));
    let file = output.join("all_units.lpr");
    std::fs::write(&file, format!("uses {};\nbegin\nend.\n", names.join(", "))).ok()?;
    Some(file)
}

fn unit_folders(layout: &ProjectLayout) -> impl Iterator<Item = &Path> {
    BTreeSet::from_iter(layout.sources().filter_map(Path::parent).chain(layout.search_paths()))
        .into_iter()
}

fn flag(name: &str, folder: &Path) -> OsString {
    [name.as_ref(), folder.as_os_str()].into_iter().collect()
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}
