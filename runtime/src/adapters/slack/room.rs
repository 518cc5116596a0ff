//! A thread, a direct message, or the channel of a slash command, as a room.

use super::app::Session;
use super::blocks::{Mentions, fallback, rich_text, small_print};
use super::{list, text};
use selfknow::{Attachment, Audience, Error, ErrorKind, Message, Reply, Room, Traits, View, slack};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;

const MAX_TEXT: usize = 3000;
/// `chat.update` takes no more bytes of escaped text. Pages of the last size always fit.
const MAX_BYTES: usize = 4000;
const PAGE_SIZES: [usize; 4] = [MAX_TEXT, MAX_BYTES / 2, MAX_BYTES / 3, MAX_BYTES / "&amp;".len()];
const MAX_FILE_BYTES: u64 = 1 << 30;

/// A workspace takes 50 edits a minute.
const EDIT_GAP: Duration = Duration::from_secs(2);

/// A `response_url` works five times, and a reply has up to ten pages.
const PAGES_IN_A_RESPONSE: usize = 3;

/// Starts the ID of a block of buttons. A click on a private message does not say its thread.
pub(super) const THREAD: &str = "thread:";

pub(super) struct SlackRoom {
    pub(super) session: Arc<Session>,
    pub(super) view: View,
    pub(super) user: String,
    pub(super) channel: String,
    pub(super) is_direct: bool,
    /// The ID of its first message.
    pub(super) thread: Option<String>,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    /// With its ID.
    Message(String),
    Command {
        response_url: String,
    },
    /// Slack does not say what a private message holds.
    Click {
        response_url: String,
        message: Value,
    },
}

/// One message of a reply.
struct Page {
    words: String,
    blocks: Vec<Value>,
}

impl SlackRoom {
    /// Where the bot may not be a member, so that only this address reaches the channel.
    fn outside(&self) -> Option<&str> {
        let (Origin::Command { response_url } | Origin::Click { response_url, .. }) = &self.origin
        else {
            return None;
        };
        (!self.is_direct && self.thread.is_none()).then_some(response_url)
    }

    async fn pages(&self, reply: &Reply) -> (Vec<Page>, Vec<Attachment>) {
        let (plain, buttons) = slack::buttons(reply);
        let mut cuts = PAGE_SIZES.iter().map(|size| plain.for_chat(*size, MAX_FILE_BYTES));
        let fits = |text: &String| fallback(text).len() <= MAX_BYTES;
        let (mut texts, files) = cuts.find(|(texts, _)| texts.iter().all(fits)).unwrap_or_default();
        if texts.is_empty() && !buttons.is_empty() {
            texts.push(self.view.translate("Choose:", &[]));
        }
        let mentions = match reply.allows_pings() {
            true => Mentions::Notified,
            false => Mentions::Named(self.session.names(&texts.concat()).await),
        };
        let (count, receipt) = (texts.len(), reply.receipt().and_then(|it| it.lines().last()));
        let page = |(number, words): (usize, String)| {
            let ending = receipt.filter(|line| number == count && words.ends_with(line));
            let body = &words[..words.len() - ending.map_or(0, str::len)];
            Page {
                blocks: rich_text(body, &mentions)
                    .into_iter()
                    .chain(ending.map(small_print))
                    .collect(),
                words,
            }
        };
        let mut pages = Vec::from_iter((1..).zip(texts).map(page));
        if let Some(last) = pages.last_mut().filter(|_| !buttons.is_empty()) {
            let id =
                self.thread.as_ref().map_or("buttons".to_owned(), |it| format!("{THREAD}{it}"));
            last.blocks.push(json!({ "type": "actions", "block_id": id, "elements": buttons }));
        }
        (pages, files)
    }

    /// Gives the ID of the message.
    async fn call(
        &self,
        method: &str,
        page: &[Page],
        fields: &[(&str, Option<&str>)],
    ) -> Result<String, Error> {
        let mut body = body(page);
        for (key, value) in [("channel", Some(&*self.channel))].iter().chain(fields) {
            if let Some(value) = value {
                body[key] = (*value).into();
            }
        }
        Ok(text(&self.session.api.post(method, &body).await?["ts"]).to_owned())
    }

    async fn whisper(&self, pages: &[Page]) -> Result<(), Error> {
        // Slack shows nothing private in a thread that has no replies yet.
        let thread = match (&self.origin, self.outside()) {
            (_, Some(url)) => return self.respond(url, pages, "ephemeral").await,
            (Origin::Click { response_url, message: Value::Null }, _) => {
                return self.respond(response_url, pages, "ephemeral").await;
            }
            (Origin::Message(id), _) => self.thread.as_deref().filter(|parent| parent != id),
            _ => self.thread.as_deref(),
        };
        for page in pages.chunks(1) {
            self.call(
                "chat.postEphemeral",
                page,
                &[("user", Some(&self.user)), ("thread_ts", thread)],
            )
            .await?;
        }
        Ok(())
    }

