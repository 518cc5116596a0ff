//! A Rust project, as `cargo metadata` sees it.

use super::ProjectLayout;
use super::file::{fault, read_text};
use super::limits::is_off_limits;
use super::manifest::{self, items, paths_in};
use crate::extensions::repository;
use crate::extensions::workspace::program::clean_environment;
use crate::text::{clipped, one_line};
use crate::value::problem::Problem;
use serde::Deserialize;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, thread};

/// Cargo waits for as long as another Cargo holds its cache.
const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_members: Vec<String>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    path: Option<PathBuf>,
}

pub(super) fn read(mut layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    if layout.trial.is_some() {
        return foresee(layout);
    }
    let manifest = layout.file.clone();
    let (found, obstacle) = match metadata(&manifest, &["--filter-platform", "host-tuple"]) {
        Ok(found) => (found, None),
        Err(obstacle) => {
            let failed = |why| fault(&manifest, None, format!("`cargo metadata` failed: {why}"));
            (metadata(&manifest, &["--no-deps"]).map_err(failed)?, Some(obstacle))
        }
    };
    let repository = repository::root_of(&layout.root).map(Path::to_owned);
    let may_be_root = |folder: &Path| {
        !is_off_limits(folder) && repository.as_ref().is_none_or(|it| folder.starts_with(it))
    };
    let is_cut_off = repository
        .as_ref()
        .is_some_and(|it| *it != found.workspace_root && it.starts_with(&found.workspace_root));
    match dunce::canonicalize(&found.workspace_root) {
        Ok(root) if may_be_root(&root) => layout.root = root,
        _ => layout
            .warn(&manifest, "its Cargo workspace is too wide to grant, so its own folder is used"),
    }
    for package in &found.packages {
        let Some(folder) = package.manifest_path.parent() else { continue };
        if is_cut_off && folder != layout.root && layout.root.starts_with(folder) {
            continue;
        } else if !found.workspace_members.contains(&package.id)
            || (is_cut_off && !may_be_root(folder))
        {
            layout.add_library(folder);
            continue;
        }
        layout.add_source(folder);
        let paths = package.dependencies.iter().filter_map(|it| it.path.as_deref());
        // Without resolving them, Cargo has not checked that these are crates.
        for path in paths.filter(|path| obstacle.is_some() && path.join("Cargo.toml").is_file()) {
            layout.add_library(path);
        }
    }
    let has_dependencies = found.packages.iter().any(|package| !package.dependencies.is_empty());
    if let Some(obstacle) = obstacle.filter(|_| has_dependencies) {
        for folder in unpacked(&found.workspace_root.join("Cargo.lock")) {
            layout.add_library(&folder);
        }
        let message = format!(
            "some dependencies' sources may be missing; run `cargo fetch` and open the project \
             again (Cargo says: {obstacle})"
        );
        layout.warn(&manifest, &message);
    }
    Ok(layout.with_language("rust"))
}

/// Cargo can read only what is on disk, so a change that is tried out is judged by the paths that it names.
fn foresee(mut layout: ProjectLayout) -> Result<ProjectLayout, Problem> {
    let (manifest, folder) = (manifest::read(&layout)?, layout.folder());
    for path in paths_in(&manifest) {
        layout.add_dependency(&folder.join(path), &["Cargo.toml"]);
    }
    let members =
        items(&manifest["workspace"]["members"]).chain([&manifest["package"]["workspace"]]);
    for member in members.filter_map(|member| member.as_str()?.split(['*', '?', '[']).next()) {
        layout.add_source(&folder.join(member));
    }
    // Without a workspace of its own, it joins one above it.
    let top = repository::root_of(&folder).unwrap_or(Path::new(""));
    let is_workspace = |above: &&Path| {
        read_text(&above.join("Cargo.toml")).is_ok_and(|it| it.contains("[workspace"))
    };
    let above = folder
        .ancestors()
        .skip(1)
        .take_while(|it| it.starts_with(top) && !is_off_limits(it))
        .find(is_workspace);
    if let Some(above) = above.filter(|_| manifest["workspace"].is_null()) {
        layout.root = above.to_owned();
    }
    Ok(layout)
}

/// The locked packages that Cargo has unpacked. It resolves nothing offline unless it has them all,
/// and a build of part of a workspace fetches only some.
fn unpacked(lock_file: &Path) -> Vec<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let Some(home) = home.or_else(|| Some(env::home_dir()?.join(".cargo"))) else {
        return Vec::new();
    };
    let registries = home.join("registry/src").read_dir().into_iter().flatten().flatten();
    let registries: Vec<PathBuf> = registries.map(|registry| registry.path()).collect();
    let locked = read_text(lock_file).unwrap_or_default();
    let folder_name = |package: &str| {
        let value =
            |key| package.lines().find_map(|line| line.strip_prefix(key)?.strip_suffix('"'));
        let name = format!("{}-{}", value("name = \"")?, value("version = \"")?);
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.+".contains(c));
        (is_plain && value("source = \"").is_some()).then_some(name)
    };
    let names = locked.split("[[package]]").filter_map(folder_name);
    names
        .filter_map(|name| registries.iter().map(|it| it.join(&name)).find(|it| it.is_dir()))
        .collect()
}

fn metadata(manifest: &Path, flags: &[&str]) -> Result<Metadata, String> {
    let mut cargo = Command::new("cargo");
    // `--frozen` is offline, and leaves Cargo.lock alone.
    cargo.args(["metadata", "--format-version=1", "--frozen", "--quiet", "--color=never"]);
    cargo.args(flags).arg("--manifest-path").arg(manifest);
    // Cargo and rustup look for `.cargo/config.toml` and `rust-toolchain` from the current folder.
    // Both can name a program to run, and in the project the bot could have written them.
    cargo.current_dir(manifest.ancestors().last().unwrap_or(manifest));
    clean_environment(
        &mut cargo,
        &["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"].map(String::from),
    );
    cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = cargo.spawn().map_err(|error| format!("{error}; put `cargo` on the PATH"))?;

    let (output, errors) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let output = output.recv_timeout(TIME_LIMIT);
    if output.is_err() {
        let _ = child.kill();
    }
    let status = child.wait().map_err(|error| error.to_string())?;
    let output = output.map_err(|_| format!("it gave no answer in {TIME_LIMIT:?}"))?;
    if !status.success() {
        let errors = errors.recv_timeout(TIME_LIMIT).unwrap_or_default();
        let errors = one_line(&String::from_utf8_lossy(&errors));
        return Err(clipped(errors.trim_start_matches("error: "), 400));
    }
    serde_json::from_slice(&output).map_err(|error| format!("its answer cannot be read: {error}"))
}

fn drain(stream: Option<impl Read + Send + 'static>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    // If no thread starts, the sender is dropped and the receiver says so.
    let _ = thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let _ = stream.map(|mut stream| stream.read_to_end(&mut bytes));
        sender.send(bytes)
    });
    receiver
}
