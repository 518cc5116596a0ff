//! A Telegram that refuses what the real one would, with teloxide's polling dispatcher on it.

use crate::stage::{Post, Stage, Who, soon};
use crate::stand_in::{Seen, StandIn};
use selfknow::teloxide017::Adapter;
use selfknow::{Builder, Chat};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use teloxide::dispatching::Dispatcher;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

const GROUP: i64 = -100;

pub struct Telegram {
    server: Arc<Mutex<Server>>,
    posts: UnboundedReceiver<Post>,
    pub logged: UnboundedReceiver<String>,
    pub http: StandIn,
}

struct Server {
    /// All that there have been, each as its kind and its content.
    updates: Vec<(&'static str, Value)>,
    own: HashMap<u64, Value>,
    last_id: u64,
    /// How many edits are still to meet a rate limit.
    throttled: u8,
    posts: UnboundedSender<Post>,
}

fn user(id: u64) -> Value {
    let name = ["", "Bob", "Ada"].get(id as usize).unwrap_or(&"This");
    json!({ "id": id, "is_bot": id == 9, "first_name": name })
}

impl Server {
    fn message(&mut self, from: u64, chat: i64) -> Value {
        self.last_id += 1;
        let chat = match chat {
            GROUP => json!({ "id": chat, "type": "supergroup", "title": "Club" }),
            _ => json!({ "id": chat, "type": "private" }),
        };
        json!({ "message_id": self.last_id, "date": 1, "from": user(from), "chat": chat })
    }

    /// `None` for a request that is refused, and `null` for a rate limit.
    fn answer(&mut self, method: &str, body: &Value) -> Option<Value> {
        Some(match method {
            "getme" => json!({
                "id": 9, "is_bot": true, "first_name": "This", "username": "ThisBot", "can_join_groups": true,
                "can_read_all_group_messages": false, "supports_inline_queries": false, "has_main_web_app": false,
            }),
            "getwebhookinfo" => {
                json!({ "url": "", "has_custom_certificate": false, "pending_update_count": 0 })
            }
            "getupdates" => {
                let new = self
                    .updates
                    .iter()
                    .enumerate()
                    .skip(body["offset"].as_u64().unwrap_or(0) as usize);
                new.map(|(id, (kind, content))| json!({ "update_id": id, *kind: content }))
                    .collect()
            }
            "getchatmember" if body["user_id"] == 2 => {
                json!({ "user": user(2), "status": "creator", "is_anonymous": false })
            }
            "getchatmember" => json!({ "user": user(1), "status": "member" }),
            "getfile" => {
                json!({ "file_id": "f", "file_unique_id": "u", "file_size": 4, "file_path": body["file_id"] })
            }
            "sendmessage" => {
                is_acceptable(body).then_some(())?;
                let mut message = self.message(9, body["chat_id"].as_i64().unwrap());
                write(&mut message, body);
                self.own.insert(self.last_id, message.clone());
                self.posts.send(as_post(&message)).ok();
                message
            }
            "deletemessage" => {
                self.own.remove(&body["message_id"].as_u64().unwrap()).is_some().into()
            }
            "editmessagetext" if self.throttled > 0 => {
                self.throttled -= 1;
                Value::Null
            }
            "editmessagetext" => {
                is_acceptable(body).then_some(())?;
                let message = self.own.get_mut(&body["message_id"].as_u64().unwrap()).unwrap();
                write(message, body);
                message.clone()
            }
            "answercallbackquery" => {
                if let Some(text) = body["text"].as_str() {
                    self.posts.send(Post { text: text.to_owned(), ..Post::default() }).ok();
                }
                true.into()
            }
            _ => true.into(),
        })
    }
}

fn write(message: &mut Value, body: &Value) {
    for key in ["text", "entities", "reply_markup"] {
        match body.get(key) {
            Some(value) => message[key] = value.clone(),
            None => drop(message.as_object_mut().unwrap().remove(key)),
        }
    }
}

/// Entities lie within the text, and nest. Code holds none, and stands only in a quote.
pub fn is_acceptable(body: &Value) -> bool {
    let (text, number) =
        (body["text"].as_str().unwrap(), |it: &Value| it.as_u64().unwrap() as usize);
    let entities = body["entities"].as_array().into_iter().flatten();
    let spans = Vec::from_iter(entities.map(|it| {
        (
            number(&it["offset"]),
            number(&it["offset"]) + number(&it["length"]),
            it["type"].as_str().unwrap(),
        )
    }));
    let is_code = |kind: &str| kind == "code" || kind == "pre";
    let fits = |(at, (start, end, kind)): (usize, &(usize, usize, &str))| {
        let agrees = |(_, inner_end, inner): &(usize, usize, &str)| {
            inner_end <= end && !is_code(kind) && (!is_code(inner) || *kind == "blockquote")
        };
        start < end
            && *end <= text.encode_utf16().count()
            && spans[at + 1..].iter().filter(|it| it.0 < *end).all(agrees)
    };
    let links = format!("{}{}", body["reply_markup"], body["entities"]);
    (1..=4096).contains(&text.trim().chars().count())
        && spans.iter().enumerate().all(fits)
        && !links.contains("//localhost")
}

fn as_post(message: &Value) -> Post {
    let keys = message["reply_markup"]["inline_keyboard"][0].as_array().into_iter().flatten();
    Post {
        text: message["text"].as_str().unwrap().to_owned(),
        is_public: message["chat"]["id"] == GROUP,
        buttons: keys.filter_map(|key| Some(key["callback_data"].as_str()?.to_owned())).collect(),
        raw: message.clone(),
    }
}

impl Telegram {
    /// Sends a message with these fields, in the group or in private, and gives it.
    pub fn write(&self, who: Who, is_private: bool, fields: Value) -> Value {
        let mut server = self.server.lock().unwrap();
        let mut message = server.message(who as u64, if is_private { who as i64 } else { GROUP });
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        server.updates.push(("message", message.clone()));
        message
    }

