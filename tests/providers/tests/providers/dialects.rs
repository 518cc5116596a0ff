//! Each shape of argument in each dialect.

use crate::rules::*;
use crate::{shapes, tool, view_of, view_with_schema};
use async_openai::types::{chat::ChatCompletionTools, responses::Tool};
use serde_json::{Value, json};

#[test]
fn every_shape_keeps_to_the_rules_or_is_refused_by_name() {
    for entry in view_of(shapes::ENTRIES).tools() {
        for mode in MODES {
            let refusal = match entry.name() {
                "anything" if mode.strict => Some("\"value\" takes any JSON value"),
                "map" if mode.strict => Some("\"points\" is a map"),
                "tuple" if mode.strict => Some("\"pair\" is a tuple"),
                "tree" if [ANTHROPIC_STRICT, GEMINI].contains(&mode) => {
                    Some("\"root.children[]\" is of a recursive type")
                }
                "filter" if mode.strict || mode == GEMINI => Some("is of a recursive type"),
                _ => None,
            };
            match (mode.schema(&entry), refusal) {
                (Ok(schema), None) => {
                    assert_eq!(
                        schema.to_string().contains("\"$ref\":\""),
                        ["tree", "filter"].contains(&entry.name())
                    );
                }
                (Err(problems), Some(cause)) => {
                    let message = problems.to_string();
                    let parts = [cause, &format!("tool `{}`", entry.name()), "shapes.rs:"];
                    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
                }
                (outcome, _) => panic!("{} for {mode:?}: {outcome:?}", entry.name()),
            }
        }
    }
}

#[test]
fn async_openai_reads_the_definitions_and_loses_nothing() {
    fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned>(json: &Value) {
        let typed: T = serde_json::from_value(json.clone()).unwrap();
        assert_eq!(json!(typed), *json);
    }
    let mut tools = view_of(shapes::ENTRIES).tools();
    tools.retain(|tool| !["anything", "filter", "map", "tuple"].contains(&tool.name()));
    for mode in [CHAT, CHAT_STRICT] {
        mode.tools(&tools).unwrap().iter().for_each(round_trip::<ChatCompletionTools>);
    }
    for mode in [RESPONSES, RESPONSES_STRICT] {
        let definitions = mode.tools(&tools).unwrap();
        definitions.iter().for_each(round_trip::<Tool>);
        assert!(definitions.iter().all(|definition| definition["strict"] == mode.strict));
    }
}

#[test]
fn descriptions_reach_the_final_json() {
    let view = view_of(shapes::ENTRIES);
    let expected = [
        ("nested", "Take structs inside a struct.|What to send.|Who else may sign|Years lived."),
        ("optional_enums", "A plain one.|Small: Fits a child.|One with data.|How long to wait."),
        ("shared", "What to do next.|Its place in the plan.|What the doorbell says."),
        ("keywords", "The heading.|The sort of thing.|The layout.|like an annotation|a reference"),
    ];
    for (mode, (name, texts)) in MODES.iter().flat_map(|mode| expected.map(|case| (mode, case))) {
        let json = mode.tools(&[tool(&view, name)]).unwrap()[0].to_string();
        texts.split('|').for_each(|text| assert!(json.contains(text), "{mode:?} {text} {json}"));
    }
}

#[test]
fn parameters_named_like_keywords_stay() {
    let entry = tool(&view_of(shapes::ENTRIES), "keywords");
    let names =
        |schema: &Value| json!(Vec::from_iter(schema["properties"].as_object().unwrap().keys()));
    for mode in MODES {
        let schema = mode.schema(&entry).unwrap();
        assert_eq!(names(&schema), json!(["default", "format", "title", "type"]));
        let inner = names(&schema["properties"]["default"]);
        assert_eq!(inner, json!(["$ref", "minimum", "properties", "title"]));
    }
}

