//! What the mounted tools share with the task that keeps their connection.

use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult};
use rmcp::service::NotificationContext;
use rmcp::{ClientHandler, Peer, RoleClient, ServiceError};
use selfknow::Error;
use serde_json::Value;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::Notify;

#[derive(Default)]
pub(super) struct Link {
    /// Each call that is under way holds a clone.
    peer: Mutex<Option<Arc<Peer<RoleClient>>>>,
    /// The list may have changed, or the server may be gone.
    pub(super) doubt: Notify,
    pub(super) stop: Notify,
}

impl Link {
    pub(super) fn set(&self, peer: Option<Peer<RoleClient>>) {
        *self.peer() = peer.map(Arc::new);
    }

    pub(super) fn is_busy(&self) -> bool {
        self.peer().as_ref().is_some_and(|peer| Arc::strong_count(peer) > 1)
    }

    pub(super) async fn call(
        &self,
        name: String,
        arguments: Value,
    ) -> Result<CallToolResult, Error> {
        let peer = self.peer().clone();
        let peer =
            peer.ok_or_else(|| Error::refused("This tool's server is down, so it was not run."))?;
        let mut params = CallToolRequestParams::new(name);
        params.arguments = arguments.as_object().cloned();
        match peer.call_tool_once(params).await {
            Ok(CallToolResponse::Complete(result)) => Ok(result),
            Ok(_) => Err(Error::failed(
                "This tool's server asked for input, which cannot be given here.",
            )),
            Err(ServiceError::McpError(error)) => {
                Err(Error::failed(&error.message).with_source(error))
            }
            Err(cause) => {
                self.doubt.notify_one();
                let message =
                    "This tool's server gave no answer, so it is not known whether it ran.";
                Err(Error::failed(message).with_source(cause))
            }
        }
    }

    fn peer(&self) -> MutexGuard<'_, Option<Arc<Peer<RoleClient>>>> {
        self.peer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ClientHandler for Link {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.doubt.notify_one();
    }
}
