//! A message's JSON as the values that serenity's builders take.

use selfknow::Attachment;
use serde_json::Value;
use serenity::all::{
    ButtonStyle, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton,
    CreateEmbed, Embed,
};

pub(super) struct Content {
    pub(super) text: String,
    pub(super) files: Vec<CreateAttachment>,
    pub(super) embeds: Vec<CreateEmbed>,
    pub(super) rows: Vec<CreateActionRow>,
    pub(super) mentions: CreateAllowedMentions,
    pub(super) is_ephemeral: bool,
}

impl Content {
    pub(super) fn read(body: &Value, files: &[Attachment]) -> serenity::Result<Self> {
        let pings = list(&body["allowed_mentions"]["parse"]).next().is_some();
        let embeds = list(&body["embeds"])
            .map(|embed| serde_json::from_value::<Embed>(embed.clone()).map(CreateEmbed::from));
        let row =
            |row: &Value| CreateActionRow::Buttons(list(&row["components"]).map(button).collect());
        Ok(Self {
            text: body["content"].as_str().unwrap_or_default().to_owned(),
            files: files
                .iter()
                .map(|file| CreateAttachment::bytes(file.bytes(), file.name()))
                .collect(),
            embeds: embeds.collect::<Result<_, _>>()?,
            rows: list(&body["components"]).map(row).collect(),
            mentions: CreateAllowedMentions::new().all_users(pings).all_roles(pings),
            is_ephemeral: body.get("flags").is_some(),
        })
    }
}

fn button(it: &Value) -> CreateButton {
    let text = |key: &str| it[key].as_str().unwrap_or_default();
    let button = match text("url") {
        "" => CreateButton::new(text("custom_id")).style(ButtonStyle::Secondary),
        url => CreateButton::new_link(url),
    };
    button.label(text("label"))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
