//! Discord's objects, in the shapes of its documentation, and its stand-in.

use crate::commands::opener;
use crate::stand_in::{Seen, StandIn};
use selfknow::{Bot, Permissions};
use serde_json::{Value, json};

pub const CALLBACK: &str = "POST /api/v10/interactions/1/tok3n/callback";
pub const EDIT: &str = "PATCH /api/v10/webhooks/2/tok3n/messages/@original";
pub const FOLLOW_UP: &str = "POST /api/v10/webhooks/2/tok3n";
const DATE: &str = "2026-01-01T00:00:00.000000+00:00";

pub fn discord(bot: &Bot) -> StandIn {
    let open_gate = opener(bot);
    StandIn::start(move |seen| {
        if seen.json["type"] == 5 {
            open_gate();
        }
        match seen.path.as_str() {
            "/cdn/notes.txt" => (200, "milk".to_owned()),
            "/cdn/huge.txt" => (200, "x".repeat(5000)),
            path if path.starts_with("/cdn") => (404, "gone".to_owned()),
            path if path.ends_with("/callback") => (204, String::new()),
            path if path.contains("/commands?") => {
                (200, json!([{ "name": "old", "type": 1 }, entry_point()]).to_string())
            }
            path if path.ends_with("/commands") => (200, "[]".to_owned()),
            _ => (200, message(99, 2, "").to_string()),
        }
    })
}

/// The command that starts an app's Activity.
pub fn entry_point() -> Value {
    json!({ "name": "launch", "type": 4, "handler": 2 })
}

pub fn lines(seen: &[Seen]) -> Vec<String> {
    seen.iter().map(Seen::line).collect()
}

/// The message in a callback, an edit or a follow-up.
pub fn said(body: &Value) -> &Value {
    body.get("data").unwrap_or(body)
}

pub fn is_ephemeral(body: &Value) -> bool {
    said(body)["flags"].as_u64().unwrap_or(0) & 64 != 0
}

pub fn user(id: u64, name: &str) -> Value {
    json!({ "id": id.to_string(), "username": name.to_lowercase(), "global_name": name, "discriminator": "0", "avatar": null })
}

pub fn member(nick: &str, permissions: Permissions) -> Value {
    json!({
        "nick": nick, "roles": ["7"], "permissions": permissions.bits().to_string(),
        "joined_at": DATE, "deaf": false, "mute": false, "flags": 0, "pending": false,
    })
}

pub fn role(id: u64, name: &str, permissions: Permissions) -> Value {
    json!({
        "id": id.to_string(), "name": name, "permissions": permissions.bits().to_string(), "color": 0,
        "colors": { "primary_color": 0, "secondary_color": null, "tertiary_color": null },
        "hoist": false, "managed": false, "mentionable": false, "position": 1, "flags": 0,
    })
}

pub fn file(url: &str, size: u64) -> Value {
    json!({
        "id": "50", "filename": url.rsplit('/').next(), "size": size, "url": url, "proxy_url": url,
        "content_type": "text/plain; charset=utf-8",
    })
}

pub fn message(id: u64, author: u64, content: &str) -> Value {
    json!({
        "id": id.to_string(), "channel_id": "5", "author": user(author, "Ada"), "content": content,
        "timestamp": DATE, "edited_timestamp": null, "tts": false, "mention_everyone": false, "type": 0,
        "mentions": [], "mention_roles": [], "attachments": [], "embeds": [], "pinned": false,
    })
}

pub fn option(name: &str, kind: u8, value: impl Into<Value>) -> Value {
    json!({ "name": name, "type": kind, "value": value.into() })
}

/// A slash command from user 3 in a direct message. Later words of `name` become nested options.
pub fn in_dm(name: &str, options: &[Value]) -> Value {
    let words: Vec<&str> = name.split(' ').collect();
    let nest = |options, (kind, word): (u8, &&str)| json!([{ "name": word, "type": kind, "options": options }]);
    let options = (1..).zip(words[1..].iter().rev()).fold(json!(options), nest);
    json!({
        "type": 2, "id": "1", "application_id": "2", "token": "tok3n", "version": 1, "locale": "en-US",
        "channel_id": "5", "channel": { "id": "5", "type": 0 }, "user": user(3, "Ada"),
        "entitlements": [], "authorizing_integration_owners": {}, "attachment_size_limit": 10 << 20,
        "data": { "id": "6", "type": 1, "name": words[0], "options": options },
    })
}

/// The same from a member of guild 4, who has role 7.
pub fn in_guild(name: &str, options: &[Value], permissions: Permissions) -> Value {
    let mut interaction = in_dm(name, options);
    interaction["guild_id"] = "4".into();
    interaction["member"] = member("Countess", permissions);
    interaction["member"]["user"] = interaction.as_object_mut().unwrap().remove("user").unwrap();
    interaction
}

pub fn from_member(name: &str, options: &[Value]) -> Value {
    in_guild(name, options, Permissions::default())
}

pub const GRANTED: &str = "Admiral 8 gets Crew 9 in bridge 10";

pub fn grant() -> Value {
    let options = [option("user", 6, "8"), option("role", 8, "9"), option("channel", 7, "10")];
    let mut interaction = from_member("grant", &options);
    interaction["data"]["resolved"] = json!({
        "users": { "8": user(8, "Grace") },
        "members": { "8": member("Admiral", Permissions::default()) },
        "roles": { "9": role(9, "Crew", Permissions::default()) },
        "channels": { "10": { "id": "10", "name": "bridge", "type": 0, "permissions": "0" } },
    });
    interaction
}

pub fn cat(url: &str, size: u64) -> Value {
    let mut interaction = from_member("cat", &[option("file", 11, "50")]);
    interaction["data"]["resolved"] = json!({ "attachments": { "50": file(url, size) } });
    interaction
}

pub fn typing(name: &str, param: &str, partial: &str) -> Value {
    let mut interaction = from_member(name, &[option(param, 3, partial)]);
    interaction["type"] = 4.into();
    interaction["data"]["options"][0]["focused"] = true.into();
    interaction
}
