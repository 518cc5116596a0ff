//! Discord's gateway, and the objects of one server, in which the bot is user 9.

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_tungstenite::tungstenite::Message;

pub const APPLICATION: &str = "10";
pub const GUILD: &str = "20";
pub const CHANNEL: &str = "30";
const TIME: &str = "2024-01-01T00:00:00Z";

/// The `DJ` role, which also grants Manage Messages.
const DJ: &str = "21";

/// The role of everyone else, which is named like the ID of another.
const IMPOSTOR: &str = "22";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Who {
    Member = 1,
    Dj,
    Owner,
}

pub async fn gateway(
    listener: TcpListener,
    url: String,
    mut events: UnboundedReceiver<(&str, Value)>,
) {
    let (stream, _) = listener.accept().await.unwrap();
    let mut socket = tokio_tungstenite::accept_async(stream).await.unwrap();
    let hello = json!({ "op": 10, "d": { "heartbeat_interval": 600_000 } });
    socket.send(Message::Text(hello.to_string())).await.unwrap();
    socket.next().await.expect("the client identifies itself").unwrap();
    let ready = json!({
        "v": 10, "user": user(9), "guilds": [], "session_id": "s", "resume_gateway_url": url,
        "application": { "id": APPLICATION, "flags": 0 },
    });
    let (mut event, mut sequence) = (Some(("READY", ready)), 0);
    while let Some((name, data)) = event {
        sequence += 1;
        let frame = json!({ "op": 0, "s": sequence, "t": name, "d": data });
        socket.send(Message::Text(frame.to_string())).await.unwrap();
        event = events.recv().await;
    }
}

pub fn user(id: u64) -> Value {
    json!({ "id": id.to_string(), "username": format!("user{id}"), "mfa_enabled": false })
}

pub fn member(who: Who) -> Value {
    let roles: &[&str] = if who == Who::Dj { &[DJ] } else { &[IMPOSTOR] };
    json!({ "roles": roles, "joined_at": TIME, "deaf": false, "mute": false, "flags": 0 })
}

pub fn message(id: &str, author: u64, content: &str) -> Value {
    json!({
        "id": id, "channel_id": CHANNEL, "author": user(author), "content": content, "type": 0,
        "timestamp": TIME, "tts": false, "mention_everyone": false, "pinned": false,
        "mentions": [], "mention_roles": [], "attachments": [], "embeds": [],
    })
}

pub fn channel() -> Value {
    json!({ "id": CHANNEL, "type": 0, "guild_id": GUILD, "name": "chat", "position": 0, "permission_overwrites": [] })
}

pub fn guild() -> Value {
    let role = |id: &str, name: &str, permissions: &str| {
        json!({
            "id": id, "name": name, "permissions": permissions, "position": 0, "color": 0,
            "colors": { "primary_color": 0 }, "hoist": false, "managed": false, "mentionable": false,
        })
    };
    json!({
        "id": GUILD, "name": "Guild", "owner_id": "8", "verification_level": 0, "mfa_level": 0,
        "default_message_notifications": 0, "explicit_content_filter": 0, "nsfw_level": 0,
        "roles": [role(GUILD, "@everyone", "3072"), role(DJ, "DJ", "8192"), role(IMPOSTOR, "123456", "0")],
        "emojis": [], "stickers": [], "features": [], "system_channel_flags": 0, "premium_tier": 0,
        "preferred_locale": "en-US", "premium_progress_bar_enabled": false,
    })
}

/// As the gateway announces it.
pub fn whole_guild() -> Value {
    let mut guild = guild();
    for list in [
        "members",
        "presences",
        "threads",
        "voice_states",
        "stage_instances",
        "guild_scheduled_events",
    ] {
        guild[list] = json!([]);
    }
    (guild["channels"], guild["joined_at"]) = (json!([channel()]), json!(TIME));
    (guild["large"], guild["member_count"]) = (json!(false), json!(3));
    guild
}

pub fn interaction(id: &str, who: Who, kind: u8, data: Value) -> Value {
    let mut member = member(who);
    member["user"] = user(who as u64);
    member["permissions"] = json!(if who == Who::Dj { "8192" } else { "0" });
    json!({
        "id": id, "application_id": APPLICATION, "type": kind, "data": data, "token": "t",
        "guild_id": GUILD, "channel_id": CHANNEL, "member": member, "version": 1,
        "app_permissions": "8", "locale": "en-US", "entitlements": [],
        "authorizing_integration_owners": {}, "attachment_size_limit": 1000,
        "message": message(id, 9, ""),
    })
}