    async fn respond(&self, url: &str, pages: &[Page], response_type: &str) -> Result<(), Error> {
        for pages in pages.chunks(PAGES_IN_A_RESPONSE) {
            let mut body = body(pages);
            body["response_type"] = response_type.into();
            body["replace_original"] = false.into();
            self.session.api.respond(url, &body).await?;
        }
        Ok(())
    }

    /// The text has been sent, so a file that fails is only said to have.
    async fn send_files(&self, files: &[Attachment], is_private: bool) {
        for file in files {
            if self.session.report(self.send_file(file, is_private).await).is_none() {
                let note = self
                    .view
                    .translate("[The file {name} could not be sent.]", &[("name", &file.name())]);
                let (pages, _) = self.pages(&Reply::new(note)).await;
                self.session.report(self.whisper(&pages).await);
            }
        }
    }

    /// A private message can hold no file, and neither can a channel that the bot is not in.
    async fn send_file(&self, file: &Attachment, is_private: bool) -> Result<(), Error> {
        let api = &self.session.api;
        if !is_private {
            let sent = api.upload(file, &self.channel, self.thread.as_deref()).await;
            if sent.is_ok() || self.outside().is_none() {
                return sent;
            }
        }
        api.upload(file, &self.session.direct_channel(&self.user).await?, None).await
    }
}

/// A preview would have Slack fetch whatever address a model was led to write.
fn body(pages: &[Page]) -> Value {
    let words = Vec::from_iter(pages.iter().map(|page| &*page.words)).join("\n");
    json!({
        "text": fallback(&words),
        "blocks": Vec::from_iter(pages.iter().flat_map(|page| &page.blocks)),
        "parse": "none",
        "unfurl_links": false,
        "unfurl_media": false,
    })
}

impl Room for SlackRoom {
    fn key(&self) -> String {
        let Session { team, user_id, .. } = &*self.session;
        let thread = self.thread.as_ref().map(|it| format!("/{it}")).unwrap_or_default();
        format!("slack:{team}:{user_id}:{}{thread}", self.channel)
    }

    fn traits(&self) -> Traits {
        let traits = Traits::new().with_history().with_reactions().with_embed_text().with_files();
        let traits = traits.with_private_replies().with_edits(EDIT_GAP, MAX_TEXT);
        if self.outside().is_some() { traits.outside_conversations() } else { traits }
    }

    async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        let is_private = to != Audience::Everyone && !self.is_direct;
        let outside = self.outside().filter(|_| !is_private);
        if !is_private && outside.is_none() {
            return self.edit(&[], reply).await;
        }
        let (pages, files) = self.pages(reply).await;
        match outside {
            Some(url) => self.respond(url, &pages, "in_channel").await?,
            None => self.whisper(&pages).await?,
        }
        self.send_files(&files, is_private).await;
        Ok(Vec::new())
    }

    async fn edit(&self, posted: &[String], reply: &Reply) -> Result<Vec<String>, Error> {
        let ((pages, files), mut ids) = (self.pages(reply).await, Vec::new());
        let mut posted = posted.iter();
        for page in pages.chunks(1) {
            ids.push(match posted.next() {
                Some(id) => self.call("chat.update", page, &[("ts", Some(id))]).await?,
                None => {
                    self.call("chat.postMessage", page, &[("thread_ts", self.thread.as_deref())])
                        .await?
                }
            });
        }
        for id in posted {
            self.session
                .api
                .post("chat.delete", &json!({ "channel": self.channel, "ts": id }))
                .await?;
        }
        self.send_files(&files, false).await;
        Ok(ids)
    }

    async fn download(&self, file: &Attachment, max_bytes: u64) -> Result<Vec<u8>, Error> {
        let downloaded = self.session.api.download(file, max_bytes).await;
        // The model is told only that the file is missing, and a scope is the host's to mend.
        if let Some(error) = downloaded.as_ref().err().filter(|it| it.kind() == ErrorKind::Invalid)
        {
            (self.session.app.log)(error.clone());
        }
        downloaded
    }

    async fn history(&self, limit: usize, _: bool) -> Result<Vec<Message>, Error> {
        self.earlier(limit).await
    }

    async fn close_question(&self, answer: &str) -> Result<(), Error> {
        let Origin::Click { response_url, message } = &self.origin else { return Ok(()) };
        let kept = list(&message["blocks"]).iter().filter(|block| block["type"] != "actions");
        let closed = json!({
            "text": format!("{}\n{}", text(&message["text"]), fallback(answer)).trim_start(),
            "blocks": Vec::from_iter(kept.cloned().chain([small_print(answer)])),
            "replace_original": true,
        });
        self.session.api.respond(response_url, &closed).await
    }
}
