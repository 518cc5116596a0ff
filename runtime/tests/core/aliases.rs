//! What a tool's Rust types take beyond their schemas, and what they refuse beyond them.

use crate::{assert_omits, assert_says, builder, outcome, view};
use schemars::JsonSchema;
use selfknow::{Provider, View, tool};
use serde::Deserialize;
use serde_json::{Value, json};
use std::net::Ipv4Addr;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(dead_code, reason = "printed")]
enum Mode {
    #[serde(alias = "r", alias = "view")]
    Read,
    #[serde(alias = "rw")]
    Write,
    #[schemars(skip)]
    Root,
    #[serde(alias = "slice")]
    Part(u8),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(dead_code, reason = "printed")]
enum Source {
    #[serde(alias = "net")]
    Host {
        /// What it is called.
        name: String,
        /// Where it is.
        #[serde(alias = "ip")]
        address: Ipv4Addr,
    },
    Disk,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[allow(dead_code, reason = "printed")]
struct Open {
    /// Which file.
    #[serde(alias = "file_path")]
    path: String,
    /// How many lines.
    #[serde(alias = "max")]
    #[schemars(range(max = 9))]
    limit: Option<u8>,
    /// What for.
    mode: Option<Mode>,
    /// Who serves it.
    server: Option<Ipv4Addr>,
    /// Where else to look.
    sources: Option<Vec<Source>>,
}

/// Open a file.
#[tool]
fn open(#[flatten] open: Open) -> String {
    format!("{open:?}")
}

/// Open several.
#[tool]
fn open_all(
    /// Each of them.
    files: Vec<Open>,
    /// Lines to pass over in each.
    skips: Option<Vec<Option<u8>>>,
) -> String {
    format!("{:?} {skips:?}", files.last())
}

fn bot() -> View {
    view(builder(selfknow::module!()))
}

/// The outcome, which is the same for the flattened struct and for the nested one.
#[track_caller]
fn assert_opens(file: Value, phrases: &[&str]) {
    assert_says(outcome(bot().call("open", &file.to_string())), phrases);
    let files = json!({ "files": vec![file; 300] });
    assert_says(outcome(bot().call("open_all", &files.to_string())), phrases);
}

#[test]
fn an_alias_stands_for_its_field_or_variant() {
    assert_opens(json!({ "file_path": "a", "max": "5" }), &[r#"path: "a", limit: Some(5)"#]);
    for (mode, meant) in
        [(json!("view"), "Read"), (json!("rw"), "Write"), (json!({ "slice": 2 }), "Part(2)")]
    {
        assert_opens(json!({ "path": "a", "mode": mode }), &[&format!("Some({meant})")]);
    }
    let sources = json!([{ "kind": "disk" }, { "kind": "net", "name": "b", "ip": "10.0.0.1" }]);
    assert_opens(
        json!({ "path": "a", "sources": sources }),
        &["Host { name: \"b\", address: 10.0.0.1 }"],
    );
}

#[test]
fn an_alias_opens_no_other_door() {
    assert_opens(json!({ "path": "a", "max": 10 }), &["Invalid: ", "limit`", "0 to 9"]);
    assert_opens(json!({ "path": "a", "mode": "root" }), &["Invalid: ", "mode`"]);
    assert_opens(json!({ "path": "a", "file_path": "b" }), &["Invalid: ", "file_path"]);
    assert_opens(json!({ "file_path": "a", "maximum": 1 }), &["Invalid: ", "maximum"]);
    assert_opens(json!({ "file_path": true }), &["Invalid: ", "path` must be text"]);
    assert_opens(json!({ "path": "a", "max": "" }), &["limit: None"]);
}

#[test]
fn a_blank_stands_for_an_optional_value_that_cannot_be_blank() {
    for blank in ["", " ", "null"] {
        let file =
            json!({ "path": "", "limit": blank, "mode": blank, "server": blank, "sources": blank });
        assert_opens(file, &[r#"path: "", limit: None, mode: None, server: None, sources: None"#]);
    }
    assert_eq!(outcome(bot().call("open_all", r#"{"files": [], "skips": ""}"#)), "None None");
    assert_says(outcome(bot().call("open_all", r#"{"files": ""}"#)), &["Invalid: ", "`files`"]);
}

#[test]
fn a_value_that_only_its_type_refuses_is_named() {
    assert_opens(json!({ "path": "a", "server": "10.0" }), &["server` is not valid: invalid IPv4"]);
    let sources = json!([{ "kind": "disk" }, { "kind": "host", "name": "b", "address": "10.0" }]);
    assert_opens(json!({ "path": "a", "sources": sources }), &["sources[1].address` is not valid"]);
}

#[test]
fn an_option_inside_a_type_is_offered_as_a_plain_one_is() {
    let view = bot();
    for provider in [Provider::OpenAiChat, Provider::Anthropic, Provider::Gemini] {
        assert_omits(json!(provider.tools(&view.tools()).unwrap()), &["null"]);
    }
    let strict = Provider::Anthropic.strict_tools(&view.tools()).unwrap();
    assert_eq!(strict[0]["input_schema"]["properties"]["limit"]["type"], "integer");
    assert_eq!(
        strict[1]["input_schema"]["properties"]["skips"]["items"]["type"],
        json!(["integer", "null"])
    );
    let nulls = r#"{"files": [{"path": "a", "limit": null}], "skips": [1, null]}"#;
    assert_says(outcome(view.call("open_all", nulls)), &["limit: None", "[Some(1), None]"]);
}

#[test]
fn a_providers_namespace_is_no_part_of_the_name() {
    for name in ["functions.open", "default_api.open", "default_api:open", " open"] {
        assert_says(outcome(bot().call(name, r#"{"path": "a"}"#)), &["Open {"]);
    }
    for name in ["github.open", "functions.open:0", "open<|channel|>commentary"] {
        assert_says(outcome(bot().call(name, "")), &["Unknown: ", "did you mean `open`?"]);
    }
}
