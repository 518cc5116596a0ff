//! The subcommands that face models: `tools` and `mcp`.

use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

const BOT: &str = env!("CARGO_BIN_EXE_demo-bot");

fn run(arguments: &str, input: &str) -> Output {
    let mut command = Command::new(BOT);
    command.args(arguments.split(' ')).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn tools(flags: &str) -> Value {
    let output = run(&format!("tools --format {flags}"), "");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn tools_prints_every_format_for_this_caller() {
    let formats = [
        ("openai", "/0/function/parameters"),
        ("openai --strict", "/0/function/parameters"),
        ("openai-responses", "/0/parameters"),
        ("openai-responses --strict", "/0/parameters"),
        ("anthropic", "/0/input_schema"),
        ("anthropic --strict", "/0/input_schema"),
        ("gemini", "/0/functionDeclarations/0/parametersJsonSchema"),
        ("mcp", "/0/inputSchema"),
    ];
    for (format, schema) in formats {
        let member = tools(format);
        assert_eq!(member.pointer(schema).unwrap()["type"], "object");
        assert_eq!(member.to_string().contains(r#""strict":true"#), format.ends_with("strict"));
        assert!(!member.to_string().contains("warn_member"));
        assert!(tools(&format!("{format} --as admin")).to_string().contains("warn_member"));
    }
}

#[test]
fn the_queue_has_an_output_schema() {
    let tools = tools("mcp");
    let queue = tools.as_array().unwrap().iter().find(|it| it["name"] == "get_queue").unwrap();
    assert_eq!(queue["outputSchema"]["properties"]["paused"]["type"], "boolean");
}

#[test]
fn strict_is_refused_where_there_is_no_such_mode() {
    for format in ["gemini", "mcp"] {
        let output = run(&format!("tools --strict --format {format}"), "");
        assert!(!output.status.success() && output.stdout.is_empty());
        assert!(String::from_utf8_lossy(&output.stderr).contains("has no strict"));
    }
}

#[test]
fn mcp_answers_what_was_piped_in_and_prints_nothing_else() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let list =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": { "_meta": meta } });
    let output = run("mcp", &format!("{list}\r\n"));
    let response: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(response["result"]["tools"], tools("mcp"));
    assert!(output.status.success());

    let output = run("mcp", "");
    assert!(output.status.success() && output.stdout.is_empty());
}

#[test]
fn mcp_answers_a_line_that_is_not_json_and_goes_on() {
    let ping = r#"{"jsonrpc":"2.0","id":7,"method":"ping"}"#;
    let output = run("mcp", &format!("{{\"jsonrpc\":\n\n\u{feff}{ping}"));
    let lines = String::from_utf8(output.stdout).unwrap();
    let answers: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        json!([answers.len(), answers[0]["error"]["code"], answers[1]["id"]]),
        json!([2, -32700, 7])
    );
}

#[cfg(feature = "workspace")]
#[test]
fn the_instructions_fit_and_claim_no_chat() {
    let client = json!({ "name": "test", "version": "1" });
    let params =
        json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client });
    let hello = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
    let output = run("--workspace . mcp", &format!("{hello}\n"));
    let response: Value = serde_json::from_slice(&output.stdout).unwrap();
    let instructions = response["result"]["instructions"].as_str().unwrap();
    assert!(
        instructions.chars().count() <= 2048 && instructions.contains("read_file"),
        "{instructions}"
    );
    for claim in ["messages", "attachments", "/help", "/play", "cannot see"] {
        assert!(!instructions.replace("direct messages", "").contains(claim), "{instructions}");
    }
}

#[test]
fn a_server_that_cannot_be_started_is_named_with_the_cause() {
    let output = run("--mount files=no-such-program about", "");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.starts_with(
            "error: `files` is unavailable: its server cannot be reached\ncaused by: "
        ),
        "{said}"
    );
}

#[test]
#[ignore = "needs node and npm, and installs the SDK and the filesystem server"]
fn the_typescript_sdk_drives_mcp() {
    let folder = tempfile::tempdir().unwrap();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/typescript");
    for file in ["package.json", "client.mjs"] {
        std::fs::copy(source.join(file), folder.path().join(file)).unwrap();
    }
    let succeeds = |program: &str, arguments: &[&str]| {
        Command::new(program).args(arguments).current_dir(&folder).status().unwrap().success()
    };
    assert!(succeeds("npm", &["install", "--ignore-scripts", "--no-audit", "--no-fund"]));
    assert!(succeeds("node", &["client.mjs", BOT]));
}

#[test]
#[cfg(not(feature = "chat"))]
fn a_build_without_chat_says_how_to_get_it() {
    let output = run("chat", "");
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("--features chat"));
}
