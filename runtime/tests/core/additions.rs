//! Entries that are added one call at a time.

use fastrand::Rng;
use selfknow::{Bot, Builder, Caller, Entry, Group, Invocation, Restriction, Switch};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

fn builder() -> Builder {
    let servers = Group::new("servers", "Run a place.").with_restriction(Restriction::guild_only());
    Bot::builder().group(servers).entry(Entry::command("first", "Come before the rest."))
}

/// Few names, so that many clash with each other and with those that every bot has.
fn draw(rng: &mut Rng) -> Entry {
    let names = ["help", "get_bot_guide", "approve", "decline", "first", "a", "b", "c", "d", "e"];
    let [name, other] = [(); 2].map(|()| rng.choice(names).unwrap());
    let (command, tool) = (Entry::command(name, "Do a thing."), Entry::tool(name, "Do a thing."));
    let entry = match rng.u8(..9) {
        0 => command.with_aliases([other]),
        1 => command.with_invocations([Invocation::UserMenu(other.to_owned())]),
        2 => command.with_invocations([Invocation::Prefix("!".to_owned())]),
        3 => command.with_group("servers").with_restriction(Restriction::dm_only()),
        4 => tool.destructive(),
        5 => Entry::attachment(name, "Some files").with_mime(["text/plain"]),
        6 => tool,
        _ => command,
    };
    entry.with_handler(async |_| ())
}

#[test]
fn each_addition_fares_as_it_would_in_a_bot_built_with_all_before_it() {
    let mut counts = [0, 0];
    for seed in 0..200 {
        let (rng, bot, mut kept) = (&mut Rng::with_seed(seed), builder().build().unwrap(), vec![]);
        for _ in 0..12 {
            let new = Vec::from_iter((0..rng.u8(1..3)).map(|_| draw(rng)));
            let built = builder().entries([kept.clone(), new.clone()].concat()).build();
            let added = bot.add(new.clone());
            assert_eq!(added.as_ref().err(), built.as_ref().err(), "seed {seed}");
            counts[usize::from(added.is_ok())] += 1;
            kept.extend(new.into_iter().filter(|_| added.is_ok()));
        }
        let whole = builder().entries(kept).build().unwrap();
        assert_eq!((bot.manifest(), bot.warnings()), (whole.manifest(), vec![]), "seed {seed}");
    }
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}

#[test]
fn a_loop_of_additions_looks_at_each_entry_a_few_times() {
    let looks = Arc::new(AtomicUsize::new(0));
    let counter = looks.clone();
    let bot =
        builder().confirm_tools(move |_| counter.fetch_add(1, Ordering::Relaxed) == usize::MAX);
    let bot = bot.build().unwrap();
    for number in 0..500 {
        let tool = Entry::tool(format!("erase_{number}"), "Erase a thing.").destructive();
        bot.add([tool.with_handler(async |_| ())]).unwrap();
    }
    bot.switch_off(Switch::tool("erase_499")).unwrap();
    assert_eq!(bot.view(&Caller::in_dm("ada")).tools().len(), 500);
    assert!(looks.load(Ordering::Relaxed) < 5000, "{looks:?}");
}
