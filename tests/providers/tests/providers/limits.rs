//! What is too much for a provider is said before any request is made.

use crate::rules::*;
use crate::{tool, view_with_schema};
use selfknow::{Entry, Provider};
use serde_json::{Value, json};
use std::sync::Arc;

fn object(count: usize, field: &Value, required: bool) -> Value {
    let names: Vec<_> = (0..count).map(|at| format!("p{at}")).collect();
    let properties: Value = names.iter().map(|name| (name.clone(), field.clone())).collect();
    json!({ "type": "object", "properties": properties, "required": if required { names } else { Vec::new() } })
}

fn refusal(mode: Mode, schema: &Value) -> Option<String> {
    let tools = [tool(&view_with_schema(schema), "imported")];
    mode.tools(&tools).err().map(|problems| problems.to_string())
}

#[test]
fn one_tool_too_many_is_named() {
    for (mode, limit) in [(CHAT, 128), (CHAT_STRICT, 128), (ANTHROPIC_STRICT, 20), (GEMINI, 512)] {
        let tools: Vec<_> =
            (1..=limit + 5).map(|at| Arc::new(Entry::tool(format!("t{at}"), "Do it."))).collect();
        assert!(mode.tools(&tools[..limit]).is_ok());
        let problems = mode.tools(&tools).unwrap_err();
        let message = problems.to_string();
        assert_eq!(problems.iter().count(), 1);
        assert!(message.contains(&format!("tool `t{}`", limit + 1)), "{message}");
        assert!(message.contains(&format!("the limit is {limit}")), "{message}");
    }
}

#[test]
fn strict_sizes_are_refused_just_past_their_limits() {
    let text = json!({ "type": "string" });
    let choices = |count: usize, width: usize| {
        let values: Value = (0..count).map(|at| format!("{at:0width$}")).collect();
        object(1, &json!({ "enum": values }), true)
    };
    type OfSize<'a> = &'a dyn Fn(usize) -> Value;
    let cases: [(Mode, usize, &str, OfSize); 7] = [
        (ANTHROPIC_STRICT, 24, "optional", &|n| object(n, &text, false)),
        (ANTHROPIC_STRICT, 16, "union", &|n| {
            object(n, &json!({ "type": ["string", "null"] }), true)
        }),
        (CHAT_STRICT, 10, "levels", &|n| {
            (0..n).fold(text.clone(), |inner, _| object(1, &inner, true))
        }),
        (CHAT_STRICT, 4999, "fields", &|n| object(1, &object(n, &text, false), true)),
        (CHAT_STRICT, 1000, "choices", &|n| choices(n, 4)),
        (CHAT_STRICT, 50, "one list", &|n| choices(300, n)),
        (CHAT_STRICT, 599, "names and choices", &|n| choices(200, n)),
    ];
    for (mode, most, cause, schema) in cases {
        assert_eq!(refusal(mode, &schema(most)), None);
        let message = refusal(mode, &schema(most + 1)).unwrap();
        assert!(message.contains(cause) && message.contains("`imported`"), "{message}");
    }
}

#[test]
fn unions_that_multiply_are_refused() {
    let union = |at| json!({ "anyOf": [{ "minimum": at }, { "maximum": at }] });
    let all: Value = (0..40).map(union).collect();
    let schema = object(1, &json!({ "type": "number", "allOf": all }), true);
    assert!(refusal(GEMINI, &schema).unwrap().contains("too many combinations"));
    assert_eq!(refusal(CHAT, &schema), None);
}

#[test]
fn a_contradiction_is_refused_where_it_cannot_be_written() {
    let both = json!({ "allOf": [{ "type": "string" }, { "type": "integer" }] });
    assert!(refusal(GEMINI, &object(1, &both, true)).unwrap().contains("no value fits \"p0\""));
}

#[test]
fn anthropic_alone_refuses_some_parameter_names() {
    let schema = json!({ "properties": { "$filter": { "type": "string" } } });
    assert!(refusal(ANTHROPIC, &schema).unwrap().contains("\"$filter\""));
    assert_eq!(refusal(CHAT, &schema), None);
}

#[test]
fn no_tools_give_an_empty_list_and_a_command_is_no_tool() {
    assert!(MODES.iter().all(|mode| mode.tools(&[]).unwrap().is_empty()));
    let command = Arc::new(Entry::command("play", "Play a song."));
    assert!(Provider::Gemini.tools(&[command]).unwrap_err().to_string().contains("not a tool"));
}
