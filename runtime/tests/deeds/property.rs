//! Draws turns with any mix of outcomes, stops and languages.

use crate::club::response;
use fastrand::Rng;
use pollster::block_on;
use selfknow::{
    Bot, Caller, Entry, Error, Fate, Outcome, Part, Provider, Reply, Restriction, Stop, View,
};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

/// What a tool does. Each has a name of its own, such as `works3`, and is called once.
const KINDS: [&str; 8] = ["works", "fails", "panics", "barred", "asks", "reads", "ends", "misfed"];
const LOCALES: [&str; 7] = ["en", "de", "es", "ja", "ru", "zh-CN", "zh-TW"];

/// The tools whose handlers were begun.
type Begun = Arc<Mutex<BTreeSet<String>>>;

fn tool(name: &str, begun: &Begun) -> Entry {
    let (own, begun) = (name.to_owned(), begun.clone());
    let entry = Entry::tool(name, "Do as it is called.").with_handler(move |_| {
        begun.lock().unwrap().insert(own.clone());
        std::future::ready(match kind(&own) {
            "fails" => Err("No."),
            "panics" => std::panic::resume_unwind(Box::new("a bug")),
            "ends" => Ok(Reply::new("Over.").end_turn()),
            _ => Ok(Reply::new("Fine.")),
        })
    });
    match kind(name) {
        "barred" => entry.with_restriction(Restriction::owner_only()),
        "asks" => entry.destructive(),
        "reads" => entry.read_only(),
        _ => entry,
    }
}

fn kind(name: &str) -> &str {
    name.trim_end_matches(char::is_numeric)
}

fn view(names: &[String], begun: &Begun, locale: &str) -> View {
    let bot = Bot::builder().entries(names.iter().map(|name| tool(name, begun))).observe(|_| {});
    #[cfg(feature = "translations")]
    let bot = bot.translations(selfknow::Translations::new());
    bot.build().unwrap().view(&Caller::in_dm("ada").with_locale(locale))
}

/// Plays the model and the person. Gives the tools that the model got to ask for, too.
fn play(view: &View, names: &[String], rng: &mut Rng) -> (Outcome, Vec<String>) {
    let start = |steps| view.turn(Provider::OpenAiChat).with_max_steps(steps);
    let steps = rng.usize(2..8);
    let (mut turn, mut asked) = (start(steps).with_parts([Part::text("Go.")]), Vec::new());
    loop {
        let model = async |_: Value| {
            let batch = Vec::from_iter(names[asked.len()..].iter().take(rng.usize(1..4)).cloned());
            let ending = *rng.choice(&["length", "content_filter", "fail"]).unwrap();
            let ending = if rng.u8(..6) == 0 { ending } else { "stop" };
            if ending == "fail" {
                return Err(Error::failed("The provider is down."));
            }
            let calls = Vec::from_iter(batch.iter().map(|name| match kind(name) {
                "misfed" => (&**name, json!({ "unknown": 1 })),
                _ => (&**name, json!({})),
            }));
            let response = response(["All done!", ""][rng.usize(..2)], &calls, ending);
            asked.extend(batch);
            Ok(response)
        };
        let _ = block_on(turn.run(model));
        let outcome = turn.outcome();
        let Some(token) = outcome.confirmation().map(|it| it.token()) else {
            return (outcome, asked);
        };
        turn = start(steps);
        block_on(async {
            if rng.bool() { turn.approve(token).await } else { turn.decline(token).await }
        })
        .unwrap();
    }
}

#[test]
fn the_notes_and_the_receipt_are_the_calls_that_ran() {
    let (mut fates, mut stops) = (HashSet::new(), Vec::new());
    for seed in 0..600 {
        let (rng, begun) = (&mut Rng::with_seed(seed), Begun::default());
        let draw = |number| format!("{}{number}", KINDS[rng.usize(..KINDS.len())]);
        let names = Vec::from_iter((0..seed % 6).map(draw));
        let locale = *rng.choice(&LOCALES).unwrap();
        let (outcome, asked) = play(&view(&names, &begun, locale), &names, rng);

        let (reply, begun) = (outcome.reply(), begun.lock().unwrap());
        let (text, receipt) = (reply.text(), reply.receipt().unwrap_or_default());
        for name in &names {
            let is_change = asked.contains(name) && kind(name) != "reads";
            let is_done = begun.contains(name) && !["fails", "panics"].contains(&kind(name));
            // A notice names what had run in backticks.
            let is_noted = text.replace(&format!("`{name}`"), "").contains(name);
            let deed = outcome.deeds().iter().find(|deed| deed.tool() == name);
            assert_eq!(
                (receipt.contains(name), is_noted, deed.map(|it| it.fate() == Fate::Unknown)),
                (
                    is_change && is_done,
                    is_change && !is_done,
                    is_change.then(|| begun.contains(name) && !is_done && kind(name) == "panics")
                ),
                "seed {seed}, {name} of {names:?}: {text}\n{receipt}"
            );
        }
        if cfg!(feature = "translations") && locale != "en" {
            assert!(!text.contains("Not done") && !text.contains("Cut short"), "{text}");
        }
        fates.extend(outcome.deeds().iter().map(|deed| deed.fate()));
        stops.push(outcome.stop());
    }
    assert_eq!(fates.len(), 6, "{fates:?}");
    for stop in [
        Stop::Done,
        Stop::EndedByTool,
        Stop::OutOfSteps,
        Stop::CutOff,
        Stop::Filtered,
        Stop::Failed,
    ] {
        assert!(stops.contains(&stop), "{stop:?}");
    }
}
