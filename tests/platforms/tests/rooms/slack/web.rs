//! Slack's Web API, with its scopes, sizes and rate limits.

use crate::stage::Post;
use crate::stand_in::Seen;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::Cursor;
use std::time::{Duration, Instant};
use tiny_http::{Header, Response};
use tokio::sync::mpsc::UnboundedSender;

pub const CHANNEL: &str = "C1";

pub struct Web {
    pub url: String,
    pub socket_url: String,
    pub scopes: Vec<String>,
    pub users: HashMap<String, Value>,
    /// All that are not private, oldest first.
    pub messages: Vec<Value>,
    /// The methods whose next call meets a rate limit.
    pub throttled: Vec<&'static str>,
    /// For each `response_url`, its channel, the message that it may replace, and its uses.
    pub responses: Vec<(Value, Value, u8)>,
    /// Each file that was shared: its name, its content, and where.
    pub shared: Vec<String>,
    pub posts: UnboundedSender<Post>,
    uploads: Vec<String>,
    calls: Vec<(String, Instant)>,
    clock: u64,
}

type Answer = Result<Value, &'static str>;

fn response(
    status: u16,
    body: impl ToString,
    headers: &[(&str, &str)],
) -> Response<Cursor<Vec<u8>>> {
    let headers = headers.iter().map(|(name, value)| Header::from_bytes(*name, *value).unwrap());
    headers
        .fold(Response::from_data(body.to_string()).with_status_code(status), Response::with_header)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Web {
    pub fn new(scopes: Vec<String>, posts: UnboundedSender<Post>) -> Self {
        let user = |id: &str, name, is_admin| {
            let user =
                json!({ "id": id, "team_id": "T1", "real_name": name, "is_admin": is_admin });
            (id.to_owned(), user)
        };
        let users =
            [user("U1", "Bob", false), user("U2", "Ada", true), user("U9", "This", false)].into();
        let (url, socket_url, messages, throttled, responses, shared, uploads, calls) =
            Default::default();
        Self {
            url,
            socket_url,
            scopes,
            users,
            messages,
            throttled,
            responses,
            shared,
            posts,
            uploads,
            calls,
            clock: 0,
        }
    }

    /// Gives the message its ID, and keeps it.
    pub fn add(&mut self, mut message: Value) -> Value {
        self.clock += 1;
        let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
        message["ts"] = format!("{now}.{:06}", self.clock).into();
        self.messages.push(message.clone());
        message
    }

    pub fn response_url(&mut self, channel: &Value, replaces: &Value) -> String {
        self.responses.push((channel.clone(), replaces.clone(), 0));
        format!("{}/respond/{}", self.url, self.responses.len() - 1)
    }

    pub fn answer(&mut self, seen: &Seen) -> Response<Cursor<Vec<u8>>> {
        let url = reqwest::Url::parse(&format!("{}{}", self.url, seen.path)).unwrap();
        let (place, name) = url.path()[1..].split_once('/').unwrap();
        let mut body = if seen.method == "GET" { json!({}) } else { seen.json.clone() };
        url.query_pairs().for_each(|(key, value)| body[&*key] = value.into());
        let is_signed = seen.authorization == "Bearer xoxb-good";
        let scope = scope_of(name, &body).filter(|it| !self.scopes.iter().any(|own| own == it));
        let answer = match place {
            "files" if is_signed && self.scopes.contains(&"files:read".to_owned()) => {
                return response(200, format!("content of {name}"), &[]);
            }
            "files" => {
                return response(200, "<html>Sign in</html>", &[("content-type", "text/html")]);
            }
            "upload" | "respond" if !seen.authorization.is_empty() => Err("a_token_was_sent"),
            "upload" => {
                self.uploads[name.parse::<usize>().unwrap()] += &format!("={}", seen.raw);
                Ok(json!({}))
            }
            "respond" => self.respond(name.parse().unwrap(), body),
            _ if name == "apps.connections.open" => match &*seen.authorization {
                "Bearer xapp-good" => Ok(json!({ "url": self.socket_url })),
                _ => Err("invalid_auth"),
            },
            _ if !is_signed => Err("invalid_auth"),
            _ if scope.is_some() => Err("missing_scope"),
            _ if let Some(wait) = self.wait_for(name, &body) => {
                let body = json!({ "ok": false, "error": "ratelimited" });
                return response(429, body, &[("retry-after", &wait.to_string())]);
            }
            _ => self.call(name, body),
        };
        let mut body = answer.unwrap_or_else(|error| json!({ "error": error, "needed": scope }));
        body["ok"] = body["error"].is_null().into();
        let scopes = self.scopes.join(",");
        response(200, body, &[("content-type", "application/json"), ("x-oauth-scopes", &scopes)])
    }

    /// In seconds. A channel takes a message a second, in short bursts.
    fn wait_for(&mut self, method: &str, body: &Value) -> Option<u64> {
        if let Some(at) = self.throttled.iter().position(|it| *it == method) {
            self.throttled.remove(at);
            return Some(1);
        }
        let (key, most, seconds) = match method {
            "chat.postMessage" => (format!("{method} {}", body["channel"]), 3, 3),
            "chat.postEphemeral" | "users.info" => (method.to_owned(), 100, 60),
            _ => (method.to_owned(), 50, 60),
        };
        let period = Duration::from_secs(seconds);
        let ages = self.calls.iter().filter(|(it, _)| *it == key).map(|(_, at)| at.elapsed());
        let wait = ages.rev().nth(most - 1).and_then(|age| period.checked_sub(age));
        self.calls.extend(wait.is_none().then(|| (key, Instant::now())));
        wait.map(|it| it.as_secs() + 1)
    }

    fn call(&mut self, method: &str, body: Value) -> Answer {
        let channel = text(body.get("channel").unwrap_or(&body["channel_id"])).to_owned();
        let is_in = |it: &&Value| it["channel"] == channel;
        let own =
            self.messages.iter().position(|it| it["ts"] == body["ts"] && it["bot_id"] == "B9");
        Ok(match method {
            "auth.test" => json!({ "team_id": "T1", "user_id": "U9", "bot_id": "B9" }),
            "users.info" => {
                let mut user = self.users.get(text(&body["user"])).ok_or("user_not_found")?.clone();
                user["locale"] = if body["include_locale"] == "true" {
                    user["locale"].take()
                } else {
                    Value::Null
                };
                json!({ "user": user })
            }
            "conversations.open" => {
                json!({ "channel": { "id": format!("D{}", text(&body["users"])) } })
            }
            "files.getUploadURLExternal" if body["length"] == "0" => {
                return Err("invalid_arguments");
            }
            "files.getUploadURLExternal" => {
                self.uploads.push(text(&body["filename"]).to_owned());
                let id = self.uploads.len() - 1;
                json!({ "file_id": id.to_string(), "upload_url": format!("{}/upload/{id}", self.url) })
            }
            _ if channel != CHANNEL && !channel.starts_with("DU") => return Err("not_in_channel"),
            "files.completeUploadExternal" => {
                let file = &self.uploads[text(&body["files"][0]["id"]).parse::<usize>().unwrap()];
                let thread = if body["thread_ts"].is_string() { "'s thread" } else { "" };
                self.shared.push(format!("{file} in {channel}{thread}"));
                json!({})
            }
            "conversations.history" => page(
                self.messages.iter().filter(is_in).filter(|it| it["thread_ts"].is_null()).rev(),
                &body,
                None,
            ),
            "conversations.replies" => {
                let parent = self
                    .messages
                    .iter()
                    .find(|it| it["ts"] == body["ts"])
                    .ok_or("thread_not_found")?;
                page(
                    self.messages.iter().filter(|it| it["thread_ts"] == body["ts"]),
                    &body,
                    Some(parent),
                )
            }
            "chat.postMessage" => json!({ "ts": self.post(checked(body)?, true)["ts"] }),
            "chat.postEphemeral" => {
                let thread = &body["thread_ts"];
                // Slack accepts it, and shows it to nobody.
                if thread.is_null() || self.messages.iter().any(|it| it["thread_ts"] == *thread) {
                    self.post(checked(body)?, false);
                }
                json!({})
            }
            "chat.update" => self.replace(own.ok_or("message_not_found")?, checked(body)?),
            "chat.delete" => self.messages.remove(own.ok_or("message_not_found")?),
            _ => return Err("unknown_method"),
        })
    }

    fn respond(&mut self, number: usize, body: Value) -> Answer {
        self.responses[number].2 += 1;
        let ((channel, original, uses), mut body) =
            (self.responses[number].clone(), checked(body)?);
        body["channel"] = channel;
        let own = self.messages.iter().position(|it| it["ts"] == original);
        Ok(match (body["replace_original"] == true, own) {
            _ if uses > 5 => return Err("used_url"),
            (true, Some(at)) => self.replace(at, body),
            (true, None) => json!({}),
            (false, _) => {
                let is_public = body["response_type"] == "in_channel";
                self.post(body, is_public)
            }
        })
    }

    fn post(&mut self, mut message: Value, is_public: bool) -> Value {
        if is_public {
            message["bot_id"] = "B9".into();
            message = self.add(message);
        }
        self.posts.send(as_post(&message)).ok();
        message
    }

    fn replace(&mut self, at: usize, body: Value) -> Value {
        ["text", "blocks"].into_iter().for_each(|key| self.messages[at][key] = body[key].clone());
        json!({ "ts": self.messages[at]["ts"] })
    }
}

fn scope_of(method: &str, body: &Value) -> Option<&'static str> {
    Some(match method.split_once('.')? {
        ("chat", _) => "chat:write",
        ("users", _) => "users:read",
        ("files", _) => "files:write",
        ("conversations", "open") => "im:write",
        ("conversations", _) if body["channel"] == CHANNEL => "channels:history",
        ("conversations", _) => "im:history",
        _ => return None,
    })
}

