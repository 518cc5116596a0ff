//! Parts as the content of a message.

use super::{Provider, sorted};
use crate::access::Route;
use crate::model::media::{Media, base64};
use crate::text::{quoted, strings};
use crate::value::reply::Part;
use serde_json::{Value, json};

/// A part that the provider takes.
pub(super) enum Piece {
    Text(String),
    /// A whole block, in the provider's format.
    Media(Value),
}

impl Piece {
    pub(super) fn are_text(pieces: &[Self]) -> bool {
        pieces.iter().all(|piece| matches!(piece, Self::Text(_)))
    }

    pub(super) fn text(pieces: &[Self]) -> String {
        let texts = pieces.iter().filter_map(|piece| match piece {
            Self::Text(text) => Some(text.as_str()),
            Self::Media(_) => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }
}

impl Provider {
    /// A person's message, from their text and what [`View::open`](crate::View::open) gave.
    ///
    /// A picture or file of a type that the provider does not take becomes a note that says so. So
    /// does a file that was not downloaded: its address is never sent, as it may hold a token.
    ///
    /// | | OpenAI Chat | OpenAI Responses | Anthropic | Gemini |
    /// |---|---|---|---|---|
    /// | PNG, JPEG, WebP, PDF, text files | yes | yes | yes | yes |
    /// | GIF | yes | yes | yes | |
    /// | HEIC, HEIF, video | | | | yes |
    /// | Audio | WAV, MP3 | | | yes |
    ///
    /// ```
    /// use selfknow::{Part, Provider};
    ///
    /// let parts = [Part::text("What is this?"), Part::image("image/gif", *b"GIF89a")];
    /// let message = Provider::OpenAiChat.user_message(&parts);
    /// assert_eq!(message["content"][1]["image_url"]["url"], "data:image/gif;base64,R0lGODlh");
    /// ```
    pub fn user_message(self, parts: &[Part]) -> Value {
        self.user_message_on(&self.route(), parts)
    }

    pub(crate) fn user_message_on(self, route: &Route, parts: &[Part]) -> Value {
        let mut pieces = self.pieces(parts, route);
        if pieces.is_empty() {
            pieces.push(Piece::Text("[An empty message.]".to_owned()));
        }
        sorted(match self {
            // Text-only servers refuse a list.
            Self::OpenAiChat if Piece::are_text(&pieces) => {
                json!({ "role": "user", "content": Piece::text(&pieces) })
            }
            Self::Gemini => json!({ "role": "user", "parts": self.blocks(&pieces) }),
            _ => json!({ "role": "user", "content": self.blocks(&pieces) }),
        })
    }

    /// Blank text is left out, as Anthropic and Gemini refuse it.
    pub(super) fn pieces(self, parts: &[Part], route: &Route) -> Vec<Piece> {
        let piece = |part| match Media::of(part) {
            Ok(media) if route.carries(&media.mime) => Piece::Media(self.media(&media)),
            Ok(media) => self.instead(&media),
            Err(text) => Piece::Text(text),
        };
        let blank = |piece: &Piece| matches!(piece, Piece::Text(text) if text.trim().is_empty());
        parts.iter().map(piece).filter(|piece| !blank(piece)).collect()
    }

    pub(super) fn blocks(self, pieces: &[Piece]) -> Vec<Value> {
        let block = |piece: &Piece| match (piece, self) {
            (Piece::Media(block), _) => block.clone(),
            (Piece::Text(text), Self::Gemini) => json!({ "text": text }),
            (Piece::Text(text), Self::OpenAiResponses) => {
                json!({ "type": "input_text", "text": text })
            }
            (Piece::Text(text), _) => json!({ "type": "text", "text": text }),
        };
        pieces.iter().map(block).collect()
    }

    /// What the provider documents that it takes.
    pub(crate) fn route(self) -> Route {
        let more: &[&str] = match self {
            Self::OpenAiChat => {
                &["image/gif", "audio/wav", "audio/x-wav", "audio/mpeg", "audio/mp3"]
            }
            Self::OpenAiResponses | Self::Anthropic => &["image/gif"],
            Self::Gemini => &["image/heic", "image/heif", "audio/*", "video/*"],
        };
        let media = ["image/png", "image/jpeg", "image/webp", "application/pdf"].iter().chain(more);
        Route {
            media: strings(media.copied()).collect(),
            max_tools: self.max_tools(),
            defers: false,
        }
    }

    fn media(self, media: &Media) -> Value {
        let Media { name, mime, bytes } = media;
        let (family, subtype) = mime.split_once('/').unwrap_or_default();
        let url = || format!("data:{mime};base64,{}", base64(bytes));
        let source = || json!({ "type": "base64", "media_type": mime, "data": base64(bytes) });
        match (self, family) {
            (Self::OpenAiChat, "image") => {
                json!({ "type": "image_url", "image_url": { "url": url() } })
            }
            // That is how compatible servers take it.
            (Self::OpenAiChat, "video") => {
                json!({ "type": "video_url", "video_url": { "url": url() } })
            }
            (Self::OpenAiChat, "audio") => {
                let format = match subtype.trim_start_matches("x-") {
                    "mpeg" => "mp3",
                    "mp4" => "m4a",
                    format => format,
                };
                let audio = json!({ "format": format, "data": base64(bytes) });
                json!({ "type": "input_audio", "input_audio": audio })
            }
            (Self::OpenAiChat, _) => {
                json!({ "type": "file", "file": { "filename": name, "file_data": url() } })
            }
            (Self::OpenAiResponses, "image") => {
                json!({ "type": "input_image", "image_url": url(), "detail": "auto" })
            }
            (Self::OpenAiResponses, "audio") => {
                json!({ "type": "input_audio", "audio_url": url() })
            }
            (Self::OpenAiResponses, _) => {
                json!({ "type": "input_file", "filename": name, "file_data": url() })
            }
            (Self::Anthropic, "image") => json!({ "type": "image", "source": source() }),
            (Self::Anthropic, _) => json!({ "type": "document", "source": source() }),
            (Self::Gemini, _) => {
                json!({ "inlineData": { "mimeType": mime, "data": base64(bytes) } })
            }
        }
    }

    fn instead(self, media: &Media) -> Piece {
        Piece::Text(media.note(&format!("{self} does not take the type {}", quoted(&media.mime))))
    }
}