    pub fn update(&self, kind: &'static str, content: Value) {
        self.server.lock().unwrap().updates.push((kind, content));
    }
}

impl Stage for Telegram {
    async fn start(builder: Builder, chat: Chat) -> Self {
        let ((sender, posts), (log, logged)) = (unbounded_channel(), unbounded_channel());
        let server = Server {
            updates: Vec::new(),
            own: HashMap::new(),
            last_id: 0,
            throttled: 0,
            posts: sender,
        };
        let server = Arc::new(Mutex::new(server));
        let shared = server.clone();
        let http = StandIn::start(move |seen: &Seen| {
            let method = seen.path.rsplit('/').next().unwrap().to_lowercase();
            let result = shared.lock().unwrap().answer(&method, &seen.json);
            if result == Some(json!([])) {
                std::thread::sleep(Duration::from_millis(5));
            }
            match result {
                _ if seen.path.starts_with("/file/") => (200, format!("content of {method}")),
                Some(Value::Null) => {
                    let limit = json!({ "ok": false, "error_code": 429, "description": "Too Many Requests", "parameters": { "retry_after": 1 } });
                    (429, limit.to_string())
                }
                Some(result) => (200, json!({ "ok": true, "result": result }).to_string()),
                None => (
                    400,
                    json!({ "ok": false, "error_code": 400, "description": "Bad Request" })
                        .to_string(),
                ),
            }
        });
        let client = teloxide::Bot::new("9:token").set_api_url(http.url().parse().unwrap());
        let adapter = Adapter::new(&client, &builder.build().unwrap())
            .on_error(move |cause| drop(log.send(cause.to_string())));
        adapter.register().await.unwrap();
        let tree = teloxide::dptree::entry().branch(adapter.handler::<teloxide::RequestError>());
        let tree = tree.branch(adapter.converse(chat)).branch(adapter.fallback());
        adapter.finished().await;
        tokio::spawn(async { Dispatcher::builder(client, tree).build().dispatch().await });
        Self { server, posts, logged, http }
    }

    async fn say(&mut self, who: Who, text: &str) {
        let entities = json!([{ "type": "mention", "offset": 0, "length": 8 }]);
        self.write(who, false, json!({ "text": format!("@thisbot {text}"), "entities": entities }));
    }

    async fn command(&mut self, who: Who, name: &str) {
        self.write(who, false, json!({ "text": format!("/{name}") }));
    }

    async fn click(&mut self, who: Who, on: &Post, button: usize) {
        let query = json!({ "id": "q", "from": user(who as u64), "chat_instance": "i", "message": on.raw, "data": on.buttons[button] });
        self.update("callback_query", query);
    }

    async fn next(&mut self) -> Post {
        soon(&mut self.posts).await
    }

    fn throttle(&self) {
        self.server.lock().unwrap().throttled = 2;
    }

    fn is_deleted(&self, post: &Post) -> bool {
        !self.server.lock().unwrap().own.contains_key(&post.raw["message_id"].as_u64().unwrap())
    }

    fn repeat(&mut self) {
        let updates = &mut self.server.lock().unwrap().updates;
        updates.push(updates.last().unwrap().clone());
    }

    fn now(&self, question: &Post) -> Option<Post> {
        Some(as_post(
            &self.server.lock().unwrap().own[&question.raw["message_id"].as_u64().unwrap()],
        ))
    }
}
