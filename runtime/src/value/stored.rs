//! Values in the form in which waiting calls, saved turns and conversations keep them. It is for good.

use crate::value::attachment::Attachment;
use crate::value::button::Button;
use crate::value::embed::Embed;
use crate::value::reply::Reply;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredFile {
    name: String,
    mime: Option<String>,
    size: u64,
    url: Option<String>,
    hex: Option<String>,
}

impl StoredFile {
    pub(crate) fn of(file: &Attachment) -> Self {
        let digits = file.bytes().iter().flat_map(|byte| [byte >> 4, byte & 15]);
        let hex = digits.filter_map(|digit| char::from_digit(digit.into(), 16));
        Self { hex: file.is_downloaded().then(|| hex.collect()), ..Self::without_content(file) }
    }

    pub(crate) fn without_content(file: &Attachment) -> Self {
        Self {
            name: file.name().to_owned(),
            mime: file.mime().map(str::to_owned),
            size: file.size(),
            url: file.url().map(str::to_owned),
            hex: None,
        }
    }

    /// `None` if its content is damaged.
    pub(crate) fn restore(self) -> Option<Attachment> {
        let file = match (self.url, &self.hex) {
            (None, Some(_)) => Attachment::new(self.name, []),
            (url, _) => Attachment::remote(self.name, self.size, url.unwrap_or_default()),
        };
        let file = self.mime.into_iter().fold(file, Attachment::with_mime);
        let Some(hex) = self.hex else { return Some(file) };
        let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
        Some(file.with_bytes((0..hex.len()).step_by(2).map(byte).collect::<Option<Vec<u8>>>()?))
    }
}

/// What tools have made for the person.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredReplyExtras {
    files: Vec<StoredFile>,
    embeds: Vec<StoredEmbed>,
    buttons: Vec<StoredButton>,
    ephemeral: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct StoredEmbed {
    title: String,
    url: String,
    description: String,
    fields: Vec<(String, String)>,
    images: Vec<StoredFile>,
    colour: Option<u32>,
}

impl StoredEmbed {
    pub(crate) fn of(embed: &Embed, store: fn(&Attachment) -> StoredFile) -> Self {
        let Embed { title, url, description, fields, images, colour } = embed.clone();
        Self { title, url, description, fields, images: images.iter().map(store).collect(), colour }
    }

    pub(crate) fn restore(self) -> Option<Embed> {
        let Self { title, url, description, fields, images, colour } = self;
        let images = images.into_iter().map(StoredFile::restore).collect::<Option<_>>()?;
        Some(Embed { title, url, description, fields, images, colour })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredButton {
    Command(String, String),
    Link(String, String),
}

impl StoredReplyExtras {
    pub(crate) fn of(reply: &Reply) -> Self {
        let button = |button: &Button| match (button.label().to_owned(), button.url()) {
            (label, Some(url)) => StoredButton::Link(label, url.to_owned()),
            (label, None) => {
                StoredButton::Command(label, button.command().unwrap_or_default().to_owned())
            }
        };
        Self {
            files: reply.files().iter().map(StoredFile::of).collect(),
            embeds: reply
                .embeds()
                .iter()
                .map(|embed| StoredEmbed::of(embed, StoredFile::of))
                .collect(),
            buttons: reply.buttons().iter().map(button).collect(),
            ephemeral: reply.is_ephemeral(),
        }
    }

    pub(crate) fn restore(self) -> Option<Reply> {
        let mut reply =
            if self.ephemeral { Reply::default().ephemeral() } else { Reply::default() };
        for file in self.files {
            reply = reply.with_file(file.restore()?);
        }
        for embed in self.embeds {
            reply = reply.with_embed(embed.restore()?);
        }
        let buttons = self.buttons.into_iter().map(|button| match button {
            StoredButton::Command(label, command) => Button::new(&label, command),
            StoredButton::Link(label, url) => Button::link(&label, url),
        });
        Some(buttons.fold(reply, Reply::with_button))
    }
}
