//! Tools that models call.

use crate::{assert_omits, assert_says, builder, member, outcome, view};
use schemars::JsonSchema;
use selfknow::{Attachment, Builder, Caller, Json, Part, Reply, handlers, tool};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Order {
    Newest,
    Oldest,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Filter {
    /// Who wrote it.
    author: String,
    /// The fewest stars.
    stars: Option<u8>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum When {
    Once,
    Daily,
}

/// Plan a search.
#[tool]
fn plan(
    /// How often it runs.
    when: When,
) -> String {
    format!("{when:?}")
}

#[test]
fn a_wrong_tag_is_named() {
    assert_eq!(call("plan", r#"{"when": {"kind": "Daily"}}"#), "Daily");
    let error = call("plan", r#"{"when": {"kind": "weekly"}}"#);
    assert_says(error, &[r#"`when.kind` must be "once" or "daily", not "weekly""#]);
}

/// Search the notes.
#[tool(read_only)]
fn search(
    runs: &AtomicU32,
    /// What to look for.
    text: String,
    /// The most results.
    #[range(1, 50)]
    #[default(5)]
    limit: u32,
    /// Whether case matters.
    exact: Option<bool>,
    /// What comes first.
    order: Option<Order>,
    /// Labels that must be there.
    tags: Option<Vec<String>>,
    /// Narrows the search.
    filter: Option<Filter>,
) -> String {
    runs.fetch_add(1, Ordering::Relaxed);
    let filter = filter.map(|filter| (filter.author, filter.stars));
    format!("{text}|{limit}|{exact:?}|{order:?}|{tags:?}|{filter:?}")
}

/// Count an author's notes.
#[tool]
fn count(#[flatten] filter: Filter) -> Json<serde_json::Value> {
    Json(json!({ "stars": filter.stars, "author": filter.author }))
}

/// Draw a chart.
#[tool]
async fn chart() -> Result<Vec<Part>, std::io::Error> {
    Ok(vec![Part::text("Here:"), Part::image("image/png", [1, 2])])
}

/// Send the notes and stop.
#[tool(agents("reply"))]
fn send() -> Reply {
    Reply::new("Sent.").with_file(Attachment::new("notes.txt", "a")).end_turn()
}

/// Go wrong.
#[tool]
async fn fail(
    /// Whether to panic.
    loudly: bool,
) -> Result<(), String> {
    assert!(!loudly, "a secret");
    Err("The disk is full.".into())
}

trait Clock: Send + Sync {
    fn hour(&self) -> u8;
}

struct Noon;

impl Clock for Noon {
    fn hour(&self) -> u8 {
        12
    }
}

struct MessageId(u64);
struct Absent;

/// Say what the host gave.
#[tool]
fn whoami(caller: &Caller, clock: &dyn Clock, id: &MessageId, absent: Option<&Absent>) -> String {
    format!("{}|{}|{}|{}", caller.id(), clock.hour(), id.0, absent.is_some())
}

struct Greeter(&'static str);

#[handlers]
impl Greeter {
    /// Say hello.
    #[command(tool, guild_only)]
    async fn greet(
        &self,
        /// Who is greeted.
        whom: &str,
    ) -> String {
        format!("{}, {whom}", self.0)
    }
}

fn bot(runs: Arc<AtomicU32>) -> Builder {
    builder(selfknow::module!())
        .state(runs)
        .state(Arc::new(Noon) as Arc<dyn Clock>)
        .state(Greeter("Hello"))
        .per_call::<MessageId>()
}

fn call(tool: &str, arguments: &str) -> String {
    outcome(view(bot(Arc::default())).call(tool, arguments))
}

#[test]
fn slips_with_one_meaning_are_mended() {
    let sloppy = json!({
        "text": "a", "limit": "7", "exact": "false", "order": "Newest",
        "tags": "[\"x\"]", "filter": "{\"author\": \"b\", \"stars\": \"3\"}",
    });
    assert_eq!(
        call("search", &sloppy.to_string()),
        r#"a|7|Some(false)|Some(Newest)|Some(["x"])|Some(("b", Some(3)))"#
    );
    let nulls = json!({ "text": "a", "limit": null, "order": null, "filter": null });
    assert_eq!(call("search", &nulls.to_string()), "a|5|None|None|None|None");
    for nothing in ["", " ", "{}", "null"] {
        assert_eq!(call("chart", nothing), "Here:\n[image/png, 2 bytes]");
    }
}

#[test]
fn a_string_is_never_reinterpreted() {
    for text in ["5", "null", "true", "[1]", "{\"a\":1}", " padded ", ""] {
        let expected = format!("{text}|5|None|None|None|None");
        assert_eq!(call("search", &json!({ "text": text }).to_string()), expected);
    }
}

#[test]
fn no_handler_runs_on_bad_arguments() {
    let runs = Arc::new(AtomicU32::new(0));
    let view = view(bot(runs.clone()));
    for (arguments, phrases) in [
        (r#"{"text": "a""#, &["one JSON object"][..]),
        (r#"["a"]"#, &["one JSON object"]),
        (r#"{"text": "a", "text": "b"}"#, &["given twice"]),
        ("{}", &["`text` is missing"]),
        (r#"{"text": null}"#, &["`text` must be text"]),
        (r#"{"text": 5}"#, &["`text` must be text"]),
        (r#"{"text": "a", "limit": 51}"#, &["`limit`", "1 to 50", "51"]),
        (r#"{"text": "a", "limit": "many"}"#, &["`limit`", "whole number"]),
        (r#"{"text": "a", "limt": 5}"#, &["did you mean `limit`?"]),
        (r#"{"text": "a", "order": "random"}"#, &["`order`", "newest", "oldest"]),
        (r#"{"text": "a", "tags": [1]}"#, &["`tags[0]`"]),
        (r#"{"text": "a", "filter": {"author": "b", "stars": 300}}"#, &["`filter.stars`"]),
        (r#"{"text": "a", "filter": {"author": "b", "star": 3}}"#, &["did you mean `stars`?"]),
    ] {
        assert_says(outcome(view.call("search", arguments)), &[&["Invalid: "], phrases].concat());
    }
    assert_eq!(runs.load(Ordering::Relaxed), 0);
}

#[test]
fn the_schema_holds_the_values_and_not_the_hosts_parameters() {
    let tools = view(bot(Arc::default())).tools();
    let tool = |name| tools.iter().find(|tool| tool.name() == name).unwrap();
    let schema = tool("search").schema();
    assert_eq!(schema["required"], json!(["text"]));
    assert_eq!(
        schema["properties"]["limit"],
        json!({
            "type": "integer", "minimum": 1, "maximum": 50, "default": 5,
            "description": "The most results.",
        })
    );
    assert_omits(schema, &["runs", "$ref"]);
    assert_eq!(tool("count").schema()["required"], json!(["author"]));
    assert_eq!(tool("whoami").schema()["properties"], json!({}));
    assert!(tool("search").is_read_only() && !tool("count").is_read_only());
}

#[test]
fn a_flattened_struct_takes_the_arguments() {
    assert_eq!(call("count", r#"{"author": "b", "stars": "2"}"#), r#"{"author":"b","stars":2}"#);
}

#[test]
fn the_bot_outlives_errors_and_panics() {
    let view = view(bot(Arc::default()));
    let crash = outcome(view.call("fail", r#"{"loudly": true}"#));
    assert_says(&crash, &["Panicked: ", "`fail`"]);
    assert_omits(&crash, &["secret"]);
    assert_eq!(outcome(view.call("fail", r#"{"loudly": false}"#)), "Failed: The disk is full.");
    assert_says(outcome(view.call("serach", "")), &["Unknown: ", "did you mean `search`?"]);
}

#[test]
fn references_come_from_the_host() {
    let view = view(bot(Arc::default()));
    assert_says(outcome(view.call("whoami", "")), &["Failed: ", "`MessageId`", "View::with"]);
    assert_eq!(outcome(view.with(MessageId(7)).call("whoami", "")), "1|12|7|false");
}

#[test]
fn a_reply_carries_files_and_ends_the_turn() {
    let reply = pollster::block_on(view(bot(Arc::default())).call("send", "")).unwrap();
    assert_eq!((reply.files()[0].name(), reply.ends_turn()), ("notes.txt", true));
}

#[test]
fn a_tool_for_another_agent_is_known_and_refused() {
    let view = view(bot(Arc::default()));
    let planner = view.clone().with_agent("planner");
    assert!(planner.tools().iter().all(|tool| tool.name() != "send"));
    assert_says(planner.guide("send"), &["`send`"]);
    assert_says(outcome(planner.call("send", "")), &["Refused: "]);
    assert_eq!(outcome(view.with_agent("reply").call("send", "")), "Sent.");
}

#[test]
fn a_command_that_is_a_tool_shares_its_restrictions() {
    let bot = bot(Arc::default()).build().unwrap();
    let (guild, dm) = (bot.view(&member()), bot.view(&Caller::in_dm("1")));
    assert_eq!(outcome(guild.run("/greet you all")), "Hello, you all");
    assert_eq!(outcome(guild.call("greet", r#"{"whom": "you"}"#)), "Hello, you");
    assert_says(outcome(dm.run("/greet you")), &["servers only"]);
    assert_says(outcome(dm.call("greet", r#"{"whom": "you"}"#)), &["servers only"]);
}
