//! Ending the descendants that left a program's process group, as `timeout` and test runners do.

use rustix::process::{Pid, Signal, getpid, kill_process};
use std::collections::BTreeSet;
use std::fs;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

/// Bounds the chase of processes that fork as fast as they are stopped.
const MAX_ROUNDS: usize = 64;

/// What `/proc` calls the pipe, the same in every process that holds it.
pub(super) fn pipe_name(pipe: &impl AsRawFd) -> Option<PathBuf> {
    fs::read_link(format!("/proc/self/fd/{}", pipe.as_raw_fd())).ok()
}

/// Kills every process in the session that `leader` started, every orphan that still prints to its
/// `pipe`, and every descendant of those.
pub(super) fn kill(leader: u32, pipe: Option<&Path>) {
    let Ok(leader) = i32::try_from(leader) else {
        return;
    };
    // Stop them first: a killed parent's children lose the link by which they are found.
    let mut family = BTreeSet::new();
    for _ in 0..MAX_ROUNDS {
        let known = family.len();
        for process in processes() {
            let is_ours = process.session == leader
                || family.contains(&process.parent)
                || pipe.is_some_and(|pipe| process.prints_to(pipe));
            if is_ours && family.insert(process.id) {
                signal(process.id, Signal::STOP);
            }
        }
        if family.len() == known {
            break;
        }
    }
    for id in family {
        signal(id, Signal::KILL);
    }
}

fn signal(id: i32, signal: Signal) {
    // It may have ended since it was listed.
    let _ = Pid::from_raw(id).map(|pid| kill_process(pid, signal));
}

struct Process {
    id: i32,
    parent: i32,
    session: i32,
}

impl Process {
    fn prints_to(&self, pipe: &Path) -> bool {
        let stream = |number| fs::read_link(format!("/proc/{}/fd/{number}", self.id));
        // In a host that closed its own streams, the pipe may have taken their numbers.
        self.id != getpid().as_raw_pid() && [1, 2].into_iter().flat_map(stream).any(|to| to == pipe)
    }
}

fn processes() -> impl Iterator<Item = Process> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // "id (name) state parent group session ..", where the name may hold anything.
        let after_name = str::from_utf8(stat.rsplit(|byte| *byte == b')').next()?).ok()?;
        let mut fields = after_name.split_whitespace();
        Some(Process {
            id,
            parent: fields.nth(1)?.parse().ok()?,
            session: fields.nth(1)?.parse().ok()?,
        })
    })
}
