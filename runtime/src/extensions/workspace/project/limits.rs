//! The folders that no project file can grant.

use crate::extensions::workspace::infer::{is_drive, is_too_wide};
use std::path::Path;

/// Whether granting `folder`, which has no links in it, would give away far more than a project.
pub(crate) fn is_off_limits(folder: &Path) -> bool {
    let home = std::env::home_dir().map(|home| dunce::canonicalize(&home).unwrap_or(home));
    is_off_limits_for(folder, home.as_deref())
}

fn is_off_limits_for(folder: &Path, home: Option<&Path>) -> bool {
    let is_home = |folder: &Path| Some(folder) == home || folder.parent().is_some_and(holds_homes);
    // Such as `~/.ssh`.
    let is_hidden =
        folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    is_too_wide(folder, home)
        || holds_homes(folder)
        || is_home(folder)
        || is_hidden && folder.parent().is_some_and(is_home)
}

/// Other people's count too, and so does the user's own Windows home as WSL sees it.
fn holds_homes(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    ["home", "users"].iter().any(|it| name.eq_ignore_ascii_case(it))
        && folder.parent().is_some_and(is_drive)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn no_root_no_home_and_none_of_its_hidden_folders() {
        let is_refused =
            |it: &str| is_off_limits_for(Path::new(it), Some(Path::new("/people/ann")));
        let homes = ["/people/ann", "/home/bob", "/mnt/c/Users/Ann"];
        for folder in ["/", "/people", "/home", "/mnt/c", "/mnt/c/Users"].iter().chain(&homes) {
            assert!(is_refused(folder), "{folder}");
        }
        for home in homes {
            assert!(is_refused(&format!("{home}/.ssh")), "{home}");
            for below in ["app", "app/.hidden", "users/app", ".cargo/registry/src/serde"] {
                assert!(!is_refused(&format!("{home}/{below}")), "{home}/{below}");
            }
        }
    }
}
