//! Ending the descendants that left a program's process group, as `timeout` and test runners do.

use rustix::process::{Pid, Signal, kill_process};
use std::collections::BTreeSet;
use std::fs;

/// Bounds the chase of processes that fork as fast as they are stopped.
const MAX_ROUNDS: usize = 64;

/// Kills every process in the session that `leader` started, and every descendant of one.
pub(super) fn kill(leader: u32) {
    let Ok(leader) = i32::try_from(leader) else {
        return;
    };
    // Stop them first: a killed parent's children lose the link by which they are found.
    let mut family = BTreeSet::new();
    for _ in 0..MAX_ROUNDS {
        let known = family.len();
        for process in processes() {
            if (process.session == leader || family.contains(&process.parent))
                && family.insert(process.id)
            {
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
