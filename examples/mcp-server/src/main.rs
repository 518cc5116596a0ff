//! One MCP service over HTTP, on which each request's token decides what it may see and do.
//!
//! ```text
//! STAFF_TOKEN=.. OWNER_TOKEN=.. cargo run -p mcp-server -- 127.0.0.1:8000
//! ```

mod desk;

use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use selfknow::skills::{Skills, embed};
use selfknow::{Bot, Caller, Problems, rmcp3::Server};
use std::collections::HashMap;

fn bot() -> Result<Bot, Problems> {
    Bot::builder()
        .include(selfknow::module!())
        .state(desk::Desk::new())
        .per_call::<Bot>()
        .skills(Skills::new().with_built_in(embed!("skills/triage")))
        .build()
}

fn token(variable: &str) -> Result<String, String> {
    let token = std::env::var(variable).ok().filter(|token| !token.is_empty());
    token.ok_or_else(|| format!("set {variable} to a long random text"))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let callers = HashMap::from([
        (token("STAFF_TOKEN")?, Caller::in_dm("staff")),
        (token("OWNER_TOKEN")?, Caller::in_dm("owner").with_owner(true)),
    ]);
    let bot = bot()?;
    let server = Server::per_request(&bot, move |request| {
        let header = request.headers.get("authorization")?.to_str().ok()?;
        callers.get(header.strip_prefix("Bearer ")?).cloned()
    });
    let server = server.with_view(move |view| view.with(bot.clone()));
    let service = StreamableHttpService::new(
        move || Ok(server.clone()),
        LocalSessionManager::default().into(),
        StreamableHttpServerConfig::default(),
    );

    let address = std::env::args().nth(1).unwrap_or_else(|| "127.0.0.1:8000".into());
    let listener = tokio::net::TcpListener::bind(address).await?;
    println!("http://{}/mcp", listener.local_addr()?);
    Ok(axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await?)
}

#[test]
fn everything_is_described() -> Result<(), Problems> {
    bot()?.check()
}
