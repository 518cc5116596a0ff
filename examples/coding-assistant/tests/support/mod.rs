use std::fs;
use std::path::Path;
use std::process::Command;

/// Standard output, or standard error after a failure.
pub fn assistant(project: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_coding-assistant"));
    command.env_remove("BDS").env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let output = command.arg("--project").arg(project).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub fn put(folder: &Path, name: &str, contents: impl AsRef<[u8]>) {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}
