//! The official clients, against a fresh server on loopback for each era of the protocol.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/clients");

fn succeeds(folder: &Path, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> bool {
    Command::new(program).args(arguments).current_dir(folder).status().unwrap().success()
}

fn in_both_eras(client: impl Fn(&str, &str) -> bool) {
    for version in ["2025-11-25", "2026-07-28"] {
        let mut server = Command::new(env!("CARGO_BIN_EXE_mcp-server"));
        server.arg("127.0.0.1:0").envs([("STAFF_TOKEN", "staff"), ("OWNER_TOKEN", "owner")]);
        let mut server = server.stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let passed = client(&url, version);
        server.kill().and_then(|()| server.wait()).unwrap();
        assert!(passed, "{version}");
    }
}

#[test]
#[ignore = "needs node and npm, and installs the SDK"]
fn the_typescript_sdk() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["package.json", "client.mjs"] {
        std::fs::copy(Path::new(SCRIPTS).join(file), folder.path().join(file)).unwrap();
    }
    assert!(succeeds(
        folder.path(),
        "npm",
        &["install", "--ignore-scripts", "--no-audit", "--no-fund"]
    ));
    in_both_eras(|url, version| succeeds(folder.path(), "node", &["client.mjs", url, version]));
}

#[test]
#[ignore = "needs Python, and installs the SDK"]
fn the_python_sdk() {
    let folder = tempfile::tempdir().unwrap();
    assert!(succeeds(folder.path(), "python3", &["-m", "venv", "."]));
    let (python, scripts) = (folder.path().join("bin/python"), Path::new(SCRIPTS));
    assert!(succeeds(scripts, &python, &["-m", "pip", "install", "-q", "-r", "requirements.txt"]));
    in_both_eras(|url, version| succeeds(scripts, &python, &["client.py", url, version]));
}
