//! What holds with no option set.

use crate::{assert_omits, assert_says, member, outcome, view};
use pollster::block_on;
use selfknow::{
    Attachment, Bot, Builder, Call, Caller, Entry, Error, ErrorKind, Param, ParamKind, Provider,
    Reply, Restriction, Stop, View,
};
use serde_json::{Value, json};
use std::error::Error as _;
use std::future::pending;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};
use std::task::{Context, Waker};
use std::time::Duration;

const SECRET: &str = "postgres://app:secret@db";

/// Erase the notes.
#[selfknow::command(tool, destructive)]
fn wipe(
    /// For the log.
    why: Option<String>,
) -> String {
    format!("Wiped{}.", why.unwrap_or_default())
}

/// Give the door's code.
#[selfknow::tool(read_only)]
fn door() -> Reply {
    Reply::new("4711").ephemeral()
}

type Worded = Result<Result<(), &'static str>, String>;

/// Fail in one of several ways.
#[selfknow::command(tool)]
fn fail(
    /// The number of one.
    way: u8,
) -> Result<Worded, Box<dyn std::error::Error>> {
    match way {
        0 => Ok(Ok(Err("In words."))),
        1 => Ok(Err("In words.".to_owned())),
        2 => Err(Error::failed("In words.").into()),
        3 => Err(std::io::Error::other(SECRET).into()),
        _ => Err(format!("{SECRET}: {}", Error::failed("In words.")).into()),
    }
}

fn builder() -> Builder {
    crate::builder(selfknow::module!())
}

fn calling(name: &str, arguments: Value, times: usize) -> Value {
    let call = json!({ "function": { "name": name, "arguments": arguments.to_string() } });
    json!({ "tool_calls": vec![call; times] })
}

fn token(view: &View, arguments: Value) -> String {
    let waiting = block_on(view.call("wipe", &arguments.to_string())).unwrap_err();
    waiting.confirmation().unwrap().token().to_owned()
}

#[test]
fn a_destructive_tool_asks_wherever_a_model_calls_it_and_nowhere_else() {
    let here = view(builder());
    assert_eq!(outcome(here.run("/wipe")), "Wiped.");
    assert_eq!(outcome(here.run(&format!("/approve-call {}", token(&here, json!({}))))), "Wiped.");
    let answer = block_on(Provider::OpenAiChat.answer(&here, &calling("wipe", json!({}), 1)));
    assert!(answer.unwrap().calls()[0].1.as_ref().unwrap_err().confirmation().is_some());
    assert_says(here.about(), &["asks for approval when a model calls it"]);
    assert_says(outcome(here.clone().unattended().call("wipe", "{}")), &["nobody can be asked"]);

    for unasked in [here.client_asks(), view(builder().run_unasked(|it| it.name() == "wipe"))] {
        assert_eq!(outcome(unasked.call("wipe", "{}")), "Wiped.");
        let descriptions: String = unasked.tools().iter().map(|it| it.description()).collect();
        assert_omits(unasked.about() + &descriptions, &["approval"]);
    }
    token(&view(builder().confirm_destructive()).client_asks(), json!({}));
}

#[test]
fn a_destructive_tool_that_is_added_later_asks_too() {
    let bot = Bot::builder().build().unwrap();
    let hints = [
        json!({}),
        json!({ "readOnlyHint": false }),
        json!({ "readOnlyHint": false, "destructiveHint": false }),
    ];
    for (hints, asks) in hints.into_iter().zip([false, true, false]) {
        let definition = json!([{ "name": "wipe", "annotations": hints }]);
        bot.replace("far", Entry::import(definition, async |_, _: Call| "Wiped.").unwrap())
            .unwrap();
        let view = bot.view(&member());
        let line = asks.then(|| format!("/approve-call {}", token(&view, json!({}))));
        let ran = line.map_or_else(|| outcome(view.call("wipe", "")), |it| outcome(view.run(&it)));
        assert_eq!(ran, "Wiped.");
    }
}

