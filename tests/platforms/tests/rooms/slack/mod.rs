//! A Slack workspace on loopback, with an app in it that was installed from the bot's manifest.

pub mod web;

use crate::stage::{Post, Stage, Who, soon};
use crate::stand_in::StandIn;
use futures_util::{SinkExt, StreamExt};
use selfknow::{Builder, Chat, Error, SlackApp};
use serde_json::{Value, json};
use std::sync::{Arc, Mutex, MutexGuard};
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::Message;
use web::{CHANNEL, Web, as_post, parts};

/// Takes the frames to send. Dropping it closes the socket.
pub type Socket = UnboundedSender<Value>;

pub struct Slack {
    web: Arc<Mutex<Web>>,
    manifest: Value,
    pub socket: Socket,
    /// Those that the app opens later.
    pub sockets: UnboundedReceiver<Socket>,
    pub acknowledged: UnboundedReceiver<Value>,
    pub logged: UnboundedReceiver<String>,
    pub running: JoinHandle<Result<(), Error>>,
    pub http: StandIn,
    posts: UnboundedReceiver<Post>,
    /// The suite talks in one thread.
    thread: Value,
    pub last: Value,
    count: u64,
}

async fn accept(
    listener: TcpListener,
    opened: UnboundedSender<Socket>,
    acknowledge: UnboundedSender<Value>,
) {
    while let Ok((stream, _)) = listener.accept().await {
        let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
        let ((send, mut frames), acknowledge) = (unbounded_channel(), acknowledge.clone());
        send.send(json!({ "type": "hello" })).unwrap();
        opened.send(send).ok();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    frame = frames.recv() => match frame {
                        Some(frame) => drop(socket.send(Message::text(frame.to_string())).await),
                        None => return drop(socket.close(None).await),
                    },
                    Some(Ok(Message::Text(text))) = socket.next() => {
                        acknowledge.send(text.parse::<Value>().unwrap()["envelope_id"].take()).ok();
                    }
                }
            }
        });
    }
}

impl Slack {
    /// The workspace may lack some of the manifest's scopes.
    pub async fn install(builder: Builder, lacking: &[&str]) -> Self {
        let bot = builder.build().unwrap();
        let manifest = selfknow::slack::manifest(&bot, "This").unwrap();
        let mut scopes: Vec<String> =
            serde_json::from_value(manifest["oauth_config"]["scopes"]["bot"].clone()).unwrap();
        scopes.retain(|scope| !lacking.contains(&&**scope));
        let ((post, posts), (log, logged)) = (unbounded_channel(), unbounded_channel());
        let ((opened, mut sockets), (acknowledge, acknowledged)) =
            (unbounded_channel(), unbounded_channel());
        let (web, listener) = (
            Arc::new(Mutex::new(Web::new(scopes, post))),
            TcpListener::bind("127.0.0.1:0").await.unwrap(),
        );
        let shared = web.clone();
        let http = StandIn::serve(move |seen| shared.lock().unwrap().answer(seen));
        web.lock().unwrap().url = http.url();
        web.lock().unwrap().socket_url = format!("ws://{}/link", listener.local_addr().unwrap());
        tokio::spawn(accept(listener, opened, acknowledge));

        let app =
            SlackApp::new(&bot, "xoxb-good\r\n", " xapp-good").with_api_url(http.url() + "/api/");
        let app = app.on_error(move |cause| drop(log.send(cause.to_string())));
        let running = tokio::spawn(async move { app.run().await });
        let (socket, (thread, last)) = (soon(&mut sockets).await, Default::default());
        Self {
            web,
            manifest,
            socket,
            sockets,
            acknowledged,
            logged,
            running,
            http,
            posts,
            thread,
            last,
            count: 0,
        }
    }

