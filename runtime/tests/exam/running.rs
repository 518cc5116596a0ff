//! What an exam leaves alone, and how it paces itself.

use crate::{builder, cases, member, report};
use selfknow::exam::Exam;
use selfknow::{
    Bot, Caller, Chat, ChatModel, Entry, Error, Per, Progress, Provider, Restriction, Script,
};
use serde_json::{Value, json};
use std::future::poll_fn;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

const HELLO: &str = "{\"message\": \"hello\", \"tool\": null}\n";

#[test]
fn nothing_of_the_hosts_runs_and_no_guard_is_spent() {
    let runs = Arc::new(AtomicUsize::new(0));
    let count = || {
        let runs = runs.clone();
        move || _ = runs.fetch_add(1, SeqCst)
    };
    let (handled, checked, observed, followed) = (count(), count(), count(), count());
    let once = Restriction::cooldown(1, Duration::from_secs(3600), Per::Person);
    let look = Entry::tool("look", "Look around.").read_only().with_restriction(once.clone());
    let look = look.with_restriction(Restriction::async_check(
        move |_| {
            checked();
            async { true }
        },
        "in daylight",
    ));
    let look = look.with_handler(move |_| {
        handled();
        async {}
    });
    let chat = Chat::new(Script::new().says("Hello.")).with_persona("You are a DJ.");
    let chat = chat.with_restriction(once).with_turn(move |turn| {
        let followed = followed.clone();
        turn.on_step(move |_| followed())
    });
    let billed = count();
    let builder = builder().observe(move |_| observed()).observe_usage(move |_, _| billed());
    let view = member(builder.entry(look).chat(chat.clone()));

    let model = Script::new().calls("look", "{}").calls("look", "{}").calls("skip_song", "{}");
    let (exam, case) =
        (Exam::new(model.clone()), cases(r#"{"message":"next","tool":"skip_song"}"#));
    assert_eq!(pollster::block_on(exam.run(&view, &case)).unwrap().right(), 1);
    assert_eq!(runs.load(SeqCst), 0);
    assert!(model.requests()[0].starts_with("system: You are a DJ.\n\n# About yourself"));
    assert!(model.requests()[0].contains("[Sent on a "));
    pollster::block_on(view.call("look", "{}")).unwrap();
    assert_eq!(pollster::block_on(chat.answer(&view, "Hi")).unwrap().text(), "Hello.");
}

#[test]
fn each_case_gets_the_prompt_of_its_own_caller() {
    let lines = format!("{HELLO}{}", HELLO.replace("null", r#"null, "caller": "admin""#));
    let model = Script::new().says("Hi.").says("Hi.");
    report(&lines, &model);
    let is_restricted = |request: &String| request.contains("needs the Ban Members permission");
    assert_eq!(Vec::from_iter(model.requests().iter().map(is_restricted)), [true, false]);
}

#[test]
fn a_search_for_more_tools_is_no_answer() {
    let tools = (0..50).map(|at| Entry::tool(format!("tool_{at}"), &format!("Feed animal {at}.")));
    let view = Bot::builder().entries(tools).build().unwrap().view(&Caller::in_dm("ada"));
    let model = Script::new().calls("search_more_tools", json!({ "query": "tool_7" }));
    let exam = Exam::new(model.calls("tool_7", "{}"));
    let case = cases(r#"{"message": "the yak is hungry", "tool": "tool_7"}"#);
    assert_eq!(pollster::block_on(exam.run(&view, &case)).unwrap().right(), 1);
}

/// Answers its first few requests, and leaves the rest waiting.
#[derive(Default)]
struct Stalling(AtomicUsize);

impl ChatModel for Stalling {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, _: Value) -> Result<Value, Error> {
        if self.0.fetch_add(1, SeqCst) >= 2 {
            std::future::pending::<()>().await;
        }
        let usage = json!({ "prompt_tokens": 70, "completion_tokens": 5 });
        Ok(json!({ "choices": [{ "message": { "content": "Hi." } }], "usage": usage }))
    }
}

#[test]
fn a_few_run_at_once_and_an_interruption_keeps_what_there_is() {
    let (model, reports) = (Arc::new(Stalling::default()), Arc::new(Mutex::new(Vec::new())));
    let (asked, heard) = (model.clone(), reports.clone());
    let interruption = poll_fn(move |context| {
        context.waker().wake_by_ref();
        if asked.0.load(SeqCst) == 5 { Poll::Ready(()) } else { Poll::Pending }
    });
    let progress = Progress::new(move |done, _, _| heard.lock().unwrap().push(done));
    let exam = Exam::new(model.clone()).with_jobs(3).with_progress(progress).until(interruption);
    let (view, cases) = (member(builder()), cases(&HELLO.repeat(10)));
    fn sendable<F: Send>(future: F) -> F {
        future
    }
    let report = pollster::block_on(sendable(exam.run(&view, &cases))).unwrap();
    assert_eq!((report.right(), report.unanswered(), report.usage().total()), (2, 8, 150));
    assert_eq!((model.0.load(SeqCst), &**reports.lock().unwrap()), (5, &[0, 1, 2, 10][..]));
    assert!(report.to_string().contains("The exam stopped with 8 cases not run."));
    assert!(!report.reaches(50.0));
}

#[test]
fn a_model_that_never_answers_is_given_up_on() {
    let model = Script::new();
    let report = report(&HELLO.repeat(100), &model);
    assert_eq!((model.requests().len(), report.total(), report.reaches(0.0)), (8, 0, false));
    assert!(report.to_string().starts_with("No case was answered"));
}

#[cfg(feature = "cli")]
#[test]
fn a_hosts_own_exam_subcommand_keeps_its_name() {
    use clap::{Args, Command};
    let parser =
        selfknow::cli::Cli::augment_args(Command::new("host")).subcommand(Command::new("exam"));
    assert_eq!(
        parser.clone().try_get_matches_from(["host", "exam"]).unwrap().subcommand_name(),
        Some("exam")
    );
    parser.try_get_matches_from(["host", "examine", "--url", "u", "--model", "m"]).unwrap();
}
