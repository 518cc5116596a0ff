//! Providers' formats, MCP and rig, judged by other people's validators, types and clients.

mod approvals;
mod content;
mod dialects;
mod endpoint;
mod import;
mod large_toolbox;
mod limits;
mod llama;
mod mcp;
mod mcp_live;
mod mcp_mount;
mod memory;
mod property;
mod replies;
mod rig;
mod rules;
mod script;
mod shapes;
mod toolbox;
mod turns;

use selfknow::{Bot, Caller, Entry, Module, View};
use serde_json::Value;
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
