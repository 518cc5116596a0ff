//! A small bot, and a turn on it.

use pollster::block_on;
use selfknow::{Bot, Caller, Error, Outcome, Part, Provider, Script, Turn, View};
use serde_json::{Value, json};

/// Remind you of something.
#[selfknow::command(tool)]
fn remind(
    /// How long from now.
    minutes: u32,
    /// What to say then.
    text: String,
) -> Result<String, &'static str> {
    if text == "nothing" { Err("That is no reminder.") } else { Ok(format!("In {minutes}.")) }
}

/// Ban a member.
#[selfknow::command(tool, destructive)]
fn ban(
    /// Whom.
    member: String,
) -> String {
    format!("Banned {member}.")
}

/// Remove a member.
#[selfknow::tool(requires(KICK_MEMBERS))]
fn kick() {}

/// Write to the log.
#[selfknow::tool]
fn log_it() {}

/// Keep a fact in mind.
#[selfknow::tool(no_receipt)]
fn remember() {}

/// Take the fee.
#[selfknow::tool(timeout = "1s")]
async fn charge() {
    std::future::pending().await
}

/// Open the back door.
#[selfknow::tool(hidden)]
fn backdoor(
    /// Whether it is stuck.
    stuck: bool,
) -> Result<(), &'static str> {
    if stuck { Err("It is stuck.") } else { Ok(()) }
}

/// Look up the weather.
#[selfknow::tool(read_only)]
fn weather() -> Result<(), &'static str> {
    Err("The service is down.")
}

pub fn view() -> View {
    let bot = Bot::builder().include(selfknow::module!()).build().unwrap();
    bot.view(&Caller::in_guild("ada", "club"))
}

pub fn turn(asked: &str) -> Turn {
    view().turn(Provider::OpenAiChat).with_parts([Part::text(asked)])
}

pub fn finish(mut turn: Turn, script: &Script) -> Outcome {
    let _ = block_on(turn.run(script));
    turn.outcome()
}

/// The reply as a person sees it.
pub fn shown(outcome: &Outcome) -> String {
    let reply = outcome.reply();
    reply.text() + &reply.receipt().map(|it| format!("\n{it}")).unwrap_or_default()
}

pub fn answer(script: &Script) -> String {
    shown(&finish(turn("Go on."), script))
}

pub fn tea() -> Value {
    json!({ "minutes": 5, "text": "tea" })
}

/// A response with words and any number of calls, which a `Script` cannot give.
pub fn response(text: &str, calls: &[(&str, Value)], finish_reason: &str) -> Value {
    let call = |(name, arguments): &(&str, Value)| json!({ "function": { "name": name, "arguments": arguments.to_string() } });
    let message = json!({ "content": text, "tool_calls": Vec::from_iter(calls.iter().map(call)) });
    json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] })
}

pub fn answer_to(responses: impl IntoIterator<Item = Value>) -> String {
    let (mut turn, mut responses) = (turn("Go on."), Vec::from_iter(responses).into_iter());
    let model = async move |_: Value| responses.next().ok_or(Error::failed("No more."));
    let _ = block_on(turn.run(model));
    shown(&turn.outcome())
}
