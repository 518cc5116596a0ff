//! Existing definitions join a bot.

use crate::replies::damage;
use crate::rules::{ANTHROPIC, CHAT, MODES, RESPONSES};
use crate::{shapes, tool, view_of};
use selfknow::{Bot, Call, Caller, Entry, ErrorKind, Group, Problems, Restriction, View};
use serde_json::{Value, json};

fn import(definitions: impl serde::Serialize) -> Result<Vec<Entry>, Problems> {
    Entry::import(definitions, async |name: String, call: Call| {
        format!("{} ran {name}({})", call.caller().id(), call.arguments())
    })
}

fn view(entries: Vec<Entry>) -> View {
    Bot::builder().entries(entries).build().unwrap().view(&Caller::in_dm("ada"))
}

fn from_mcp() -> Value {
    json!({ "tools": [
        {
            "name": "files.read",
            "description": "Read a document from the archive.",
            "annotations": { "readOnlyHint": true, "destructiveHint": true },
            "inputSchema": {
                "$schema": "http://json-schema.org/draft-07/schema#",
                "type": "object",
                "properties": { "lines": { "$ref": "#/definitions/count" } },
                "required": ["lines"],
                "definitions": { "count": { "type": "integer", "maximum": 9 } },
            },
        },
        { "name": "2fa_reset", "annotations": { "destructiveHint": true }, "inputSchema": { "type": "object" } },
    ] })
}

#[tokio::test]
async fn imported_tools_are_described_checked_and_restricted() {
    let tools = import(from_mcp()).unwrap().into_iter().map(|tool| tool.with_group("archive"));
    let group =
        Group::new("archive", "Look after old papers.").with_restriction(Restriction::guild_only());
    let bot = Bot::builder().group(group).entries(tools).build().unwrap();

    let member = bot.view(&Caller::in_guild("ada", "club"));
    assert!(member.about().contains("archive"));
    assert!(member.guide("document").contains("Read a document from the archive."));
    assert!(
        tool(&member, "files_read").is_read_only() && tool(&member, "_2fa_reset").is_destructive()
    );
    let reply = member.call("files_read", r#"{"lines": "3"}"#).await.unwrap();
    assert_eq!(reply.text(), r#"ada ran files.read({"lines":3})"#);
    let too_many = member.call("files_read", r#"{"lines": 10}"#).await.unwrap_err();
    assert_eq!(too_many.kind(), ErrorKind::Invalid);

    let outsider = bot.view(&Caller::in_dm("bob")).call("_2fa_reset", "").await.unwrap_err();
    assert_eq!(outsider.kind(), ErrorKind::Refused);
    let findings = bot.check().unwrap_err().to_string();
    assert!(
        findings.contains("`_2fa_reset` is blank") && findings.contains("import.rs:"),
        "{findings}"
    );
}

#[test]
fn what_is_exported_comes_back_unchanged() {
    let mut tools = view_of(shapes::ENTRIES).tools();
    // A recursive type is unrolled once more on each trip.
    tools.retain(|tool| !["tree", "filter"].contains(&tool.name()));
    for mode in [CHAT, RESPONSES, ANTHROPIC] {
        let definitions = mode.tools(&tools).unwrap();
        let again = view(import(&definitions).unwrap());
        for (original, definition) in tools.iter().zip(definitions) {
            assert_eq!(mode.tools(&[tool(&again, original.name())]).unwrap(), [definition]);
        }
    }
}

#[test]
fn text_as_editors_save_it_and_sdk_types_give_the_same_tools() {
    let text = format!("\u{feff}\r\n{:#}\r\n", from_mcp()).replace("\n ", "\r\n ");
    let typed: Vec<rmcp::model::Tool> = serde_json::from_value(from_mcp()["tools"].take()).unwrap();
    let exported =
        |entries: Result<_, Problems>| CHAT.tools(&view(entries.unwrap()).tools()).unwrap();
    assert_eq!(exported(import(text)), exported(import(from_mcp())));
    assert_eq!(exported(import(typed)), exported(import(from_mcp())));
}

#[tokio::test]
async fn types_in_capitals_and_bounds_as_text_mean_what_they_say() {
    let word = json!({ "type": "STRING", "minLength": "2", "maxLength": 3.0 });
    let parameters = json!({ "type": "OBJECT", "properties": { "word": word } });
    let view = view(import([json!({ "name": "say", "parameters": parameters })]).unwrap());
    let definition = &ANTHROPIC.tools(&[tool(&view, "say")]).unwrap()[0];
    let word = json!({ "type": "string", "minLength": 2, "maxLength": 3 });
    assert_eq!(definition["input_schema"]["properties"]["word"], word);
    assert_eq!(definition.get("description"), None);
    for (word, fits) in [("a", false), ("abc", true), ("abcd", false)] {
        assert_eq!(view.call("say", &json!({ "word": word }).to_string()).await.is_ok(), fits);
    }
}

#[test]
fn every_unusable_definition_is_reported_with_its_place() {
    let list = json!([{ "name": "fine" }, { "type": "web_search" }, { "function": {} }, 7]);
    let message = import(list).unwrap_err().to_string();
    let causes =
        ["3 problems", "2 is of type \"web_search\"", "3 has no `name`", "4 has no `name`"];
    assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
    assert!(import("[{").unwrap_err().to_string().contains("line 1 column 2"));
    assert!(import(json!({ "name": "alone" })).unwrap_err().to_string().contains("must be a list"));
}

#[tokio::test]
async fn damaged_definitions_never_panic() {
    let whole = json!(CHAT.tools(&view_of(shapes::ENTRIES).tools()).unwrap());
    let (mut rng, mut usable) = (fastrand::Rng::with_seed(5), 0);
    for definition in whole.as_array().unwrap().iter().cycle().take(600) {
        let mut definition = definition.clone();
        damage(&mut definition, &mut rng);
        let built = import([definition]).and_then(|tools| Bot::builder().entries(tools).build());
        let Ok(view) = built.map(|bot| bot.view(&Caller::in_dm("ada"))) else { continue };
        for tool in view.tools() {
            let _ = view.call(tool.name(), "{}").await;
        }
        usable += MODES.iter().filter(|mode| mode.tools(&view.tools()).is_ok()).count();
    }
    assert!(usable > 1000, "{usable}");
}
