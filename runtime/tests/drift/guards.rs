//! An entry is held back, counted and stopped as every description of it says.

use crate::names;
use fastrand::Rng;
use pollster::block_on;
use selfknow::{
    Bot, Button, Call, Caller, Entry, EntryKind, Error, ErrorKind, Group, Next, Per, Reply,
    Restriction, View,
};
use std::collections::HashSet;
use std::time::Duration;

const SHARERS: [(Per, &str); 4] = [
    (Per::Person, "each person"),
    (Per::Server, "each server"),
    (Per::Channel, "each channel"),
    (Per::Everyone, "everyone together"),
];

/// The same person in the same place, then one who differs in the person, the channel and the server.
fn callers() -> [Caller; 4] {
    [("a", "g", "c"), ("b", "g", "c"), ("c", "g", "d"), ("d", "h", "e")]
        .map(|(id, guild, channel)| Caller::in_guild(id, guild).with_channel(channel))
}

fn draw_bot(rng: &mut Rng) -> Bot {
    let cooldown = Restriction::cooldown(
        rng.u32(2..5),
        Duration::from_secs(3600),
        rng.choice(SHARERS).unwrap().0,
    );
    let guards = [Restriction::confirm(), cooldown, Restriction::timeout(Duration::from_millis(1))];
    let mut entry = if rng.bool() {
        Entry::tool("thingx", "Do a thing.")
    } else {
        Entry::command("thingx", "Do a thing.")
    };
    let mut group = Group::new("things", "Things that go together.");
    for guard in guards {
        match rng.u8(..4) {
            0 => entry = entry.with_restriction(guard),
            1 => group = group.with_restriction(guard),
            _ => {}
        }
    }
    entry = if rng.bool() { entry.destructive() } else { entry };
    entry = if rng.u8(..4) == 0 { entry.with_button(Button::new("More", "/help")) } else { entry };
    let handler = async |call: Call| {
        if call.caller().name() == "patient" {
            // Well past the limit, if there is one.
            futures_timer::Delay::new(Duration::from_millis(
                if call.get::<bool>() == Some(&true) { 60_000 } else { 3 },
            ))
            .await;
        }
    };
    let mut builder =
        Bot::builder().group(group).entry(entry.with_group("things").with_handler(handler));
    builder = match rng.u8(..4) {
        0 => builder.confirm_destructive(),
        1 => builder.run_unasked(|_| true),
        _ => builder,
    };
    if rng.u8(..3) == 0 {
        let stamp = async |call, next: Next| Ok(next.run(call).await?.with_note("stamped"));
        builder = builder.middleware_for(|it| it.name() == "thingx", "is stamped", stamp);
    }
    builder.build().unwrap()
}

/// Says whether it had to be approved.
fn run(view: &View, entry: &Entry) -> (bool, Result<Reply, Error>) {
    let outcome = match entry.kind() {
        EntryKind::Tool => block_on(view.call("thingx", "{}")),
        _ => block_on(view.run("/thingx")),
    };
    match outcome.as_ref().err().and_then(Error::confirmation) {
        Some(asked) => (true, block_on(view.approve(asked.token()))),
        None => (false, outcome),
    }
}

#[test]
fn guards_hold_as_the_guide_the_block_the_tool_and_the_manifest_say() {
    let mut seen = HashSet::new();
    for seed in crate::bots() {
        let fresh = || draw_bot(&mut Rng::with_seed(seed));
        let (bot, [first, others @ ..]) = (fresh(), callers());
        let view = bot.view(&first);
        let entry = bot.entries().into_iter().find(|it| it.name() == "thingx").unwrap();
        let remarks: String = view
            .about()
            .lines()
            .skip_while(|it| !it.contains("Conditions"))
            .filter(|it| names(it, "thingx"))
            .collect();
        let texts = [remarks, view.guide("thingx"), entry.description(), bot.manifest()];
        let says = |phrase: &str| {
            let said = texts.each_ref().map(|text| text.contains(phrase));
            assert!(said == [said[0]; 4], "seed {seed}, {phrase}: {texts:#?}");
            said[0]
        };

        let (was_asked, reply) = run(&view, &entry);
        let reply = reply.unwrap();
        assert_eq!(
            [was_asked, reply.text().contains("stamped")],
            [says("asks for approval"), says("is stamped")],
            "seed {seed}"
        );
        assert_eq!(reply.buttons().len(), texts[1].matches("Buttons: More").count(), "seed {seed}");
        let unattended = view.clone().unattended();
        assert_eq!(unattended.status(&entry).unwrap().is_available(), !was_asked, "seed {seed}");

        let by_client = fresh().view(&first).client_asks();
        assert_eq!(
            run(&by_client, &entry).0,
            by_client.about().contains("asks for approval"),
            "seed {seed}"
        );

        let uses = 1 + (0..6).take_while(|_| run(&view, &entry).1.is_ok()).count();
        let sharing =
            others.iter().take_while(|other| run(&bot.view(other), &entry).1.is_err()).count();
        let who = ["each person", "each channel", "each server", "everyone together"][sharing];
        assert_eq!(
            [says("times every"), says(&format!("{uses} times every hour for {who}"))],
            [uses < 7; 2],
            "seed {seed}"
        );

        let is_limited = says("is stopped after 1 millisecond");
        let patient = fresh().view(&first.with_name("patient")).with(is_limited);
        assert_eq!(
            run(&patient, &entry).1.err().map(|it| it.kind()),
            is_limited.then_some(ErrorKind::TimedOut),
            "seed {seed}"
        );
        seen.extend([
            ("asked", usize::from(was_asked)),
            ("sharing", sharing),
            ("stopped", usize::from(is_limited)),
        ]);
    }
    assert_eq!(seen.len(), 8);
}
