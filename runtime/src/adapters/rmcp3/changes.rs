//! Tells a client when its own lists change, and so nothing of what it may not see.

use super::handler::{can_ask, tools};
use super::resources;
use super::server::Server;
use rmcp::RoleServer;
use rmcp::model::{Extensions, Tool};
use rmcp::service::{NotificationContext, SubscriptionContext};
use selfknow::{Caller, View};
use serde_json::Value;
use std::sync::{Mutex, PoisonError};
use tokio::task::JoinSet;

/// The tasks of one session. rmcp drops a session's server when it ends, and that stops them.
#[derive(Default)]
pub(super) struct Watchers(Mutex<JoinSet<()>>);

impl Clone for Watchers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// One client's lists, as it was last told of them.
struct Watch {
    server: Server,
    request: Extensions,
    can_ask: bool,
    seen: Lists,
}

struct Lists {
    /// Taken first, so that no change falls between it and the lists.
    moment: View,
    tools: Vec<Tool>,
    resources: Vec<Value>,
}

struct Changed {
    tools: bool,
    resources: bool,
}

impl Server {
    /// For a client of revision 2026-07-28 or later.
    pub(super) async fn tell_subscriber(&self, subscription: &SubscriptionContext) {
        let (request, sink) = (subscription.request_context(), subscription.sink());
        let can_ask = can_ask(request.client_capabilities());
        let Some(mut watch) = Watch::new(self, request.extensions.clone(), can_ask) else { return };
        while let Some(Some(changed)) = request.ct.run_until_cancelled(watch.next()).await {
            // The sink refuses what the client did not ask for.
            if changed.tools {
                let _ = sink.notify_tool_list_changed().await;
            }
            if changed.resources {
                let _ = sink.notify_resource_list_changed().await;
            }
        }
    }

    /// For one that opened with `initialize`.
    pub(super) fn tell_session(&self, opened: NotificationContext<RoleServer>) {
        let (peer, request) = (opened.peer, opened.extensions);
        let can_ask = can_ask(peer.peer_info().map(|client| client.capabilities.clone()));
        let Some(mut watch) = Watch::new(self, request, can_ask) else { return };
        let mut tasks = self.watchers.0.lock().unwrap_or_else(PoisonError::into_inner);
        while tasks.try_join_next().is_some() {}
        tasks.spawn(async move {
            while let Some(changed) = watch.next().await.filter(|_| !peer.is_transport_closed()) {
                if changed.tools {
                    let _ = peer.notify_tool_list_changed().await;
                }
                if changed.resources {
                    let _ = peer.notify_resource_list_changed().await;
                }
            }
        });
    }
}

impl Watch {
    fn new(server: &Server, request: Extensions, can_ask: bool) -> Option<Self> {
        let seen = Lists::new(server, &request, can_ask)?;
        Some(Self { server: server.clone(), request, can_ask, seen })
    }

    /// `None` once the client's credentials are no longer valid.
    async fn next(&mut self) -> Option<Changed> {
        self.server.bot.changed_since(&self.seen.moment).await;
        let now = Lists::new(&self.server, &self.request, self.can_ask)?;
        let before = std::mem::replace(&mut self.seen, now);
        Some(Changed {
            tools: before.tools != self.seen.tools,
            resources: before.resources != self.seen.resources,
        })
    }
}

impl Lists {
    fn new(server: &Server, request: &Extensions, can_ask: bool) -> Option<Self> {
        let moment = server.bot.view(&Caller::in_dm(""));
        let view = server.view(request, can_ask)?;
        Some(Self {
            moment,
            tools: tools(&view).unwrap_or_default(),
            resources: resources::list(&view),
        })
    }
}
