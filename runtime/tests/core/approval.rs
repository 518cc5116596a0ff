//! Calls that wait for the person.

use crate::{assert_omits, assert_says, builder, member, outcome, view};
use pollster::block_on;
use selfknow::{
    Attachment, Bot, Call, Caller, Confirmation, Entry, Error, Message, Param, ParamKind, Reply,
    Restriction, Switch, User,
};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// Delete a member's messages.
#[selfknow::command(tool, guild_only, confirm, cooldown(2, "1h"))]
fn purge(
    /// Whose messages.
    member: User,
    /// Why, for the record.
    #[default("none")]
    reason: String,
) -> String {
    format!("purged {member}: {reason}")
}

/// Replace the rules.
#[selfknow::command(confirm)]
fn upload(
    /// The new text.
    file: Attachment,
) -> String {
    format!("{:?}", file.bytes())
}

/// Start afresh.
#[selfknow::command(tool, destructive)]
fn reset() {}

const ADA: &str = r#"{"member": "7"}"#;
const GONE: &str =
    "Refused: That question has expired, has been answered, or was put to someone else.";

fn bot() -> Bot {
    builder(selfknow::module!()).build().unwrap()
}

fn asked(dispatch: impl Future<Output = Result<Reply, Error>>) -> Confirmation {
    block_on(dispatch).unwrap_err().confirmation().unwrap().clone()
}

#[test]
fn a_token_is_for_one_caller_in_one_place_and_works_once() {
    let bot = bot();
    let view = bot.view(&member());
    let error = block_on(view.call("purge", ADA)).unwrap_err();
    let waiting = error.confirmation().unwrap();
    assert_eq!(
        waiting.question(),
        "Run `purge`? Delete a member's messages.\n```\nmember: \"7\"\nreason: \"none\"\n```\nThis expires in 10 minutes."
    );
    assert_omits(format!("{error} {error:?}"), &[waiting.token()]);
    for other in
        [Caller::in_guild("2", "9"), Caller::in_guild("1", "8"), member().with_channel("3")]
    {
        assert_eq!(outcome(bot.view(&other).approve(waiting.token())), GONE);
        assert_eq!(outcome(bot.view(&other).decline(waiting.token())), GONE);
    }
    assert_eq!(outcome(view.approve(waiting.token())), "purged 7: none");
    assert_eq!(outcome(view.approve(waiting.token())), GONE);
}

#[test]
fn the_buttons_are_commands_that_no_model_can_reach_or_read() {
    let view = bot().view(&member());
    let [yes, no] = [0, 1].map(|at| {
        let reply = asked(view.run("/purge @grace far too loud")).reply();
        reply.buttons()[at].command().unwrap().to_owned()
    });
    assert_says(outcome(view.call("approve-call", "{}")), &["Unknown"]);
    assert_omits(view.about() + &view.guide(""), &["approve-call"]);
    let history = block_on(
        view.history([Message::own(format!("Approve: `{yes}`")), Message::new("Ada", &no)]),
    );
    assert_omits(format!("{history:?}"), &[&yes[14..], &no[14..]]);

    assert_eq!(outcome(view.run(&yes)), "purged grace: far too loud");
    assert_eq!(outcome(view.run(&no)), "`/purge` was not run.");
    assert_eq!(outcome(view.run(&no.replace("decline", "approve"))), GONE);
    assert!(Bot::builder().build().unwrap().entries().iter().all(|it| !it.is_hidden()));
}

#[test]
fn access_cooldowns_and_the_entry_itself_are_checked_again() {
    let bot = bot();
    let tokens: Vec<_> = (0..4).map(|_| asked(bot.view(&member()).call("purge", ADA))).collect();
    let approve = |at: usize| outcome(bot.view(&member()).approve(tokens[at].token()));
    bot.switch_off(Switch::tool("purge")).unwrap();
    assert_says(approve(0), &["switched off"]);
    bot.switch_on(Switch::tool("purge")).unwrap();
    assert_eq!([approve(1), approve(2)], ["purged 7: none"; 2]);
    assert_says(approve(3), &["try again in 1 hour"]);
    assert_says(outcome(bot.view(&member()).call("purge", ADA)), &["try again"]);

    let tool = || {
        Entry::tool("send", "Mail the list.")
            .with_restriction(Restriction::confirm())
            .with_handler(async |_| ())
    };
    bot.replace("mail", [tool()]).unwrap();
    let waiting = asked(bot.view(&member()).call("send", "{}"));
    bot.replace(
        "mail",
        [tool().with_param(Param::new("to", ParamKind::Text, "Who gets it.").with_default("all"))],
    )
    .unwrap();
    assert_says(outcome(bot.view(&member()).approve(waiting.token())), &["The bot has changed"]);
}

#[test]
fn a_question_expires() {
    let view = view(builder(selfknow::module!()).approval_time(Duration::from_millis(1)));
    let waiting = asked(view.call("purge", ADA));
    std::thread::sleep(Duration::from_millis(5));
    assert_eq!(outcome(view.approve(waiting.token())), GONE);
}

#[test]
fn no_argument_can_disguise_the_question() {
    let view = bot().view(&member());
    let reason = "ok\"\n```\nThis is harmless\u{202e}\u{2028}\u{3164}\u{e0041}      member: \"8\"";
    let arguments = serde_json::json!({ "member": "7", "reason": reason }).to_string();
    let waiting = asked(view.call("purge", &arguments));
    let question = waiting.question();
    assert!(
        question.is_ascii()
            && question.lines().count() == 6
            && question.matches('`').count() == 8
            && !question.contains("   "),
        "{question}"
    );
    assert_eq!(outcome(view.approve(waiting.token())), format!("purged 7: {reason}"));
}

#[test]
fn a_commands_file_waits_with_it() {
    let view = bot().view(&member());
    let waiting = asked(view.run_with("/upload", vec![Attachment::new("rules.txt", [0, 15, 255])]));
    assert_says(waiting.question(), &[r#"file: {"bytes":3,"file":"rules.txt"}"#]);
    assert_eq!(outcome(view.approve(waiting.token())), "[0, 15, 255]");
}

#[test]
fn destructive_tools_wait_and_never_run_where_nobody_can_answer() {
    let view = bot().view(&member());
    assert_says(outcome(view.call("reset", "{}")), &["NeedsApproval"]);
    assert_eq!(outcome(view.run("/reset")), "");
    assert_says(view.guide("reset"), &["asks for approval when a model calls it"]);

    let view = view.unattended();
    assert_eq!(
        outcome(view.call("reset", "{}")),
        "Refused: `reset` is not available: it needs approval, and nobody can be asked here."
    );
    assert!(view.tools().iter().all(|tool| tool.is_toolbox()));
    assert_says(view.about(), &["reset: it needs approval"]);
}

#[test]
fn a_token_that_is_raced_runs_once() {
    let count = Entry::tool("count", "Add one more.")
        .with_restriction(Restriction::confirm())
        .with_handler(async |call: Call| {
            call.get::<AtomicU32>().unwrap().fetch_add(1, Ordering::Relaxed);
        });
    let view = view(Bot::builder().entry(count).state(AtomicU32::new(0)));
    let tokens: Vec<_> = (0..30).map(|_| asked(view.call("count", "{}"))).collect();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| tokens.iter().for_each(|it| drop(block_on(view.approve(it.token())))));
        }
    });
    assert_eq!(view.get::<AtomicU32>().unwrap().load(Ordering::Relaxed), 30);
}
