//! Cooldowns, time limits, middleware and observers.

use crate::{assert_says, builder, member, outcome, view};
use pollster::block_on;
use selfknow::{Attachment, Bot, Call, Caller, Entry, Error, Group, Next, Per, Restriction};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Make a picture.
#[selfknow::command(tool, cooldown(2, "1h"), cooldown(3, "1d", per = server))]
fn draw(
    /// What it shows.
    subject: String,
) -> Result<(), Error> {
    match &*subject {
        "nothing" => Err(Error::invalid("Name something.")),
        "smoke" => Err(Error::failed("The model broke.")),
        _ => Ok(()),
    }
}

struct Dropped<'a>(&'a Mutex<bool>);

impl Drop for Dropped<'_> {
    fn drop(&mut self) {
        *self.0.lock().unwrap() = true;
    }
}

/// Wait for ever.
#[selfknow::tool(timeout = "20ms")]
async fn hang(dropped: &Mutex<bool>) {
    let _held = Dropped(dropped);
    std::future::pending().await
}

/// Recordings, written out
#[selfknow::attachment(mime("audio/*"), cooldown(1, "90s"))]
fn recording(_file: &Attachment) -> &'static str {
    "call me"
}

fn guarded() -> selfknow::Builder {
    builder(selfknow::module!()).state(Mutex::new(false))
}

