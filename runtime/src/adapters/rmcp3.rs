//! Serves a view over the Model Context Protocol, with rmcp 3.
//!
//! ```no_run
//! use selfknow::{Bot, Caller, rmcp3::Server};
//!
//! # async fn serve(bot: Bot) -> std::io::Result<()> {
//! Server::new(bot.view(&Caller::in_dm("me"))).serve_stdio().await
//! # }
//! ```

pub use rmcp;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{QuitReason, RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use selfknow::{Entry, ErrorKind, View, mcp};
use serde_json::Value;
use std::io;

/// A view as an MCP server: its tools, with the About block as the instructions. It is an
/// [`rmcp::ServerHandler`], so any of rmcp's transports can carry it.
///
/// Every client acts as the view's caller. A tool that is refused, fails or is given bad arguments
/// answers with an `isError` result, which the model reads; an unknown one is a protocol error.
#[derive(Clone, Debug)]
pub struct Server {
    view: View,
    identity: Implementation,
}

impl Server {
    /// A server that is named after the running program.
    pub fn new(view: View) -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let name = program.file_stem().map_or("bot".into(), |name| name.to_string_lossy());
        Self { view: view.unattended(), identity: Implementation::new(name, "0.0.0") }
    }

    /// Sets the name and version that clients show.
    #[must_use]
    pub fn with_identity(self, name: impl Into<String>, version: impl Into<String>) -> Self {
        Self { identity: Implementation::new(name, version), ..self }
    }

    /// Serves on standard input and output until the client closes them. Nothing else may print to
    /// standard output meanwhile.
    ///
    /// It runs on the current Tokio runtime or, where there is none, starts its own.
    pub async fn serve_stdio(self) -> io::Result<()> {
        if tokio::runtime::Handle::try_current().is_ok() {
            return self.stdio().await;
        }
        let on_own_runtime = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let outcome = runtime.block_on(self.stdio());
            // Dropping it would wait for a read of standard input, which cannot be cancelled.
            runtime.shutdown_background();
            outcome
        };
        let (finish, outcome) = tokio::sync::oneshot::channel();
        std::thread::Builder::new().spawn(|| finish.send(on_own_runtime()))?;
        outcome.await.unwrap_or_else(|_| Err(io::Error::other("the MCP server's thread failed")))
    }

    async fn stdio(self) -> io::Result<()> {
        match self.serve(rmcp::transport::stdio()).await {
            Ok(running) => match running.waiting().await? {
                QuitReason::JoinError(error) => Err(error.into()),
                _ => Ok(()),
            },
            // Some clients start a server only to ask what it supports.
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(self.identity.clone())
            .with_instructions(self.view.about())
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        tool(self.view.find_tool(name).ok()?).ok()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.view.tools().iter().map(|entry| tool(entry)).collect::<Result<_, _>>()?;
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = self.view.find_tool(&request.name).err();
        let unknown = unknown.filter(|error| error.kind() == ErrorKind::Unknown);
        let arguments = Value::from(request.arguments.unwrap_or_default()).to_string();
        let outcome =
            context.ct.run_until_cancelled(self.view.call(&request.name, &arguments)).await;
        let result = match outcome.ok_or_else(|| internal("The call was cancelled."))? {
            Ok(reply) => CallToolResult::success(
                serde_json::from_value(mcp::content(&reply).into()).map_err(internal)?,
            ),
            Err(error) if unknown.is_some() => {
                return Err(ErrorData::invalid_params(error.to_string(), None));
            }
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }
}

fn tool(entry: &Entry) -> Result<Tool, ErrorData> {
    serde_json::from_value(mcp::tool(entry).map_err(internal)?).map_err(internal)
}

fn internal(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}
