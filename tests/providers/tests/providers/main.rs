//! Providers' formats, MCP and rig, judged by other people's validators, types and clients.

mod approvals;
mod content;
mod dialects;
mod endpoint;
mod fallback;
mod import;
mod large_toolbox;
mod limits;
mod llama;
mod mcp;
mod mcp_live;
mod mcp_mount;
mod memory;
mod options;
mod property;
mod replies;
mod rig;
mod rules;
mod script;
mod shapes;
mod streams;
mod thinking;
mod toolbox;
mod turns;
mod voice;
mod wire;

use selfknow::{Bot, Caller, Entry, Module, View};
use serde_json::Value;
use std::process::Command;
use std::sync::Arc;

fn view_of(module: Module) -> View {
    Bot::builder()
        .include(module)
        .run_unasked(|_| true)
        .build()
        .unwrap()
        .view(&Caller::in_dm("ada"))
}

fn tool(view: &View, name: &str) -> Arc<Entry> {
    view.tools().into_iter().find(|tool| tool.name() == name).unwrap()
}

/// A view with one tool, `imported`, which echoes its arguments.
fn view_with_schema(schema: &Value) -> View {
    let tool = Entry::tool("imported", "Echo the arguments.")
        .with_schema(schema)
        .with_handler(async |call: selfknow::Call| call.arguments().to_string());
    Bot::builder().entry(tool).build().unwrap().view(&Caller::in_dm("ada"))
}

/// The Python of an environment of this name, in which pip has installed these.
fn python_with(name: &str, packages: &[&str]) -> String {
    let folder = format!("{}/python-{name}", env!("CARGO_TARGET_TMPDIR"));
    let python = format!("{folder}/bin/python");
    assert!(Command::new("python3").args(["-m", "venv", &folder]).status().unwrap().success());
    assert!(
        Command::new(&python)
            .args(["-m", "pip", "install", "-q"])
            .args(packages)
            .status()
            .unwrap()
            .success()
    );
    python
}
