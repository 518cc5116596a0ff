//! A stand-in for Discord's HTTP API and gateway on loopback, with a real poise client on it.

pub use super::wire::Who;
use super::wire::*;
use super::{Command, Error};
use poise::serenity_prelude as serenity;
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

/// A request that changes something.
#[derive(Debug)]
pub struct Request {
    /// Such as `POST /channels/30/messages`.
    pub line: String,
    pub body: Value,
}

pub struct Discord {
    http: Arc<tiny_http::Server>,
    requests: UnboundedReceiver<Request>,
    events: UnboundedSender<(&'static str, Value)>,
    last_id: u64,
    /// The commands that the bot registered as it started.
    pub registered: Value,
    /// The language of whoever interacts.
    pub locale: &'static str,
    /// Whether people write to the bot directly, and not in the server.
    pub in_dm: bool,
}

impl Discord {
    pub async fn start(commands: Vec<Command>) -> Self {
        Self::start_with(poise::FrameworkOptions { commands, ..Default::default() }).await
    }

    pub async fn start_with(options: poise::FrameworkOptions<(), Error>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let gateway_url = format!("ws://{}", listener.local_addr().unwrap());
        let (events, to_send) = unbounded_channel();
        tokio::spawn(gateway(listener, gateway_url.clone(), to_send));

        let http = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let (received, requests) = unbounded_channel();
        let (server, url) = (http.clone(), gateway_url.clone());
        std::thread::spawn(move || serve(&server, &url, &received));

        let mut client = client(options, &format!("http://{}", http.server_addr())).await;
        // serenity turns to the real gateway if it could not ask for this one.
        assert_eq!(*client.ws_url.lock().await, gateway_url);
        tokio::spawn(async move { client.start().await });

        let (registered, in_dm) = Default::default();
        let mut discord =
            Self { http, requests, events, last_id: 100, registered, locale: "en-US", in_dm };
        let registration = discord.next().await;
        assert_eq!(registration.line, format!("PUT /applications/{APPLICATION}/commands"));
        discord.registered = registration.body;
        discord
    }

    /// Puts the server in the client's cache, where poise 0.7 looks for permissions.
    pub fn announce_guild(&self) {
        self.events.send(("GUILD_CREATE", whole_guild())).unwrap();
    }

    pub async fn next(&mut self) -> Request {
        let next = tokio::time::timeout(Duration::from_secs(60), self.requests.recv());
        next.await.expect("the bot sent nothing").unwrap()
    }

    /// Runs a slash command, and gives the data of the first response.
    pub async fn slash(&mut self, who: Who, name: &str, options: Value) -> Value {
        self.interact(who, 2, slash_data(name, options)).await["data"].take()
    }

    /// Gives the body of the first response.
    pub async fn interact(&mut self, who: Who, kind: u8, data: Value) -> Value {
        let id = self.send_interaction(who, kind, data);
        let response = self.next().await;
        assert_eq!(response.line, format!("POST /interactions/{id}/t/callback"));
        response.body
    }

    /// Gives its ID.
    pub fn send_interaction(&mut self, who: Who, kind: u8, data: Value) -> String {
        self.last_id += 1;
        let id = self.last_id.to_string();
        let mut interaction = interaction(&id, who, kind, data);
        interaction["locale"] = self.locale.into();
        if self.in_dm {
            interaction
                .as_object_mut()
                .unwrap()
                .retain(|key, _| key != "guild_id" && key != "member");
            interaction["user"] = user(who as u64);
        }
        self.events.send(("INTERACTION_CREATE", interaction)).unwrap();
        id
    }

    /// Types a message, and gives the one that the bot sends.
    pub async fn say(&mut self, who: Who, text: &str) -> Value {
        self.last_id += 1;
        let mut message = message(&self.last_id.to_string(), who as u64, text);
        if !self.in_dm {
            (message["guild_id"], message["member"]) = (json!(GUILD), member(who));
        }
        message["mentions"] = text.contains("<@9>").then(|| user(9)).into_iter().collect();
        self.events.send(("MESSAGE_CREATE", message)).unwrap();
        let reply = self.next().await;
        assert_eq!(reply.line, format!("POST /channels/{CHANNEL}/messages"));
        reply.body
    }
}

impl Drop for Discord {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

pub fn slash_data(name: &str, options: Value) -> Value {
    json!({ "id": "1", "name": name, "type": 1, "options": options })
}

async fn client(options: poise::FrameworkOptions<(), Error>, url: &str) -> serenity::Client {
    let options = poise::FrameworkOptions {
        prefix_options: poise::PrefixFrameworkOptions {
            prefix: Some("?".into()),
            ..Default::default()
        },
        owners: [serenity::UserId::new(Who::Owner as u64)].into(),
        initialize_owners: false,
        ..options
    };
    let framework =
        poise::Framework::<(), Error>::builder().options(options).setup(|ctx, _, it| {
            Box::pin(async move {
                Ok(poise::builtins::register_globally(ctx, &it.options().commands).await?)
            })
        });
    // The rate limiter would go around the proxy.
    let http = serenity::HttpBuilder::new("token").proxy(url).ratelimiter_disabled(true).build();
    let client = serenity::ClientBuilder::new_with_http(http, serenity::GatewayIntents::all());
    client.framework(framework.build()).await.unwrap()
}

fn serve(server: &tiny_http::Server, gateway: &str, received: &UnboundedSender<Request>) {
    for mut request in server.incoming_requests() {
        let path = request.url().trim_start_matches("/api/v10").split('?').next().unwrap();
        let line = format!("{} {path}", request.method());
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let (status, answer) = match line.as_str() {
            "GET /gateway" => (200, json!({ "url": gateway })),
            "GET /guilds/20" => (200, guild()),
            "GET /channels/30" => (200, channel()),
            other if let Some(id) = other.strip_prefix("GET /guilds/20/members/") => {
                let mut member = member(if id == "2" { Who::Dj } else { Who::Member });
                member["user"] = user(id.parse().unwrap());
                (200, member)
            }
            other if other.starts_with("GET") => (404, json!({ "code": 0, "message": "unknown" })),
            other if other.starts_with("PUT") => (200, json!([])),
            other if other.ends_with("/callback") || other.ends_with("/typing") => {
                (204, Value::Null)
            }
            _ => (200, message("99", 9, "")),
        };
        if !line.starts_with("GET") && !line.ends_with("/typing") {
            received.send(Request { line, body }).ok();
        }
        let text = if answer.is_null() { String::new() } else { answer.to_string() };
        request.respond(tiny_http::Response::from_string(text).with_status_code(status)).ok();
    }
}