    pub fn web(&self) -> MutexGuard<'_, Web> {
        self.web.lock().unwrap()
    }

    /// Gives the envelope's ID.
    pub fn deliver(&mut self, kind: &str, mut payload: Value) -> Value {
        self.count += 1;
        payload[if kind == "events_api" { "event_id" } else { "trigger_id" }] =
            format!("e{}", self.count).into();
        self.last =
            json!({ "type": kind, "envelope_id": self.count.to_string(), "payload": payload });
        self.socket.send(self.last.clone()).unwrap();
        self.last["envelope_id"].clone()
    }

    /// Writes in the channel or to the bot, with these fields, and gives the message.
    pub fn write(&mut self, who: Who, is_direct: bool, mut fields: Value) -> Value {
        fields["user"] = user(who).into();
        fields["channel"] =
            if is_direct { format!("D{}", user(who)) } else { CHANNEL.to_owned() }.into();
        let mut event = self.web().add(fields);
        let subscribed = &self.manifest["settings"]["event_subscriptions"]["bot_events"];
        assert!(subscribed.as_array().unwrap().contains(&json!(if is_direct {
            "message.im"
        } else {
            "app_mention"
        })));
        event["type"] = if is_direct { "message" } else { "app_mention" }.into();
        event["channel_type"] = is_direct.then_some("im").into();
        self.deliver("events_api", json!({ "event": event }));
        event
    }

    pub fn slash(&mut self, who: Who, channel: &str, line: &str) {
        let (command, text) = line.split_once(' ').unwrap_or((line, ""));
        let registered = self.manifest["features"]["slash_commands"].as_array().unwrap();
        assert!(
            registered.iter().any(|it| it["command"] == command),
            "{command} is not registered"
        );
        let url = self.web().response_url(&channel.into(), &Value::Null);
        let payload = json!({ "command": command, "text": text, "user_id": user(who), "channel_id": channel, "response_url": url });
        self.deliver("slash_commands", payload);
    }
}

fn user(who: Who) -> String {
    format!("U{}", who as u8)
}

impl Stage for Slack {
    const SHOWS_SECRETS_IN_THE_ROOM: bool = true;

    async fn start(builder: Builder, chat: Chat) -> Self {
        Self::install(builder.chat(chat), &[]).await
    }

    async fn say(&mut self, who: Who, text: &str) {
        let fields = json!({ "text": format!("<@U9> {text}"), "thread_ts": self.thread });
        let message = self.write(who, false, fields);
        if self.thread.is_null() {
            self.thread = message["ts"].clone();
        }
    }

    async fn command(&mut self, who: Who, name: &str) {
        match name {
            // A slash command is in no thread.
            "reset" => self.say(who, "/reset").await,
            name => self.slash(who, CHANNEL, &format!("/{name}")),
        }
    }

    async fn click(&mut self, who: Who, on: &Post, button: usize) {
        let block = parts(&on.raw).into_iter().find(|it| it["type"] == "actions").unwrap();
        let mut action = block["elements"][button].clone();
        action["block_id"] = block["block_id"].clone();
        let url = self.web().response_url(&on.raw["channel"], &on.raw["ts"]);
        let payload = json!({
            "type": "block_actions", "user": { "id": user(who) }, "channel": { "id": on.raw["channel"] },
            "actions": [action], "response_url": url, "message": on.raw["ts"].is_string().then_some(&on.raw),
        });
        self.deliver("interactive", payload);
    }

    async fn next(&mut self) -> Post {
        soon(&mut self.posts).await
    }

    fn repeat(&mut self) {
        self.count += 1;
        self.last["envelope_id"] = self.count.to_string().into();
        self.last["retry_attempt"] = 1.into();
        self.socket.send(self.last.clone()).unwrap();
    }

    fn now(&self, question: &Post) -> Option<Post> {
        self.web().messages.iter().find(|it| it["ts"] == question.raw["ts"]).map(as_post)
    }

    fn throttle(&self) {
        self.web().throttled.extend(["chat.update"; 2]);
    }

    fn is_deleted(&self, post: &Post) -> bool {
        self.now(post).is_none()
    }
}
