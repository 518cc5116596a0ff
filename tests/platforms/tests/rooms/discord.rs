//! A Discord that keeps its channel's messages, with serenity's or poise's real client on it.

use crate::stage::{Post, Stage, Who, soon};
use crate::stand_in::{Seen, StandIn};
use crate::wire::{
    self, CHANNEL, GUILD, channel, gateway, guild, interaction, member, user, whole_guild,
};
use selfknow::serenity012::Handler;
use selfknow::{Bot, Builder, Chat};
use serde_json::{Value, json};
use serenity::all::{ClientBuilder, FullEvent, HttpBuilder};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use tokio::net::TcpListener;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

type Failure = Box<dyn std::error::Error + Send + Sync>;

const BOT: u64 = 9;

pub struct Discord<const POISE: bool> {
    pub server: Arc<Mutex<Server>>,
    events: UnboundedSender<(&'static str, Value)>,
    posts: UnboundedReceiver<Post>,
    last: Value,
    pub registered: Value,
    _http: StandIn,
}

pub struct Server {
    /// Oldest first.
    pub messages: Vec<Value>,
    last_id: u64,
    /// The message that the latest click was on.
    clicked: Value,
    is_throttled: bool,
    posts: UnboundedSender<Post>,
}

impl Server {
    pub fn message(&mut self, author: u64, content: &str) -> Value {
        self.last_id += 1;
        let mut message = wire::message(&self.last_id.to_string(), author, content);
        message["timestamp"] =
            humantime::format_rfc3339_millis(SystemTime::now()).to_string().into();
        message
    }

    fn answer(&mut self, seen: &Seen) -> (u16, Value) {
        let (path, query) = seen.path.split_once('?').unwrap_or((&seen.path, ""));
        let number =
            |key| query.split('&').find_map(|it| it.strip_prefix(key)?.parse::<u64>().ok());
        let (last, body) = (path.rsplit('/').next().unwrap(), &seen.json);
        if seen.raw.contains("//localhost") && seen.raw.contains("\"url\"") {
            return (400, json!({ "code": 50035, "message": "Invalid Form Body" }));
        }
        match (&*seen.method, last) {
            ("GET", "messages") => {
                let before = number("before=").unwrap_or(u64::MAX);
                let id = |it: &Value| it["id"].as_str().unwrap().parse::<u64>().unwrap();
                let latest = self.messages.iter().rev().filter(|it| id(it) < before);
                (200, latest.take(number("limit=").unwrap() as usize).cloned().collect())
            }
            ("GET", GUILD) => (200, guild()),
            ("GET", CHANNEL) => (200, channel()),
            ("GET", _) => (404, json!({ "code": 0, "message": "unknown" })),
            ("PUT", _) => {
                self.posts.send(Post { raw: body.clone(), ..Post::default() }).ok();
                (200, json!([]))
            }
            ("PATCH", _) if std::mem::take(&mut self.is_throttled) => (
                429,
                json!({ "code": 0, "message": "You are being rate limited.", "retry_after": 0.5 }),
            ),
            ("PATCH", id) if path.contains("/channels/") => {
                assert_eq!(body["allowed_mentions"]["parse"], json!([]));
                let message = self.messages.iter_mut().find(|it| it["id"] == id).unwrap();
                (message["content"], message["components"]) =
                    (body["content"].clone(), body["components"].clone());
                (200, message.clone())
            }
            ("DELETE", id) => {
                self.messages.retain(|it| it["id"] != id);
                (204, Value::Null)
            }
            (_, "typing") => (204, Value::Null),
            (_, "channels") => (200, json!({ "id": "77", "type": 1, "recipients": [user(2)] })),
            (_, "callback") if body["type"] == 7 => {
                let message = self.messages.iter_mut().find(|it| it["id"] == self.clicked).unwrap();
                message["content"] = body["data"]["content"].clone();
                message["components"] =
                    body["data"].get("components").unwrap_or(&message["components"]).clone();
                (204, Value::Null)
            }
            (_, "callback") => {
                self.post(&body["data"], true);
                (204, Value::Null)
            }
            _ => (200, self.post(body, !path.contains("/77/"))),
        }
    }

