//! Recent messages as parts for the model, under the settings that the About block describes.

pub(crate) mod message;
pub(crate) mod past_call;
mod selection;
mod transcribe;
mod transcript;

use crate::bot::view::View;
use crate::value::attachment::Attachment;
use crate::value::reply::Part;
use message::Message;
use selection::Selection;
use std::future::ready;
pub(crate) use transcribe::FileKey;

impl View {
    /// Turns messages, oldest first, into parts for the model.
    ///
    /// It keeps the last `short_term_limit` of them, or all if that is not set; with
    /// `history.reply_chain`, only those that lead to the last. What the
    /// [`Settings`](crate::Settings) leave out becomes a placeholder, and files go through
    /// [`open`](Self::open), one at a time. Each message starts a new part.
    ///
    /// With `history.replies`, a reply has the author and the first 100 characters of the message
    /// that it answers. The original of the last message comes whole, with its embeds and files.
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
        self.transcribe_all(messages, &|file| downloaded(file, &download)).await
    }

    /// The `short_term_limit` setting: how many messages are worth fetching.
    pub fn history_limit(&self) -> Option<usize> {
        self.settings().history.limit
    }

    /// The `history.reply_chain` setting: whether to fetch the messages that each answers, and not
    /// the latest of the chat.
    pub fn reads_reply_chain(&self) -> bool {
        self.settings().history.reply_chain
    }

    /// The messages that the settings let the model read, oldest first, where `taken` others count
    /// towards the limit.
    pub(crate) fn readable(&self, messages: Vec<Message>, taken: usize) -> Vec<Message> {
        Selection::of(&messages, &self.settings().history, taken).take(messages)
    }

    async fn transcribe_all<F: Future<Output = Attachment>>(
        &self,
        messages: impl IntoIterator<Item = Message>,
        fetch: &impl Fn(Attachment) -> F,
    ) -> Vec<Part> {
        let mut parts = Vec::new();
        let open = |_, file| self.open_fetching(file, fetch);
        for message in self.readable(messages.into_iter().collect(), 0) {
            parts.extend(self.transcribe(message, &open).await);
        }
        parts
    }
}

/// Gives a file the content that `download` brings; none if that fails.
pub(crate) fn downloaded<F, E, D>(
    file: Attachment,
    download: &D,
) -> impl Future<Output = Attachment> + use<F, E, D>
where
    D: Fn(Attachment) -> F,
    F: Future<Output = Result<Vec<u8>, E>>,
{
    let download = (!file.is_downloaded()).then(|| download(file.clone()));
    async move {
        let Some(download) = download else { return file };
        download.await.into_iter().fold(file, Attachment::with_bytes)
    }
}
