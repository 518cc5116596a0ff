//! A handler never runs on what its schema forbids.

use crate::{assert_says, member, outcome};
use pollster::block_on;
use selfknow::{Bot, Call, Entry};
use serde_json::{Value, json};

fn bot(schema: Value) -> Bot {
    let tools = json!([
        { "name": "set", "description": "Store a value.", "inputSchema": schema },
        { "name": "get", "description": "Fetch a value." },
    ]);
    Bot::builder().entries(Entry::import(tools, async |_, _: Call| "ran").unwrap()).build().unwrap()
}

fn runs(bot: &Bot, arguments: &Value) -> bool {
    block_on(bot.view(&member()).call("set", &arguments.to_string())).is_ok()
}

fn around(schema: &Value) -> Value {
    let definitions = json!({ "short": { "maxLength": 3 }, "never": false });
    json!({ "properties": { "v": schema }, "required": ["v"], "$defs": definitions })
}

#[test]
fn each_keyword_lets_one_value_through_and_stops_another() {
    let cases = json!([
        [{ "not": { "const": "root" } }, "ada", "root"],
        [{ "not": { "const": [1] } }, [2], [1.0]],
        [{ "type": "integer", "not": { "const": 0 } }, "1", "0"],
        [{ "allOf": [{ "not": { "const": "root" } }, { "enum": ["root", "ada"] }] }, "ADA", "ROOT"],
        [{ "oneOf": [{ "minimum": 5 }, { "multipleOf": 2 }] }, 7, 6],
        [{ "oneOf": [{ "const": "a" }, { "enum": ["a", "b"] }] }, "b", "a"],
        [{ "if": { "minimum": 10 }, "then": { "multipleOf": 10 }, "else": { "minimum": 5 } }, 20, 21],
        [{ "if": { "minimum": 10 }, "else": { "minimum": 5 } }, 5, 4],
        [{ "contains": { "const": 1 } }, [2, 1], [2]],
        [{ "contains": { "const": 1 }, "minContains": 0, "maxContains": 1 }, [], [1, 1]],
        [{ "propertyNames": { "maxLength": 2 } }, { "ab": 1 }, { "abc": 1 }],
        [{ "dependentRequired": { "card": ["cvc"] } }, { "cvc": 1 }, { "card": 1 }],
        [{ "dependentSchemas": { "a": { "maxProperties": 1 } } }, { "b": 1, "c": 1 }, { "a": 1, "c": 1 }],
        [{ "dependencies": { "card": ["cvc"] } }, { "card": 1, "cvc": 1 }, { "card": 1 }],
        [{ "anyOf": [{ "properties": { "a": true } }], "unevaluatedProperties": false }, { "a": 1 }, { "b": 1 }],
        [{ "allOf": [{ "prefixItems": [true] }], "unevaluatedItems": false }, [1], [1, 2]],
        [{ "items": [true], "additionalItems": false }, [1], [1, 2]],
        [{ "properties": { "a": { "minimum": 1 } }, "patternProperties": { "a": { "maximum": 2 } } }, { "a": 2 }, { "a": 3 }],
        [{ "uniqueItems": true }, [1, 2], [1, 1.0]],
        [{ "$ref": "#/$defs/short", "maxLength": 9 }, "abc", "abcd"],
        [{ "items": { "$ref": "#/$defs/never" } }, [], [1]],
        [{ "pattern": "^(?!\\.)(?!.*\\.\\.)[a-z.()]+$" }, "a.(b)", "a..b"],
        [{ "pattern": "^(?=.*\\d)\\w+$" }, "a1", "ab"],
        [{ "pattern": "^\\S+$" }, "ab", "a\u{a0}b"],
    ]);
    for case in cases.as_array().unwrap() {
        let bot = bot(around(&case[0]));
        assert_eq!([1, 2].map(|at| runs(&bot, &json!({ "v": case[at] }))), [true, false], "{case}");
    }
}

#[test]
fn keywords_at_the_root_hold_too() {
    for rule in [
        json!({ "not": { "required": ["a", "b"] } }),
        json!({ "maxProperties": 1 }),
        json!({ "dependentRequired": { "b": ["c"] } }),
        json!({ "if": { "required": ["b"] }, "then": false }),
    ] {
        let mut schema = rule.clone();
        schema["properties"] = json!({ "a": {}, "b": {} });
        let bot = bot(schema);
        assert!(
            runs(&bot, &json!({ "a": 1 })) && !runs(&bot, &json!({ "a": 1, "b": 1 })),
            "{rule}"
        );
    }
}

#[test]
fn a_property_that_nothing_fits_is_refused() {
    let bot = bot(json!({ "properties": { "a": true, "b": false } }));
    assert!(runs(&bot, &json!({ "a": 1 })) && !runs(&bot, &json!({ "b": 1 })));
}

#[test]
fn a_schema_that_cannot_be_enforced_costs_that_tool_alone() {
    for (schema, cause) in [
        (json!({ "not": { "pattern": "^(a)\\1$" } }), "back-reference"),
        (json!({ "patternProperties": { "\\p{L}": true } }), "Unicode class"),
        (json!({ "$dynamicRef": "#node" }), "`$dynamicRef`"),
        (json!({ "$id": "other", "items": { "$ref": "#/$defs/short" } }), "inner `$id`"),
    ] {
        let bot = bot(around(&schema));
        let view = bot.view(&member());
        assert_says(outcome(view.call("set", r#"{"v": 1}"#)), &["its arguments cannot be checked"]);
        assert_eq!(outcome(view.call("get", "")), "ran");
        assert_says(bot.check().unwrap_err(), &["tool `set` is switched off", cause]);
    }
}
