//! How three operations grow when their input is ten times as large.

use selfknow::{Bot, Caller, Entry, telegram, workspace::Workspace};
use std::hint::black_box;
use std::time::{Duration, Instant};

type Measure = fn(usize) -> Duration;

fn main() {
    let operations: [(&str, usize, Measure); 4] = [
        ("about(), by workspace folders", 500, about),
        ("add(), all entries in one call", 100, |size| add(size, size)),
        ("add(), one entry in each call", 100, |size| add(size, 1)),
        ("telegram::respell, by commands", 500, respell),
    ];
    for (name, size, measure) in operations {
        let [small, large] =
            [size, size * 10].map(|size| (0..3).map(|_| measure(size)).min().unwrap());
        println!("{name}: {small:.2?} at {size}, {large:.2?} at {}", size * 10);
    }
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn commands(count: usize) -> Vec<Entry> {
    let command = |n| Entry::command(format!("do-{n}"), "Do a thing.").with_handler(async |_| ());
    (0..count).map(command).collect()
}

fn about(folders: usize) -> Duration {
    let [root, outside] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let workspace = (0..folders).fold(Workspace::new(&root), |workspace, n| {
        let folder = outside.path().join(format!("library{n}"));
        std::fs::create_dir(&folder).unwrap();
        workspace.with_library(folder)
    });
    let bot = Bot::builder().workspace(workspace).build().unwrap();
    time(|| bot.view(&Caller::in_dm("1")).about())
}

fn add(entries: usize, in_each_call: usize) -> Duration {
    let (bot, entries) = (Bot::builder().build().unwrap(), commands(entries));
    time(|| entries.chunks(in_each_call).for_each(|some| bot.add(some.to_vec()).unwrap()))
}

fn respell(count: usize) -> Duration {
    let bot = Bot::builder().entries(commands(count)).build().unwrap();
    let text: String = (0..count).map(|n| format!("Try /do-{n} now.\n")).collect();
    time(|| assert!(!telegram::respell(&bot, &text).contains('-')))
}