#[tokio::test]
async fn a_refused_bound_is_described_and_still_enforced() {
    let view = view_of(shapes::ENTRIES);
    let fields = |mode: Mode| mode.schema(&tool(&view, "bounded")).unwrap()["properties"].take();
    let anthropic = json!({
        "code": { "description": "A short code.\nAt least 2 characters. At most 4 characters.", "type": "string" },
        "stars": { "default": 3, "description": "Stars to give.\nAt least 1. At most 5.", "type": "integer" },
        "tags": {
            "description": "Labels to add.\nAt most 2 items. No item may repeat.",
            "items": { "type": "string" }, "minItems": 1, "type": "array",
        },
    });
    assert_eq!(fields(ANTHROPIC_STRICT), anthropic);
    assert_eq!(
        fields(CHAT_STRICT)["stars"],
        json!({ "description": "Stars to give.\nDefault: 3.", "maximum": 5, "minimum": 1, "type": ["integer", "null"] })
    );
    assert_eq!(fields(ANTHROPIC)["code"]["maxLength"], 4);

    let beyond = r#"{"stars": 6, "code": "abcde", "tags": ["a", "a"]}"#;
    let error = view.call("bounded", beyond).await.unwrap_err().to_string();
    assert!(["`stars`", "`code`", "`tags`"].iter().all(|name| error.contains(name)), "{error}");
}

#[test]
fn older_spellings_and_odd_formats_are_mended() {
    let old = json!({ "properties": {
        "above": { "type": "number", "minimum": 0, "exclusiveMinimum": true, "required": true },
        "maybe": { "$schema": "x", "type": "string", "nullable": true, "format": "partial-time" },
        "pair": { "type": "array", "items": [{ "type": "string" }], "additionalItems": false },
        "word": { "type": "string", "pattern": "\\bcat" },
    } });
    let entry = tool(&view_with_schema(&old), "imported");
    let new = json!({
        "above": { "type": "number", "exclusiveMinimum": 0 },
        "maybe": { "type": ["string", "null"], "description": "Format: partial-time." },
        "pair": { "type": "array", "prefixItems": [{ "type": "string" }], "items": {}, "maxItems": 1 },
        "word": { "type": "string", "pattern": "\\bcat" },
    });
    assert_eq!(CHAT.schema(&entry).unwrap()["properties"], new);
    let word = &ANTHROPIC_STRICT.schema(&entry).unwrap()["properties"]["word"];
    assert_eq!(word["description"], "Matches the regular expression `\\bcat`.");
}

#[tokio::test]
async fn a_union_at_the_root_is_described_if_it_is_only_a_bound() {
    let either = view_with_schema(&json!({
        "properties": { "id": { "type": "integer" }, "name": { "type": "string" } },
        "anyOf": [{ "required": ["id"] }, { "required": ["name"] }],
    }));
    let shapes = view_with_schema(&json!({
        "oneOf": [{ "properties": { "id": {} } }, { "properties": { "name": {} } }],
    }));
    for mode in MODES {
        let schema = mode.schema(&tool(&either, "imported")).unwrap();
        assert!(schema["description"].as_str().unwrap().contains(r#"{"required":["id"]}"#));
        let refusal = mode.schema(&tool(&shapes, "imported")).unwrap_err().to_string();
        assert!(refusal.contains("make that choice a named parameter"), "{refusal}");
    }
    assert!(either.call("imported", r#"{"id": null, "name": "a"}"#).await.is_ok());
    assert!(either.call("imported", r#"{"id": null, "name": null}"#).await.is_err());
}

/// rig turns on serde_json's `preserve_order` in this crate.
#[test]
fn keys_are_sorted_even_where_serde_json_keeps_their_order() {
    assert_eq!(json!({ "b": 0, "a": 0 }).to_string(), r#"{"b":0,"a":0}"#);
    let entry = tool(&view_of(shapes::ENTRIES), "shared");
    for mode in MODES {
        let mut tools = json!(mode.tools(std::slice::from_ref(&entry)).unwrap());
        let text = tools.to_string();
        tools.sort_all_objects();
        assert_eq!(text, tools.to_string());
    }
}

#[tokio::test]
async fn a_recursive_variant_may_carry_its_tag() {
    let view = view_of(shapes::ENTRIES);
    let arguments = json!({ "unwanted": { "of": { "op": "Not", "of": { "op": "Everything" } } } });
    assert!(jsonschema::is_valid(&CHAT.schema(&tool(&view, "filter")).unwrap(), &arguments));
    view.call("filter", &arguments.to_string()).await.unwrap();
}