/// Slack may give fewer than were asked for.
fn page<'a>(
    all: impl Iterator<Item = &'a Value>,
    query: &Value,
    parent: Option<&'a Value>,
) -> Value {
    let [start, limit] = ["cursor", "limit"].map(|key| text(&query[key]).parse().unwrap_or(0));
    let (rest, limit) = (Vec::from_iter(all.skip(start)), limit.min(15));
    let next = if rest.len() > limit { (start + limit).to_string() } else { String::new() };
    let messages = Vec::from_iter(parent.into_iter().chain(rest.into_iter().take(limit)));
    json!({ "messages": messages, "response_metadata": { "next_cursor": next } })
}

/// Every object in a message, outermost first.
pub fn parts(value: &Value) -> Vec<&Value> {
    let inner = ["blocks", "elements"].iter().flat_map(|key| list(&value[key])).flat_map(parts);
    [value].into_iter().chain(inner).collect()
}

fn checked(body: Value) -> Answer {
    let length = |value: &Value| text(value).chars().count();
    let is_sound = |part: &Value| match text(&part["type"]) {
        "button" => {
            length(&part["text"]["text"]) <= 75
                && length(&part["value"]) <= 2000
                && length(&part["url"]) <= 3000
        }
        "actions" => (1..=25).contains(&list(&part["elements"]).len()),
        "text" => length(&part["text"]) > 0,
        "mrkdwn" => (1..=3000).contains(&length(&part["text"])),
        _ => part.get("elements").is_none_or(|it| !list(it).is_empty()),
    };
    let is_typed =
        serde_json::from_value::<Vec<slack_morphism::blocks::SlackBlock>>(body["blocks"].clone());
    match (1..=if body["ts"].is_null() { 40_000 } else { 4000 })
        .contains(&text(&body["text"]).len())
    {
        false => Err("msg_too_long"),
        _ if is_typed.is_err()
            || list(&body["blocks"]).len() > 50
            || !parts(&body).into_iter().all(is_sound) =>
        {
            Err("invalid_blocks")
        }
        _ => Ok(body),
    }
}