#[test]
fn only_an_error_that_was_written_for_people_is_shown() {
    let (here, outspoken) = (view(builder()), view(builder().show_error_text(|_| true)));
    for way in 0..3 {
        assert_eq!(outcome(here.run(&format!("/fail {way}"))), "Failed: In words.");
    }
    for way in [3, 4] {
        let error = block_on(here.call("fail", &json!({ "way": way }).to_string())).unwrap_err();
        assert_eq!(error.to_string(), "`fail` failed; the bot's log has the cause.");
        assert_says(error.source().unwrap(), &[SECRET]);
        assert_says(outcome(outspoken.run(&format!("/fail {way}"))), &[SECRET]);
    }
}

#[test]
fn nothing_that_a_model_or_a_file_starts_hangs_for_good() {
    let (held, tool) = (Arc::new(RwLock::new(())), |name| Entry::tool(name, "Take a while."));
    let (waiter, _holding) = (held.clone(), held.write().unwrap());
    let slow = async |_| futures_timer::Delay::new(Duration::from_millis(60)).await;
    let entries = [
        tool("handler").with_handler(async |_| pending::<()>().await),
        tool("blocking").with_blocking_handler(move |_| drop(waiter.read())),
        tool("check")
            .with_restriction(Restriction::async_check(|_| pending(), "members only"))
            .with_handler(async |_| ()),
        tool("patient")
            .with_restriction(Restriction::timeout(Duration::from_secs(600)))
            .with_handler(slow),
        Entry::command("typed", "Take a while.").with_handler(slow),
        Entry::attachment("sound", "Recordings")
            .with_extensions(["ogg"])
            .with_handler(async |_| pending::<()>().await),
    ];
    let here = view(Bot::builder().entries(entries).call_time(Duration::from_millis(5)));
    for name in ["handler", "blocking", "check"] {
        assert_says(outcome(here.call(name, "")), &["TimedOut", "stopped after 5 milliseconds"]);
    }
    assert_eq!([outcome(here.call("patient", "")), outcome(here.run("/typed"))], ["", ""]);
    assert_says(&block_on(here.open(Attachment::new("a.ogg", "Ogg")))[0], &["was stopped"]);
}

#[test]
fn a_turn_runs_two_hundred_calls_even_across_an_approval() {
    let ran = Arc::new(AtomicUsize::new(0));
    let count = ran.clone();
    let tick = Entry::tool("tick", "Count one.").with_handler(move |_| {
        count.fetch_add(1, Relaxed);
        std::future::ready(())
    });
    let here = view(builder().entry(tick));
    let mut script = vec![calling("wipe", json!({}), 1), calling("tick", json!({}), 150)];
    let mut model =
        async |_: Value| Ok::<_, Error>(script.pop().unwrap_or(calling("tick", json!({}), 2000)));
    let asked = block_on(here.turn(Provider::OpenAiChat).run(&mut model)).unwrap();
    let mut turn = here.turn(Provider::OpenAiChat).with_max_steps(4);
    block_on(turn.approve(asked.confirmation().unwrap().token())).unwrap();
    let ended = block_on(turn.run(&mut model)).unwrap();
    assert_eq!((ran.swap(0, Relaxed), ended.stop()), (199, Stop::OutOfSteps));
    assert_says(ended.calls().last().unwrap().1.as_ref().unwrap_err(), &["At most 200 calls"]);

    block_on(Provider::OpenAiChat.answer(&here, &calling("tick", json!({}), 2000))).unwrap();
    assert_eq!(ran.load(Relaxed), 200);
}

#[test]
fn a_turn_that_has_seen_a_secret_asks_and_answers_privately() {
    let here = view(builder());
    let mut script = vec![
        json!({ "content": "Gone." }),
        calling("wipe", json!({ "why": "4711" }), 1),
        calling("door", json!({}), 1),
    ];
    let mut model = async |_: Value| Ok::<_, Error>(script.pop().unwrap());
    let asked = block_on(here.turn(Provider::OpenAiChat).run(&mut model)).unwrap();
    let mut question = asked.reply().clone();
    assert!(question.is_ephemeral() && question.text().contains("4711"));
    let buttons = question.take_answer_buttons();
    assert_eq!((buttons.len(), question.buttons().len()), (2, 0));

    let mut turn = here.turn(Provider::OpenAiChat);
    assert!(block_on(turn.decide(buttons[0].command().unwrap())).unwrap());
    assert!(block_on(turn.run(&mut model)).unwrap().reply().is_ephemeral());
}

