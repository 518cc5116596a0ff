//! What a view with its About block costs when 10,000 servers have 100 sets of overrides, or each
//! its own. The peak memory is read from `/proc`, so it is printed on Linux alone.

use selfknow::{Bot, Caller, Entry, Permissions, Restriction, Settings, View};
use std::hint::black_box;
use std::time::Instant;

const SERVERS: usize = 10_000;

fn main() -> Result<(), selfknow::Problems> {
    let command = |n: usize| {
        let entry = Entry::command(format!("command{n}"), "Do one of many things.")
            .with_group(format!("group{}", n % 8));
        let needs = n.is_multiple_of(5).then(|| Restriction::requires(Permissions::BAN_MEMBERS));
        needs.into_iter().fold(entry, Entry::with_restriction)
    };
    let bot = Bot::builder()
        .entries((0..50).map(command))
        .settings(Settings::new().with("short_term_limit", 20))
        .build()?;
    let caller = |n: usize| {
        Caller::in_guild("1001", n.to_string())
            .with_permissions(Permissions::from_bits(n as u64 / 100 % 2 * 4))
    };
    let callers = Vec::from_iter((0..SERVERS).map(caller));
    // Each server has a value of its own, as when it is read from a database.
    let overrides = |sets: usize| {
        let of = |n: usize| {
            Settings::new()
                .with("short_term_limit", n % sets)
                .with(&format!("switches.groups.group{}", n % sets % 8), false)
        };
        Vec::from_iter((0..SERVERS).map(of))
    };
    let measure = |name: &str, view: &dyn Fn(usize) -> View| {
        let round = |_| {
            let start = Instant::now();
            (0..SERVERS).for_each(|n| drop(black_box(view(n).about())));
            start.elapsed() / SERVERS as u32
        };
        let best = (0..20).map(round).min().unwrap_or_default();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default();
        println!("{name:<18} {best:>10?} {peak}");
    };
    measure("no overrides", &|n| bot.view(&callers[n]));
    for sets in [100, SERVERS] {
        let overrides = overrides(sets);
        measure(&format!("{sets} sets"), &|n| {
            bot.view(&callers[n]).with_settings(&overrides[n]).expect("they are valid")
        });
    }
    Ok(())
}
