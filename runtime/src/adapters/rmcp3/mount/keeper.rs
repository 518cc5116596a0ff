//! Keeps a group as the server's list is, and connects again when the server is lost.

use super::link::Link;
use super::tools;
use rmcp::model::{ProtocolVersion, SubscriptionFilter, Tool};
use rmcp::service::ClientInitializeError;
use rmcp::transport::IntoTransport;
use rmcp::{
    ClientCacheConfig, ClientLifecycleMode, ClientServiceExt, Peer, RoleClient, ServiceError,
};
use selfknow::{Bot, Entry, Error};
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// How long a server has to start, and to list its tools.
const PATIENCE: Duration = Duration::from_secs(60);
/// How often the list is read unasked: a server over HTTP can go away without a word.
const CHECK_EVERY: Duration = Duration::from_secs(30);
/// The pause before the next try doubles from the first to the second.
const PAUSES: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));

/// People and the model read these, so they hold no address or path.
const UNREACHABLE: &str = "its server cannot be reached";
const CLOSED: &str = "its server has stopped";
const SILENT: &str = "its server does not answer";

type Cause = Box<dyn std::error::Error + Send + Sync>;

struct Outage(&'static str, Option<Cause>);

impl Outage {
    /// An old server may have no revision in common, refuse the new greeting, or exit on it.
    fn is_of_greeting(&self) -> bool {
        self.1.as_ref().is_some_and(|cause| cause.is::<ClientInitializeError>())
    }
}

pub(super) struct Keeper {
    bot: Bot,
    group: String,
    prefix: String,
    link: Arc<Link>,
    report: watch::Sender<Option<Result<(), Error>>>,
    entries: Vec<Entry>,
    shown: Option<Result<Vec<Tool>, &'static str>>,
}

impl Keeper {
    pub(super) fn new(
        bot: &Bot,
        group: &str,
        prefix: &str,
        link: Arc<Link>,
        report: watch::Sender<Option<Result<(), Error>>>,
    ) -> Self {
        let (bot, group, prefix) = (bot.clone(), group.to_owned(), prefix.to_owned());
        Self { bot, group, prefix, link, report, entries: Vec::new(), shown: None }
    }

    pub(super) async fn keep<F, T, Fault, E, A>(mut self, mut open: impl FnMut() -> F)
    where
        F: Future<Output = Result<T, Fault>>,
        T: IntoTransport<RoleClient, E, A>,
        Fault: Into<Cause>,
        E: std::error::Error + Send + Sync + 'static,
    {
        let link = self.link.clone();
        let trying = async {
            let mut pause = PAUSES.0;
            loop {
                let began = tokio::time::Instant::now();
                let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
                let either = ClientLifecycleMode::Auto { preferred_versions, legacy_version: None };
                let Err(mut outage) = self.connect(open(), either).await;
                if outage.is_of_greeting() {
                    Err(outage) = self.connect(open(), ClientLifecycleMode::Initialize).await;
                }
                self.show_outage(outage);
                // One that fails as soon as it has started must not be started without end.
                pause = if began.elapsed() > PAUSES.1 { PAUSES.0 } else { pause };
                sleep(pause).await;
                pause = PAUSES.1.min(pause * 2);
            }
        };
        tokio::select! {
            never = trying => match never as Infallible {},
            () = link.stop.notified() => {}
        }
        drop(open);
        link.set(None);
        let _ = self.bot.replace(&self.group, []);
    }

    async fn connect<T, E, A>(
        &mut self,
        opening: impl Future<Output = Result<T, impl Into<Cause>>>,
        era: ClientLifecycleMode,
    ) -> Result<Infallible, Outage>
    where
        T: IntoTransport<RoleClient, E, A>,
        E: std::error::Error + Send + Sync + 'static,
    {
        let handler = self.link.clone();
        let connecting = async {
            let transport = opening.await.map_err(Into::into)?;
            Ok::<_, Cause>(handler.serve_with_lifecycle(transport, era).await?)
        };
        let client = timeout(PATIENCE, connecting).await.map_err(|_| Outage(SILENT, None))?;
        let client = client.map_err(|cause| Outage(UNREACHABLE, Some(cause)))?;
        let peer = client.peer().clone();
        peer.set_response_cache_config(ClientCacheConfig::disabled()).await;
        self.link.set(Some(peer.clone()));
        let link = self.link.clone();
        tokio::select! {
            biased;
            _ = client.waiting() => Err(Outage(CLOSED, None)),
            never = subscribe(&peer, &link) => match never {},
            outage = self.follow(&peer) => outage,
        }
    }

    async fn follow(&mut self, peer: &Peer<RoleClient>) -> Result<Infallible, Outage> {
        loop {
            match timeout(PATIENCE, peer.list_all_tools()).await {
                Ok(Ok(tools)) => self.show(tools),
                Ok(Err(cause)) if is_of_closing(&cause) => return Err(Outage(CLOSED, None)),
                Ok(Err(cause)) => return Err(Outage(UNREACHABLE, Some(cause.into()))),
                // Some servers do one thing at a time.
                Err(_) if self.link.is_busy() => {}
                Err(_) => return Err(Outage(SILENT, None)),
            }
            let _ = timeout(CHECK_EVERY, self.link.doubt.notified()).await;
        }
    }

    fn show(&mut self, listed: Vec<Tool>) {
        if matches!(&self.shown, Some(Ok(shown)) if *shown == listed) {
            return;
        }
        let offered = tools::entries(&listed, &self.prefix, &self.link);
        let (taken, faults) = tools::put(&self.bot, &self.group, offered);
        (self.entries, self.shown) = (taken, Some(Ok(listed)));
        self.report.send_replace(Some(match faults.is_empty() {
            true => Ok(()),
            false => Err(Error::invalid(format_args!(
                "`{}` lacks some of its server's tools: {}",
                self.group,
                faults.join("; ")
            ))),
        }));
    }

    fn show_outage(&mut self, Outage(reason, cause): Outage) {
        self.link.set(None);
        if self.shown.replace(Err(reason)) != Some(Err(reason)) {
            let off = self.entries.iter().map(|entry| entry.clone().switched_off(reason));
            let _ = self.bot.replace(&self.group, off);
        }
        let error = Error::failed(format_args!("`{}` is unavailable: {reason}", self.group));
        self.report.send_replace(Some(Err(cause.into_iter().fold(error, Error::with_source))));
    }
}

/// A request can meet the end of a stream, in reading or in writing, before the session has ended.
fn is_of_closing(error: &ServiceError) -> bool {
    match error {
        ServiceError::TransportClosed => true,
        ServiceError::TransportSend(sending) => {
            let cause = sending.error.downcast_ref::<io::Error>();
            cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
        }
        _ => false,
    }
}

/// A server of revision 2026-07-28 or later tells of changes only to a client that asks.
async fn subscribe(peer: &Peer<RoleClient>, link: &Link) -> Infallible {
    let must_ask = peer.peer_info().is_some_and(|server| {
        server.protocol_version >= ProtocolVersion::V_2026_07_28
            && server.capabilities.tools.as_ref().is_some_and(|it| it.list_changed == Some(true))
    });
    if !must_ask {
        return std::future::pending().await;
    }
    loop {
        let filter = SubscriptionFilter::builder().tools_list_changed().build();
        if let Ok(mut changes) = peer.listen(filter).await {
            // The list may have changed while nobody listened.
            link.doubt.notify_one();
            while let Ok(Some(_)) = changes.next().await {
                link.doubt.notify_one();
            }
            link.doubt.notify_one();
        }
        sleep(PAUSES.1).await;
    }
}