/// Whether Slack would notify anyone, on the worst reading of what it documents.
pub fn notifies(message: &Value) -> bool {
    parts(message).into_iter().any(|part| match text(&part["type"]) {
        "user" | "usergroup" | "broadcast" | "markdown" | "section" => true,
        "mrkdwn" => part["verbatim"] != true || text(&part["text"]).contains('<'),
        "" => {
            text(&part["text"]).contains('<')
                || part["link_names"] == true
                || part["parse"] == "full"
        }
        _ => false,
    })
}

pub fn as_post(message: &Value) -> Post {
    let words = |it: &Value| {
        let words = it.get("text").or(it.get("url")).map_or("", text);
        if it["type"] == "mrkdwn" {
            words.replace("&lt;", "<").replace("&gt;", ">")
        } else {
            words.to_owned()
        }
    };
    let is_line =
        |it: &&Value| text(&it["type"]).starts_with("rich_text_") || it["type"] == "context";
    let all = parts(message).into_iter();
    let lines = all
        .clone()
        .filter(is_line)
        .map(|it| String::from_iter(list(&it["elements"]).iter().map(words)));
    Post {
        text: Vec::from_iter(lines).join("\n"),
        is_public: message["ts"].is_string() && !text(&message["channel"]).starts_with("DU"),
        buttons: all.filter_map(|it| Some(it["value"].as_str()?.to_owned())).collect(),
        raw: message.clone(),
    }
}
