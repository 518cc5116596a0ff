//! Keeps a socket open, and acknowledges what comes through it.
//!
//! slack-morphism's listener is not used. It closes a socket before the next is open, acknowledges no
//! envelope that its types cannot read, and tries a bad token for ever.

use super::api::{Api, TIMEOUT};
use super::text;
use futures_util::{SinkExt, StreamExt};
use selfknow::{Error, ErrorKind};
use serde_json::{Value, json};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{Connector, MaybeTlsStream, WebSocketStream};

/// After this much silence the socket is pinged, and after as much again it is taken for dead.
const QUIET: Duration = Duration::from_secs(15);

/// Between tries that come to nothing. A socket that has lived for the longest is replaced at once.
const PAUSES: (Duration, Duration) = (Duration::from_millis(250), Duration::from_secs(30));

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
pub(super) type Receive = Arc<dyn Fn(Value) + Send + Sync>;

/// Gives each envelope to `receive`. It ends only at a refusal that will last.
pub(super) async fn listen(
    api: &Api,
    receive: Receive,
    log: impl Fn(Error),
) -> Result<Infallible, Error> {
    let (mut readers, mut pause) = (JoinSet::new(), Duration::ZERO);
    loop {
        match connect(api).await {
            Ok(socket) => {
                let ((warn, warning), opened) = (oneshot::channel(), Instant::now());
                readers.spawn(read(socket, receive.clone(), warn));
                if warning.await.is_ok_and(|reason| reason == "link_disabled") {
                    return Err(Error::invalid(
                        "Socket Mode is off. Turn it on in the app's settings.",
                    ));
                } else if opened.elapsed() > PAUSES.1 {
                    pause = Duration::ZERO;
                }
            }
            Err(error) if error.kind() == ErrorKind::Invalid => return Err(error),
            Err(error) => log(error),
        }
        while readers.try_join_next().is_some() {}
        sleep(pause).await;
        pause = (pause * 2).clamp(PAUSES.0, PAUSES.1);
    }
}

async fn connect(api: &Api) -> Result<Socket, Error> {
    let (opened, tls) = (api.open_connection().await?, Connector::Rustls(api.tls.clone()));
    let connecting = tokio_tungstenite::connect_async_tls_with_config(
        text(&opened["url"]),
        None,
        true,
        Some(tls),
    );
    match timeout(TIMEOUT, connecting).await {
        Ok(Ok((socket, _))) => Ok(socket),
        Ok(Err(cause)) => Err(Error::failed(format_args!("Slack's socket did not open: {cause}"))),
        Err(_) => Err(Error::failed("Slack's socket did not open in time.")),
    }
}

/// `warn` is told, or dropped, once another socket is needed. This one is still read to its end.
async fn read(mut socket: Socket, receive: Receive, warn: oneshot::Sender<String>) {
    let (mut warn, mut was_pinged) = (Some(warn), false);
    loop {
        let message = match timeout(QUIET, socket.next()).await {
            Ok(Some(Ok(message))) => message,
            Err(_) if !was_pinged && warn.is_some() => {
                was_pinged = true;
                send(&mut socket, Message::Ping(Default::default())).await;
                continue;
            }
            _ => return,
        };
        was_pinged = false;
        let frame: Value =
            message.to_text().ok().and_then(|it| it.parse().ok()).unwrap_or_default();
        if let Some(id) = frame["envelope_id"].as_str() {
            send(&mut socket, Message::text(json!({ "envelope_id": id }).to_string())).await;
            receive(frame);
        } else if let Some(warn) = warn.take_if(|_| frame["type"] == "disconnect") {
            // Nobody listens once the app has stopped.
            let _ = warn.send(text(&frame["reason"]).to_owned());
        }
    }
}

/// If this fails, so does the next read.
async fn send(socket: &mut Socket, message: Message) {
    let _ = timeout(QUIET, socket.send(message)).await;
}
