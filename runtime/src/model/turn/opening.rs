//! What the model is given before it first speaks.

use super::Turn;
use super::progress::Progress;
use crate::entry::call::BoxFuture;
use crate::model::history::downloaded;
use crate::model::history::message::Message;
use crate::value::attachment::Attachment;
use crate::value::confirmation::without_tokens;
use crate::value::reply::Part;
use serde_json::Value;

type Download = dyn Fn(Attachment) -> BoxFuture<Result<Vec<u8>, ()>> + Send + Sync;

#[derive(Default)]
pub(super) struct Opening {
    pub(super) earlier: Vec<Vec<Value>>,
    pub(super) history: Vec<Message>,
    pub(super) download: Option<Box<Download>>,
    pub(super) parts: Vec<Part>,
}

impl Turn {
    pub(super) async fn open(&self, opening: &Opening) -> Progress {
        let Opening { earlier, history, download, parts: own_parts } = opening;
        let kept = self.view.history_limit().map_or(usize::MAX, |it| it.saturating_sub(1) / 2);
        let earlier = earlier[earlier.len().saturating_sub(kept)..].concat();
        let mut readable = self.view.readable(history.iter().cloned());
        // A bot that reads no history still reads what it is to answer.
        if readable.is_empty() {
            readable.extend(history.last().cloned());
        }

        let unavailable: Box<Download> = Box::new(|_| Box::pin(async { Err(()) }));
        let fetch = |file| downloaded(file, download.as_ref().unwrap_or(&unavailable));
        let theirs = |parts: &[Part]| self.provider.user_message_on(&self.route, parts);
        let (mut messages, mut parts) = (Vec::new(), Vec::new());
        for message in readable {
            if message.author().is_some() {
                parts.extend(self.view.transcribe(message, &fetch).await);
                continue;
            }
            if !message.text().trim().is_empty() {
                // Providers want the person to speak first, and the two to take turns.
                if parts.is_empty() {
                    parts.push(Part::text("[You wrote:]"));
                }
                messages.push(theirs(&std::mem::take(&mut parts)));
                messages.push(self.provider.own_message(&without_tokens(message.text())));
            }
            parts.extend(self.view.annotate(message, &fetch).await);
        }
        parts.extend_from_slice(own_parts);

        let last = history.last().into_iter().flat_map(|it| [it].into_iter().chain(it.reply_to()));
        let written = last.filter(|it| it.author().is_some()).map(|it| it.text().to_owned());
        let asked: Vec<String> = written.chain(own_parts.iter().map(Part::to_string)).collect();
        let picks = self.view.tools().len() > self.route.max_tools;
        let message = asked.iter().find(|text| (self.briefs || picks) && !text.trim().is_empty());
        let message = self.view.query(message.map_or("", String::as_str)).await;
        let brief = self.briefs.then(|| self.view.brief_for(&message));
        parts.extend(brief.filter(|brief| !brief.is_empty()).map(Part::text));
        messages.push(theirs(&parts));
        let tools = if picks { self.first_tools(&message) } else { Vec::new() };
        Progress { tools, ..Progress::new(earlier, messages, asked.join("\n")) }
    }
}
