//! Embeds and buttons, as far as Discord takes them.

use crate::platform::outgoing::CLICK;
use crate::value::button::Button;
use crate::value::embed::Embed;
use crate::value::reply::Reply;
use serde_json::{Value, json};

const MAX_EMBEDS: usize = 10;
/// In all the embeds of one message.
const MAX_EMBED_CHARS: usize = 6000;
const MAX_FIELDS: usize = 25;
const BUTTONS_IN_A_ROW: usize = 5;
const MAX_BUTTONS: usize = 5 * BUTTONS_IN_A_ROW;

const ROW: u8 = 1;
const BUTTON: u8 = 2;
const PLAIN_STYLE: u8 = 2;
const LINK_STYLE: u8 = 5;

/// The reply with whatever Discord would refuse written out as text, and the fields of a message
/// that carry the rest.
pub(super) fn split(reply: &Reply) -> (Reply, Vec<(&'static str, Value)>) {
    let (mut embeds, mut characters, mut buttons) = (Vec::new(), 0, Vec::<Value>::new());
    let keeps_embed = |it: &Embed| {
        let fitting = embed(it)
            .filter(|(_, size)| embeds.len() < MAX_EMBEDS && characters + size <= MAX_EMBED_CHARS);
        characters += fitting.as_ref().map_or(0, |(_, size)| *size);
        fitting.map(|(embed, _)| embeds.push(embed)).is_some()
    };
    let keeps_button = |it: &Button| {
        let is_new = |it: &Value| {
            it["custom_id"].is_null()
                || buttons.iter().all(|other| other["custom_id"] != it["custom_id"])
        };
        button(it)
            .filter(|it| buttons.len() < MAX_BUTTONS && is_new(it))
            .map(|it| buttons.push(it))
            .is_some()
    };
    let plain = reply.leaving(keeps_embed, keeps_button);
    let rows =
        buttons.chunks(BUTTONS_IN_A_ROW).map(|row| json!({ "type": ROW, "components": row }));
    let fields = [("embeds", embeds), ("components", rows.collect())].into_iter();
    (
        plain,
        fields.filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key, list.into())).collect(),
    )
}

/// With the characters that count towards the message's limit.
fn embed(it: &Embed) -> Option<(Value, usize)> {
    let fields = it.fields.iter().flat_map(|(name, value)| [(name, 256), (value, 1024)]);
    let texts = [(&it.title, 256), (&it.description, 4096)].into_iter().chain(fields.clone());
    let fits = texts.clone().all(|(text, limit)| length(text) <= limit)
        && it.fields.len() <= MAX_FIELDS
        && fields.clone().all(|(text, _)| !text.trim().is_empty())
        && (texts.clone().any(|(text, _)| !text.trim().is_empty()) || !it.images.is_empty())
        // Only a title can be a link.
        && (it.url.is_empty() || (is_address(&it.url, 2048) && !it.title.trim().is_empty()));
    let mut embed = json!({ "type": "rich" });
    for (key, text) in [("title", &it.title), ("url", &it.url), ("description", &it.description)] {
        if !text.trim().is_empty() {
            embed[key] = text.as_str().into();
        }
    }
    if let Some(colour) = it.colour {
        embed["color"] = colour.into();
    }
    embed["fields"] = it
        .fields
        .iter()
        .map(|(name, value)| json!({ "name": name, "value": value, "inline": false }))
        .collect();
    for (at, image) in it.images.iter().enumerate() {
        let url = image.url().filter(|url| is_address(url, 2048))?;
        embed[*["image", "thumbnail"].get(at)?] = json!({ "url": url });
    }
    fits.then(|| (embed, texts.map(|(text, _)| length(text)).sum()))
}

fn button(it: &Button) -> Option<Value> {
    let mut button = match (it.command().map(|line| format!("{CLICK}{line}")), it.url()) {
        (Some(id), _) if length(&id) <= 100 => json!({ "style": PLAIN_STYLE, "custom_id": id }),
        (_, Some(url)) if is_address(url, 512) => json!({ "style": LINK_STYLE, "url": url }),
        _ => return None,
    };
    (button["type"], button["label"]) = (BUTTON.into(), it.label().into());
    (1..=80).contains(&length(it.label())).then_some(button)
}

fn is_address(url: &str, limit: usize) -> bool {
    crate::platform::outgoing::is_web_address(url) && length(url) <= limit
}

/// The longer of the two ways in which Discord counts.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
