//! Ending a program when the host ends, however that happens.
//!
//! A killed host runs no code, so another process has to notice. It reads a pipe from the host,
//! which the system closes.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Where there is a `/proc`, it also finds the session's other groups and their descendants.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
read -r leader || exit
read -r _
family=" $leader " grown=yes
while [ "$grown" ]; do
    grown=
    for stat in /proc/[0-9]*/stat; do
        read -r line < "$stat" || continue
        id=${line%% *}
        set -f; set -- ${line##*) }; set +f
        case $family in
            *" $id "*) ;;
            *" $2 "* | *" $4 "*) kill -s STOP "$id"; family="$family$id " grown=yes ;;
        esac
    done
done
kill -s KILL -- "-$leader" $family
"#;

/// Dropping it calls the watch off.
pub(super) struct Watchdog(Child);

impl Watchdog {
    /// `None` on a system with no shell.
    pub(super) fn start() -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        // In a group of its own, Ctrl-C does not reach it.
        shell.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().ok().map(Self)
    }

    pub(super) fn watch(&mut self, leader: u32) {
        if let Some(pipe) = &mut self.0.stdin {
            let _ = pipe.write_all(format!("{leader}\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