    fn post(&mut self, body: &Value, is_in_channel: bool) -> Value {
        let mut message = self.message(BOT, body["content"].as_str().unwrap());
        message["components"] = body.get("components").cloned().unwrap_or(json!([]));
        let is_public = is_in_channel && body["flags"].as_u64().unwrap_or(0) & 64 == 0;
        self.messages.extend(is_public.then(|| message.clone()));
        self.posts.send(Post { is_public, ..as_post(&message) }).ok();
        message
    }
}

fn as_post(message: &Value) -> Post {
    let buttons = message["components"][0]["components"].as_array().into_iter().flatten();
    Post {
        text: message["content"].as_str().unwrap().to_owned(),
        is_public: true,
        buttons: buttons.filter_map(|it| Some(it["custom_id"].as_str()?.to_owned())).collect(),
        raw: message.clone(),
    }
}

fn on_wire(who: Who) -> wire::Who {
    if who == Who::Ada { wire::Who::Dj } else { wire::Who::Member }
}

impl<const POISE: bool> Discord<POISE> {
    /// Writes in the channel, with these fields set.
    pub fn write(&mut self, who: Who, text: &str, fields: Value) {
        let mut server = self.server.lock().unwrap();
        let mut message = server.message(who as u64, text);
        (message["guild_id"], message["member"]) = (GUILD.into(), member(on_wire(who)));
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        server.messages.push(message.clone());
        self.last = message.clone();
        self.events.send(("MESSAGE_CREATE", message)).unwrap();
    }
}

impl<const POISE: bool> Stage for Discord<POISE> {
    async fn start(builder: Builder, chat: Chat) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("ws://{}", listener.local_addr().unwrap());
        let ((events, to_send), (sender, mut posts)) = (unbounded_channel(), unbounded_channel());
        tokio::spawn(gateway(listener, url.clone(), to_send));
        let server = Server {
            messages: Vec::new(),
            last_id: 100,
            clicked: Value::Null,
            is_throttled: false,
            posts: sender,
        };
        let server = Arc::new(Mutex::new(server));
        let (shared, gateway) = (server.clone(), json!({ "url": url }));
        let http = StandIn::start(move |seen| match shared.lock().unwrap().answer(seen) {
            _ if seen.path.ends_with("/gateway") => (200, gateway.to_string()),
            (status, Value::Null) => (status, String::new()),
            (status, body) => (status, body.to_string()),
        });

        // The rate limiter would go around the proxy.
        let proxied =
            HttpBuilder::new("token").proxy(http.url()).ratelimiter_disabled(true).build();
        let client = ClientBuilder::new_with_http(proxied, Handler::INTENTS);
        let client = match POISE {
            true => client.framework(framework(builder, chat)),
            false => client.event_handler(Handler::new(builder.build().unwrap()).with_chat(chat)),
        };
        let mut client = client.await.unwrap();
        // serenity turns to the real gateway if it could not ask for this one.
        assert_eq!(*client.ws_url.lock().await, url);
        let cache = client.cache.clone();
        tokio::spawn(async move { client.start().await });
        let registered = soon(&mut posts).await.raw;
        events.send(("GUILD_CREATE", whole_guild())).unwrap();
        while cache.guild_count() == 0 {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Self { server, events, posts, last: Value::Null, registered, _http: http }
    }

    async fn say(&mut self, who: Who, text: &str) {
        self.write(who, &format!("<@{BOT}> {text}"), json!({ "mentions": [user(BOT)] }));
    }

    async fn command(&mut self, who: Who, name: &str) {
        let data = json!({ "id": "1", "name": name, "type": 1 });
        self.events.send(("INTERACTION_CREATE", interaction("1", on_wire(who), 2, data))).unwrap();
    }

    async fn click(&mut self, who: Who, on: &Post, button: usize) {
        let data = json!({ "component_type": 2, "custom_id": on.buttons[button] });
        let mut click = interaction("1", on_wire(who), 3, data);
        click["message"] = on.raw.clone();
        self.server.lock().unwrap().clicked = on.raw["id"].clone();
        self.events.send(("INTERACTION_CREATE", click)).unwrap();
    }

    async fn next(&mut self) -> Post {
        soon(&mut self.posts).await
    }

    fn throttle(&self) {
        self.server.lock().unwrap().is_throttled = true;
    }

    fn is_deleted(&self, post: &Post) -> bool {
        self.server.lock().unwrap().messages.iter().all(|it| it["id"] != post.raw["id"])
    }

    fn repeat(&mut self) {
        self.events.send(("MESSAGE_CREATE", self.last.clone())).unwrap();
    }

    fn now(&self, question: &Post) -> Option<Post> {
        let server = self.server.lock().unwrap();
        Some(as_post(server.messages.iter().find(|it| it["id"] == question.raw["id"]).unwrap()))
    }
}

/// See whether I am awake.
#[poise::command(slash_command)]
async fn ping(ctx: poise::Context<'_, (Bot, Chat), Failure>) -> Result<(), Failure> {
    Ok(ctx.say("Pong.").await.map(drop)?)
}

fn framework(builder: Builder, chat: Chat) -> poise::Framework<(Bot, Chat), Failure> {
    let no_commands: [poise::Command<(Bot, Chat), Failure>; 0] = [];
    let bot = builder.poise(no_commands, None).chat(chat.clone()).build().unwrap();
    let options = poise::FrameworkOptions::<(Bot, Chat), Failure> {
        commands: bot.poise_commands().unwrap().into_iter().chain([ping()]).collect(),
        initialize_owners: false,
        event_handler: |framework, event| {
            Box::pin(async move {
                let (ctx, (bot, chat)) = (framework.serenity_context, framework.user_data);
                match event {
                    FullEvent::Message { new_message } => {
                        bot.poise_converse(ctx, framework, chat, new_message).await
                    }
                    FullEvent::InteractionCreate { interaction } => {
                        bot.poise_click(ctx, framework, chat, interaction).await
                    }
                    _ => Ok(false),
                }
                .map(drop)
            })
        },
        ..Default::default()
    };
    let framework = poise::Framework::builder().options(options).setup(|ctx, _, it| {
        Box::pin(async move {
            poise::builtins::register_globally(ctx, &it.options().commands).await?;
            Ok((bot, chat))
        })
    });
    framework.build()
}