#[test]
fn a_command_and_its_tool_share_a_count_that_only_real_calls_use() {
    let bot = guarded().build().unwrap();
    let [ada, grace] = ["1", "2"].map(|id| bot.view(&Caller::in_guild(id, "9")));
    for _ in 0..5 {
        assert_says(
            outcome(ada.run("/draw")) + &outcome(ada.run("/draw nothing")),
            &["is missing", "Name something"],
        );
    }
    assert_eq!(outcome(ada.run("/draw smoke")), "Failed: The model broke.");
    assert_eq!(outcome(ada.call("draw", r#"{"subject": "a cat"}"#)), "");
    let refusal = block_on(ada.run("/draw a dog")).unwrap_err();
    let rules = "2 times every hour for each person, and 3 times every day for each server";
    assert_eq!(refusal.to_string(), format!("`/draw` can be used {rules}; try again in 1 hour."));
    assert!(refusal.retry_after().is_some_and(|wait| wait <= Duration::from_secs(3600)));

    // That refusal used none of the server's three, and a change to the bot resets nothing.
    bot.reload(Default::default()).unwrap();
    assert_eq!(outcome(grace.run("/draw a dog")), "");
    assert_says(outcome(bot.view(grace.caller()).run("/draw a dog")), &["try again in 1 day"]);
    assert_eq!(outcome(bot.view(&Caller::in_dm("2")).run("/draw a dog")), "");
}

#[test]
fn a_kinds_cooldown_is_described_and_spares_the_download() {
    let view = view(guarded());
    assert_says(view.about(), &["(once every 1 minute 30 seconds for each person)"]);
    let voice =
        selfknow::Message::new("Ada", "").with_attachment(Attachment::remote("a.ogg", 1, "x"));
    let downloads = Mutex::new(0);
    let download = async |_| {
        *downloads.lock().unwrap() += 1;
        Ok::<_, ()>(vec![1])
    };
    let parts = block_on(view.history_downloading([voice.clone(), voice], download));
    assert_says(format!("{parts:?}"), &["call me", "try again in"]);
    assert_eq!(*downloads.lock().unwrap(), 1);
}

#[test]
fn a_time_limit_drops_the_handler_with_no_async_runtime() {
    let view = view(guarded());
    assert_eq!(
        outcome(view.call("hang", "{}")),
        "TimedOut: `hang` was stopped after 20 milliseconds; it may have done part of its work."
    );
    assert!(*view.get::<Mutex<bool>>().unwrap().lock().unwrap());
}

#[test]
fn a_guard_that_could_not_hold_stops_the_build() {
    let (second, plain) = (Duration::from_secs(1), || Entry::command("go", "Set off."));
    let cases = [
        (plain().with_blocking_handler(|_| ()), Restriction::timeout(second), "make it `async`"),
        (plain().with_handler(async |_| ()), Restriction::timeout(Duration::MAX), "366 days"),
        (plain(), Restriction::confirm(), "no handler here"),
        (plain(), Restriction::cooldown(0, second, Per::Person), "could never run"),
        (plain(), Restriction::cooldown(1, Duration::ZERO, Per::Person), "1 millisecond"),
        (plain().adopted(), Restriction::cooldown(1, second, Per::Person), "another framework"),
        (
            Entry::attachment("a", "Songs").with_mime(["audio/*"]).with_handler(async |_| ()),
            Restriction::confirm(),
            "nobody is asked",
        ),
    ];
    for (entry, guard, mend) in cases {
        let group = Group::new("trips", "Get about.").with_restriction(guard);
        assert_says(
            Bot::builder().group(group).entry(entry.with_group("trips")).build().unwrap_err(),
            &[mend],
        );
    }
}

#[test]
fn middleware_nests_in_order_and_states_its_condition() {
    let note = |word: &'static str| {
        move |call, next: Next| async move { Ok(next.run(call).await?.with_note(word)) }
    };
    let credit = async |call: Call, next: Next| match &*call.arg::<String>("subject")? {
        "gold" => Err(Error::refused("Too dear.")),
        "fire" => panic!("on purpose"),
        _ => next.run(call).await,
    };
    let bot = guarded().middleware(note("outer")).middleware(note("inner"));
    let view = view(bot.middleware_for(|it| it.label() == "/draw", "costs one credit", credit));
    for _ in 0..3 {
        assert_eq!(outcome(view.call("draw", r#"{"subject": "gold"}"#)), "Refused: Too dear.");
    }
    assert_eq!(outcome(view.run("/draw a cat")), "[inner]\n[outer]");
    assert_says(outcome(view.run("/draw fire")), &["Panicked"]);
    for text in [view.about(), view.guide("draw"), view.find_tool("draw").unwrap().description()] {
        assert_says(text, &["costs one credit"]);
    }
}

#[test]
fn an_observer_sees_every_outcome_once_and_cannot_spoil_one() {
    let log = Arc::new(Mutex::new(Vec::new()));
    let seen = log.clone();
    let secret =
        Entry::tool("deploy", "Put the site online.").with_restriction(Restriction::owner_only());
    let bot =
        guarded().entry(secret.with_handler(async |_| ())).confirm_tools(|it| it.name() == "draw");
    let bot = bot.observe(|_| panic!("on purpose")).observe(move |event| {
        let (kind, arguments) =
            (event.outcome().err().map(Error::kind), event.arguments().map(ToString::to_string));
        assert_eq!(event.caller(), &member());
        seen.lock().unwrap().push(format!(
            "{} {} {kind:?} {}",
            event.name(),
            event.entry().is_some(),
            arguments.unwrap_or_default()
        ));
    });
    let view = view(bot);
    for line in ["hello", "/drw\nx", "/draw", "/draw a cat", "/approve-call 1"] {
        outcome(view.run(line));
    }
    outcome(view.call("deploy", "{}"));
    for button in [0, 1] {
        let waiting = block_on(view.call("draw", r#"{"subject": "a"}"#)).unwrap_err();
        outcome(view.run(waiting.reply().buttons()[1 - button].command().unwrap()));
    }
    block_on(view.open(Attachment::new("a.zip", "x")));
    assert_eq!(
        *log.lock().unwrap(),
        [
            "/drw false Some(Unknown) ",
            "/draw true Some(Invalid) ",
            r#"/draw true None {"subject":"a cat"}"#,
            "/approve-call false Some(Refused) ",
            "deploy true Some(Refused) ",
            r#"draw true Some(NeedsApproval) {"subject":"a"}"#,
            "draw true Some(Refused) ",
            r#"draw true Some(NeedsApproval) {"subject":"a"}"#,
            r#"draw true None {"subject":"a"}"#,
            "a.zip false Some(Unknown) ",
        ]
    );
}
