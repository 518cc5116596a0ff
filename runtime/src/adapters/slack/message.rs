//! Slack's messages, as commands and the model get them.

use super::app::Session;
use super::{list, text};
use selfknow::{Attachment, Embed, Message};
use serde_json::Value;
use std::collections::HashMap;
use std::time::{Duration, UNIX_EPOCH};

/// Any other is a notice, such as that someone has joined.
const WRITTEN: [&str; 5] = ["", "bot_message", "file_share", "me_message", "thread_broadcast"];

pub(super) fn is_written(message: &Value) -> bool {
    WRITTEN.contains(&text(&message["subtype"]))
}

/// The text without Slack's escapes. Mentions stay as `<@U1>` and `<#C1>`, which commands take.
pub(super) fn plain(escaped: &str) -> String {
    let mut pieces = escaped.split('<');
    let mut plain = unescaped(pieces.next().unwrap_or_default());
    for piece in pieces {
        let Some((tag, rest)) = piece.split_once('>') else {
            plain += &format!("<{}", unescaped(piece));
            continue;
        };
        let (target, label) = tag.split_once('|').unwrap_or((tag, ""));
        plain += &unescaped(&match target.split_at_checked(1) {
            Some(("@" | "#", _)) => format!("<{target}>"),
            Some(("!", name)) if label.is_empty() => format!("@{name}"),
            Some(("!", _)) => label.to_owned(),
            _ if label.is_empty() => target.to_owned(),
            // Slack makes a link of a bare `example.com`.
            _ if target
                .split_once(':')
                .is_some_and(|(_, it)| it.trim_start_matches('/') == label) =>
            {
                label.to_owned()
            }
            _ if target == label => label.to_owned(),
            _ => format!("{label} ({target})"),
        });
        plain += &unescaped(rest);
    }
    plain
}

fn unescaped(text: &str) -> String {
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// The sign and the ID of the `<@U1>` or `<#C1>` that the text starts with, and what follows it.
pub(super) fn mention(text: &str) -> Option<(&str, &str, &str)> {
    let (sign, rest) = text.strip_prefix('<')?.split_at_checked(1)?;
    let (id, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_uppercase() && !c.is_ascii_digit())?);
    let is_id = matches!((sign, id.chars().next()?), ("@", 'U' | 'W') | ("#", 'C' | 'G'));
    Some((sign, id, rest.strip_prefix('>')?)).filter(|_| is_id)
}

impl Session {
    /// Those of the people that a text mentions, by ID.
    pub(super) async fn names(&self, text: &str) -> HashMap<String, String> {
        let mentions = text.match_indices("<@").filter_map(|(at, _)| mention(&text[at..]));
        let mut names = HashMap::new();
        for (_, id, _) in Vec::from_iter(mentions) {
            names.extend(self.name(id).await.map(|name| (id.to_owned(), name)));
        }
        names
    }

    pub(super) fn is_own(&self, message: &Value) -> bool {
        message["user"] == self.user_id || message["bot_id"] == self.bot_id
    }

    pub(super) async fn convert(&self, message: &Value) -> Message {
        let (user, written) = (text(&message["user"]), plain(text(&message["text"])));
        let converted = if self.is_own(message) {
            Message::own(written)
        } else if user.is_empty() {
            let name =
                message["username"].as_str().unwrap_or(text(&message["bot_profile"]["name"]));
            Message::new(name, self.with_names(&written).await)
                .with_author_id(text(&message["bot_id"]))
        } else {
            let name = self.name(user).await.unwrap_or_else(|| user.to_owned());
            Message::new(name, self.with_names(&written).await).with_author_id(user)
        };
        let id = text(&message["ts"]);
        let since = id.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let mut converted = converted.with_id(id);
        if let Some(time) = since.and_then(|since| UNIX_EPOCH.checked_add(since)) {
            converted = converted.with_time(time);
        }
        let converted = list(&message["files"]).iter().fold(converted, with_file);
        let converted =
            list(&message["attachments"]).iter().map(embed).fold(converted, Message::with_embed);
        list(&message["reactions"]).iter().fold(converted, |converted, it| {
            converted.with_reaction(
                format!(":{}:", text(&it["name"])),
                it["count"].as_u64().unwrap_or(1),
            )
        })
    }

    async fn with_names(&self, written: &str) -> String {
        let names = self.names(written).await;
        let named = |piece: &str| {
            let id = piece.rfind('<').and_then(|at| Some(mention(&piece[at..])?.1));
            id.and_then(|id| names.get(id))
                .map_or_else(|| piece.to_owned(), |it| format!("{piece} ({it})"))
        };
        written.split_inclusive('>').map(named).collect()
    }
}

fn with_file(message: Message, file: &Value) -> Message {
    let name = file["name"].as_str().or(file["title"].as_str()).unwrap_or("file");
    let url = file["url_private_download"].as_str().unwrap_or(text(&file["url_private"]));
    let attachment = Attachment::remote(name, file["size"].as_u64().unwrap_or(0), url);
    let attachment = attachment.with_mime(text(&file["mimetype"]));
    match text(&file["subtype"]) {
        "slack_audio" => message.with_voice(attachment),
        _ => message.with_attachment(attachment),
    }
}

/// A link's preview, a forwarded message, or the card of another app.
fn embed(card: &Value) -> Embed {
    let words = card["text"].as_str().unwrap_or(text(&card["fallback"]));
    let title = card["title"].as_str().unwrap_or(text(&card["author_name"]));
    let embed = Embed::new().with_title(plain(title)).with_description(plain(words));
    list(&card["fields"]).iter().fold(embed.with_url(text(&card["title_link"])), |embed, it| {
        embed.with_field(plain(text(&it["title"])), plain(text(&it["value"])))
    })
}
