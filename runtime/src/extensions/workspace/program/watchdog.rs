//! Ending a program and all that it started, when the host says so or itself ends.
//!
//! A killed host runs no code, so another process has to notice. It reads a pipe from the host,
//! which the system closes.

use std::io::{PipeReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Where there is a `/proc`, it also finds what has left the process group, as `timeout` and test
/// runners do: the rest of the session, orphans that still print to the program's pipe, and their
/// descendants. All are stopped first, since a killed parent's children lose the link by which they
/// are found. The rounds are counted, as a program may fork as fast as it is stopped.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
read -r leader && [ "$leader" ] || exit
read -r _
prints_here() {
    [ "$1" != $$ ] && [ "$1" != "$PPID" ] &&
        { [ "/proc/$1/fd/1" -ef /proc/$$/fd/1 ] || [ "/proc/$1/fd/2" -ef /proc/$$/fd/1 ]; }
}
family=" $leader " grown=yes rounds=0
while [ "$grown" ] && [ $((rounds += 1)) -le 64 ]; do
    grown=
    for stat in /proc/[0-9]*/stat; do
        read -r line < "$stat" || continue
        id=${line%% *}
        set -f; set -- ${line##*) }; set +f
        case $family in
            *" $id "*) continue ;;
            *" $2 "* | *" $4 "*) ;;
            *) prints_here "$id" || continue ;;
        esac
        kill -s STOP "$id"; family="$family$id " grown=yes
    done
done
kill -s KILL -- "-$leader" $family
"#;

/// Dropping it ends the program that it watches.
pub(super) struct Watchdog(Child);

impl Watchdog {
    /// `output` is the pipe that the program will print to. `None` on a system with no shell.
    pub(super) fn start(output: &PipeReader) -> Option<Self> {
        let mut shell = Command::new("/bin/sh");
        // In a group of its own, Ctrl-C does not reach it.
        shell.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
        // It holds the pipe only to know it again.
        shell.stdin(Stdio::piped()).stdout(output.try_clone().ok()?).stderr(Stdio::null());
        shell.spawn().ok().map(Self)
    }

    pub(super) fn watch(&mut self, leader: u32) {
        self.tell(&leader.to_string());
    }

    fn tell(&mut self, line: &str) {
        if let Some(pipe) = &mut self.0.stdin {
            let _ = pipe.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.tell("");
        let _ = self.0.wait();
    }
}
