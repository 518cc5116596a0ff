//! Recent messages as parts for the model, under the settings that the About block describes.

pub(crate) mod embed;
pub(crate) mod message;
mod transcript;

use crate::bot::view::View;
use crate::text::quoted;
use crate::value::attachment::Attachment;
use crate::value::reply::Part;
use embed::Embed;
use message::Message;
use std::collections::VecDeque;
use std::future::ready;
use transcript::Transcript;

impl View {
    /// Turns messages, oldest first, into parts for the model.
    ///
    /// It keeps the last `short_term_limit` of them, or all if that is not set. What the
    /// [`Settings`](crate::Settings) leave out becomes a placeholder, and files go through
    /// [`open`](Self::open), one at a time. Each message starts a new part.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Message, Part, Settings};
    ///
    /// let bot = Bot::builder().settings(Settings::new().with("short_term_limit", 1)).build()?;
    /// let view = bot.view(&Caller::in_dm("ada"));
    /// let messages = [Message::own("Good night!"), Message::new("Ada", "Night").with_sticker("moon")];
    ///
    /// let parts = pollster::block_on(view.history(messages));
    /// assert_eq!(parts, [Part::text("\"Ada\":\n> Night\n[1 sticker, not shown]")]);
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub async fn history(&self, messages: impl IntoIterator<Item = Message>) -> Vec<Part> {
        self.transcribe_all(messages, &ready).await
    }

    /// The same, for [files that are not here yet](Attachment::remote). `download` is called for
    /// one file at a time, once its kind's checks have passed. A file for which it fails counts as
    /// not downloaded.
    ///
    /// ```
    /// use selfknow::{Attachment, Message, Part, View};
    /// # async fn get(_: &str) -> std::io::Result<Vec<u8>> { Ok(Vec::new()) }
    ///
    /// async fn chat(view: &View, messages: Vec<Message>) -> Vec<Part> {
    ///     let download = async |file: Attachment| get(file.url().unwrap_or_default()).await;
    ///     view.history_downloading(messages, download).await
    /// }
    /// ```
    pub async fn history_downloading<F, E>(
        &self,
        messages: impl IntoIterator<Item = Message>,
        download: impl Fn(Attachment) -> F,
    ) -> Vec<Part>
    where
        F: Future<Output = Result<Vec<u8>, E>>,
    {
        let fetch = |file: Attachment| {
            let download = (!file.is_downloaded()).then(|| download(file.clone()));
            async move {
                let Some(download) = download else { return file };
                download.await.into_iter().fold(file, Attachment::with_bytes)
            }
        };
        self.transcribe_all(messages, &fetch).await
    }

    /// The `short_term_limit` setting: how many messages are worth fetching.
    pub fn history_limit(&self) -> Option<usize> {
        self.snapshot.settings.history.limit
    }

    /// The files in these messages that [`history`](Self::history) would open but that have no
    /// content yet, for a host that downloads them side by side. It runs no `async_check`, so it
    /// may list a file that one will refuse; [`history_downloading`](Self::history_downloading)
    /// asks first.
    ///
    /// ```
    /// use selfknow::{Message, View};
    /// # async fn download(_: &str) -> Vec<u8> { Vec::new() }
    ///
    /// async fn fill_in(view: &View, messages: &mut [Message]) {
    ///     for file in view.files_to_download(messages) {
    ///         if let Some(url) = file.url() {
    ///             *file = file.clone().with_bytes(download(url).await);
    ///         }
    ///     }
    /// }
    /// ```
    pub fn files_to_download<'m>(&self, messages: &'m mut [Message]) -> Vec<&'m mut Attachment> {
        let dropped = messages.len().saturating_sub(self.history_limit().unwrap_or(usize::MAX));
        let mut files = Vec::new();
        for message in &mut messages[dropped..] {
            let pictures = message.embeds.iter_mut().flat_map(|embed| &mut embed.images);
            files.extend(pictures.filter(|picture| self.shows_picture(picture)));
            let sent = message.voice.iter_mut().chain(&mut message.attachments);
            files.extend(sent.filter(|file| self.would_open(file)));
        }
        files.retain(|file| !file.is_downloaded());
        files
    }

    async fn transcribe_all<F: Future<Output = Attachment>>(
        &self,
        messages: impl IntoIterator<Item = Message>,
        fetch: &impl Fn(Attachment) -> F,
    ) -> Vec<Part> {
        let mut parts = Vec::new();
        for message in last(messages, self.history_limit().unwrap_or(usize::MAX)) {
            parts.extend(self.transcribe(message, fetch).await);
        }
        parts
    }

    async fn transcribe<F: Future<Output = Attachment>>(
        &self,
        message: Message,
        fetch: &impl Fn(Attachment) -> F,
    ) -> Vec<Part> {
        let settings = &self.snapshot.settings.history;
        let mut transcript = Transcript::default();
        transcript.line(&format!("{}:", author(&message)));
        match &message.reply_to {
            Some(original) if settings.replies => {
                transcript.note(&format!(
                    "Reply to {}: {}",
                    author(original),
                    quoted(&original.text)
                ));
            }
            Some(_) => transcript.note("Reply to a message that is not shown"),
            None => {}
        }
        transcript.quote(&message.text);

        if settings.embeds {
            for embed in message.embeds {
                self.transcribe_embed(embed, &mut transcript, fetch).await;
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
                transcript.extend(self.open_fetching(recording, fetch).await);
            }
            Some(_) => transcript.note("Voice message, not heard"),
            None => {}
        }
        for file in message.attachments {
            transcript.extend(self.open_fetching(file, fetch).await);
        }
        if settings.reactions {
            for (emoji, count) in &message.reactions {
                transcript.note(&format!("Reaction: {} x{count}", quoted(emoji)));
            }
        } else {
            transcript.withheld(message.reactions.len(), "reaction");
        }
        transcript.into_parts()
    }

    async fn transcribe_embed<F: Future<Output = Attachment>>(
        &self,
        embed: Embed,
        transcript: &mut Transcript,
        fetch: &impl Fn(Attachment) -> F,
    ) {
        transcript.note("Embed");
        transcript.quote(&embed.text());
        let (shown, withheld): (Vec<_>, Vec<_>) =
            embed.images.into_iter().partition(|picture| self.shows_picture(picture));
        for picture in shown {
            transcript.extend(self.open_fetching(picture, fetch).await);
        }
        transcript.withheld(withheld.len(), "picture");
    }

    fn shows_picture(&self, picture: &Attachment) -> bool {
        self.snapshot.settings.history.embed_images && self.would_open(picture)
    }
}

/// Names are quoted, so nobody can pass for the bot.
fn author(message: &Message) -> String {
    message.author().map_or_else(|| "You".to_owned(), quoted)
}

fn last(messages: impl IntoIterator<Item = Message>, limit: usize) -> VecDeque<Message> {
    let mut kept = VecDeque::new();
    for message in messages {
        kept.push_back(message);
        if kept.len() > limit {
            kept.pop_front();
        }
    }
    kept
}
