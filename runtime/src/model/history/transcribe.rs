//! One message as the model reads it, under the settings.

use super::message::Message;
use super::transcript::Transcript;
use crate::bot::view::View;
use crate::entry::Output;
use crate::text::quoted;
use crate::value::attachment::Attachment;
use crate::value::confirmation::without_tokens;
use crate::value::embed::Embed;
use crate::value::reply::Part;
use std::fmt::Write;
use std::time::UNIX_EPOCH;

/// The key of a file's message, and what tells the file from the others there. Addresses change.
pub(crate) type FileKey = (String, String);

impl View {
    pub(crate) async fn transcribe<F: Future<Output = Vec<Part>>>(
        &self,
        message: Message,
        open: &impl Fn(FileKey, Attachment) -> F,
    ) -> Vec<Part> {
        let mut transcript = Transcript::default();
        transcript.line(&format!("{}:", author(&message)));
        match &message.reply_to {
            Some(original) if self.settings().history.replies => {
                let id = original.id().map(|id| format!(", message {}", label(id)));
                let (author, gist) = (author(original), self.gist(original));
                transcript.note(&format!("Reply to {author}{}: {gist}", id.unwrap_or_default()));
            }
            Some(_) => transcript.note("Reply to a message that is not shown"),
            None => {}
        }
        transcript.quote(&without_tokens(&message.text));
        self.transcribe_rest(message, transcript, open).await
    }

    /// What there is to say of one of the bot's messages, whose text stands as the model's own turn.
    pub(crate) async fn annotate<F: Future<Output = Vec<Part>>>(
        &self,
        message: Message,
        open: &impl Fn(FileKey, Attachment) -> F,
    ) -> Vec<Part> {
        let mut transcript = Transcript::default();
        transcript.line(match message.text.trim() {
            "" => "You:",
            _ => "About your message above:",
        });
        let bare = transcript.clone().into_parts();
        let parts = self.transcribe_rest(message, transcript, open).await;
        if parts == bare { Vec::new() } else { parts }
    }

    async fn transcribe_rest<F: Future<Output = Vec<Part>>>(
        &self,
        message: Message,
        mut transcript: Transcript,
        open: &impl Fn(FileKey, Attachment) -> F,
    ) -> Vec<Part> {
        let (settings, stamp) = (&self.settings().history, stamp(&message));
        let key = message.key();
        let open = |place: &str, file: Attachment| {
            open((key.clone(), format!("{place} {} {}", file.size(), file.name())), file)
        };
        for (heading, text) in &message.details {
            transcript.note(heading);
            transcript.quote(&without_tokens(text));
        }
        if settings.embeds {
            for (at, embed) in message.embeds.into_iter().enumerate() {
                let open = |picture, file| open(&format!("embed{at}.{picture}"), file);
                self.transcribe_embed(embed, &mut transcript, &open).await;
            }
        } else {
            transcript.withheld(message.embeds.len(), "embed");
        }
        if settings.stickers {
            for name in &message.stickers {
                transcript.note(&format!("Sticker: {}", quoted(name)));
            }
        } else {
            transcript.withheld(message.stickers.len(), "sticker");
        }
        match message.voice {
            Some(recording) if self.would_open(&recording) => {
                transcript.note("Voice message");
                transcript.extend(open("voice", recording).await);
            }
            Some(_) => transcript.note("Voice message, not heard"),
            None => {}
        }
        for (at, file) in message.attachments.into_iter().enumerate() {
            transcript.extend(open(&format!("file{at}"), file).await);
        }
        if settings.reactions {
            for (emoji, count) in &message.reactions {
                transcript.note(&format!("Reaction: {} x{count}", quoted(emoji)));
            }
        } else {
            transcript.withheld(message.reactions.len(), "reaction");
        }
        stamp.iter().for_each(|stamp| transcript.note(stamp));
        transcript.into_parts()
    }

    /// How a message begins, or what it has in place of words.
    fn gist(&self, message: &Message) -> String {
        let embeds = message.embeds.iter().filter(|_| self.settings().history.embeds);
        let details = message.details.iter().map(|(_, text)| text);
        let mut texts =
            [&message.text].into_iter().chain(details).cloned().chain(embeds.map(Embed::text));
        match (texts.find(|text| !text.trim().is_empty()), message.attachments.first()) {
            (Some(text), _) => quoted(&without_tokens(&text)),
            (_, Some(file)) => format!("the file {}", quoted(file.name())),
            _ if message.voice.is_some() => "a voice message".to_owned(),
            _ if !message.embeds.is_empty() => "an embed".to_owned(),
            _ if !message.stickers.is_empty() => "a sticker".to_owned(),
            _ => "a message with no text".to_owned(),
        }
    }

    async fn transcribe_embed<F: Future<Output = Vec<Part>>>(
        &self,
        embed: Embed,
        transcript: &mut Transcript,
        open: &impl Fn(usize, Attachment) -> F,
    ) {
        transcript.note("Embed");
        transcript.quote(&embed.text());
        let (shown, withheld): (Vec<_>, Vec<_>) = embed
            .images
            .into_iter()
            .enumerate()
            .partition(|(_, picture)| self.shows_picture(picture));
        for (at, picture) in shown {
            transcript.extend(open(at, picture).await);
        }
        transcript.withheld(withheld.len(), "picture");
    }

    fn shows_picture(&self, picture: &Attachment) -> bool {
        // A picture's address often names no type, which is no reason to try it as text.
        self.settings().history.embed_images
            && self
                .scene()
                .find_kinds(picture)
                .is_ok_and(|kinds| kinds.iter().any(|it| it.output() != Output::OwnText))
    }
}

/// Names are quoted, so nobody can pass for the bot.
fn author(message: &Message) -> String {
    match (message.author(), message.author_id()) {
        (None, _) => "You".to_owned(),
        (Some(name), None) => quoted(name),
        (Some(name), Some(id)) => format!("{} (user {})", quoted(name), label(id)),
    }
}

fn label(id: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if !id.is_empty() && id.bytes().all(is_plain) { id.to_owned() } else { quoted(id) }
}

fn stamp(message: &Message) -> Option<String> {
    // humantime takes the years from 1970 to 9999.
    let time = message.time.filter(|time| *time >= UNIX_EPOCH).and_then(|time| {
        let mut text = String::new();
        write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok().map(|()| text)
    });
    match (message.id().map(label), time) {
        (Some(id), Some(time)) => Some(format!("Message {id}, sent {time}")),
        (Some(id), None) => Some(format!("Message {id}")),
        (None, time) => time.map(|time| format!("Sent {time}")),
    }
}
