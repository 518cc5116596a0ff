//! What a program sees of the host's environment, which holds the bot's tokens.

use std::env;
use std::process::Command;

/// What tools need to find each other, their own settings and a place for scratch files.
const KEPT: &[&str] = if cfg!(windows) {
    &["PATHEXT", "SystemRoot", "SystemDrive", "USERPROFILE", "TEMP", "TMP"]
} else {
    &["HOME", "LANG", "LC_ALL", "TMPDIR"]
};

pub(crate) fn clean(command: &mut Command, inherited: &[String]) {
    command.env_clear();
    // A relative entry would find programs in the workspace, where the model can put them.
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    if let Some(path) = env::join_paths(folders).ok().filter(|path| !path.is_empty()) {
        command.env("PATH", path);
    }
    let names = KEPT.iter().copied().chain(inherited.iter().map(String::as_str));
    command.envs(names.filter_map(|name| Some((name, env::var_os(name)?))));
}
