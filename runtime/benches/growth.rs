//! How operations grow when their input is ten times as large.

use selfknow::{Bot, Budget, Caller, Entry, Restriction, telegram, workspace::Workspace};
use std::hint::black_box;
use std::time::{Duration, Instant};

type Measure = fn(usize) -> Duration;

fn main() {
    let operations: [(&str, usize, Measure); 11] = [
        ("about(), by workspace folders", 500, about),
        ("add(), all entries in one call", 100, |size| add(size, size)),
        ("add(), one entry in each call", 100, |size| add(size, 1)),
        ("about_within(), by entries", 1000, about_within),
        ("calls that wait for approval, each of another caller", 1000, approvals),
        ("pages(), by backticks in ever longer runs", 100_000, pages),
        ("verify(), by bytes of prose", 20_000, |size| {
            verify("The quick fox is asleep now. ", size)
        }),
        ("verify(), by bytes with real commands", 20_000, |size| verify("Use /do-1 now. ", size)),
        ("verify(), by bytes with invented commands", 20_000, |size| {
            verify("Use /kick now. ", size)
        }),
        ("verify(), by bytes of nothing but commands", 20_000, |size| verify("/do-1 /kick ", size)),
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
    time(|| {
        entries.chunks(in_each_call).for_each(|some| bot.add(some.to_vec()).unwrap());
        bot.view(&Caller::in_dm("1"))
    })
}

fn about_within(count: usize) -> Duration {
    let grouped = |(n, entry): (usize, Entry)| entry.with_group(format!("group{}", n / 10));
    let entries = commands(count).into_iter().enumerate().map(grouped);
    let view = Bot::builder().entries(entries).build().unwrap().view(&Caller::in_dm("1"));
    time(|| view.about_within(&Budget::tokens(450)))
}

fn approvals(callers: usize) -> Duration {
    let erase = Entry::tool("erase", "Erase all notes.").with_restriction(Restriction::confirm());
    let bot = Bot::builder().entry(erase.with_handler(async |_| ())).build().unwrap();
    time(|| {
        for caller in 0..callers {
            let view = bot.view(&Caller::in_dm(caller.to_string()));
            let asked = pollster::block_on(view.call("erase", "{}")).unwrap_err();
            assert!(asked.confirmation().is_some());
        }
    })
}

fn pages(bytes: usize) -> Duration {
    let runs = (1..=(2 * bytes).isqrt()).map(|length| "`".repeat(length) + " ");
    let text = String::from_iter(runs);
    time(|| selfknow::pages(&text, 2000))
}

fn verify(words: &str, bytes: usize) -> Duration {
    let view = Bot::builder().entries(commands(50)).build().unwrap().view(&Caller::in_dm("1"));
    let reply = words.repeat(bytes / words.len());
    time(|| view.verify(&reply))
}

fn respell(count: usize) -> Duration {
    let bot = Bot::builder().entries(commands(count)).build().unwrap();
    let text: String = (0..count).map(|n| format!("Try /do-{n} now.\n")).collect();
    time(|| assert!(!telegram::respell(&bot, &text).contains('-')))
}