#[test]
fn an_observer_sees_a_call_that_was_dropped() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let wait = Entry::tool("wait", "Never end.").with_handler(async |_| pending::<()>().await);
    let here = view(builder().entry(wait).observe(move |event| {
        log.lock().unwrap().push((event.name().to_owned(), event.outcome().err().map(Error::kind)));
    }));
    block_on(here.call("door", "")).unwrap();
    let mut context = Context::from_waker(Waker::noop());
    assert!(Box::pin(here.call("wait", "")).as_mut().poll(&mut context).is_pending());
    let expected = [("door".to_owned(), None), ("wait".to_owned(), Some(ErrorKind::CutShort))];
    assert_eq!(*seen.lock().unwrap(), expected);
}

#[test]
fn a_turns_search_gives_way_to_a_tool_of_its_name() {
    let own =
        Entry::tool("search_more_tools", "Look in the shed.").with_handler(async |_| "A rake.");
    let mut turn = view(builder().entry(own)).turn(Provider::OpenAiChat).with_max_tools(2);
    let request = block_on(turn.request()).unwrap().unwrap();
    assert_eq!(request["tools"][0]["function"]["name"], "_search_more_tools");
    assert_says(turn.view().about(), &["call _search_more_tools."]);
    block_on(turn.take(&calling("search_more_tools", json!({}), 1))).unwrap();
    assert_eq!(turn.outcome().calls()[0].1.as_ref().unwrap().text(), "A rake.");
}

#[test]
fn whoever_floods_the_approvals_loses_only_their_own_oldest() {
    let file = Param::new("file", ParamKind::File, "The backup.");
    let import = Entry::command("import", "Load a backup.").with_param(file);
    let import = import.with_restriction(Restriction::confirm()).with_handler(async |_| "Loaded.");
    let bot = builder().entry(import).build().unwrap();
    let [ada, eve] = ["ada", "eve"].map(|id| bot.view(&Caller::in_dm(id)));
    let first = token(&ada, json!({}));
    let flood = Vec::from_iter((0..100).map(|_| token(&eve, json!({}))));
    let live = flood.iter().map(|token| block_on(eve.approve(token)).is_ok());
    assert!(live.eq((0..100).map(|at| at >= 68)));

    let upload = || {
        let asked = block_on(eve.run_with("/import", vec![Attachment::new("a", vec![0; 8 << 20])]));
        asked.unwrap_err().confirmation().unwrap().token().to_owned()
    };
    let flood = [(); 4].map(|()| upload());
    assert_eq!(flood.map(|it| block_on(eve.decline(&it)).is_ok()), [false, false, true, true]);
    assert_eq!(outcome(ada.approve(&first)), "Wiped.");
}

#[test]
fn whoever_floods_the_threads_is_refused_alone() {
    let held = Arc::new(RwLock::new(()));
    let (waiter, _holding) = (held.clone(), held.write().unwrap());
    let slow = Entry::command("slow", "Take a while.").with_blocking_handler(move |call: Call| {
        drop((call.caller().id() == "eve").then(|| waiter.read()));
    });
    let bot = Bot::builder().entry(slow).build().unwrap();
    let [ada, eve] = ["ada", "eve"].map(|id| bot.view(&Caller::in_dm(id)));
    let mut flood = Vec::from_iter((0..64).map(|_| Box::pin(eve.run("/slow"))));
    let mut context = Context::from_waker(Waker::noop());
    assert!(flood.iter_mut().all(|call| call.as_mut().poll(&mut context).is_pending()));
    assert_says(outcome(eve.run("/slow")), &["Refused", "64 files or slow calls"]);
    assert_eq!(outcome(ada.run("/slow")), "");
}
