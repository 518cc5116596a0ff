//! What the model is given before it first speaks.

use super::Turn;
use super::background::Background;
use super::passage::Passage;
use crate::dispatch::execute::meet_conditions;
use crate::entry::call::BoxFuture;
use crate::model::deeds::receipt;
use crate::model::history::message::Message;
use crate::model::history::past_call::PastCall;
use crate::model::history::{FileKey, downloaded};
use crate::model::provider::CallIds;
use crate::text::order::inserted;
use crate::text::{clipped, quoted};
use crate::value::attachment::Attachment;
use crate::value::confirmation::without_tokens;
use crate::value::reply::Part;
use serde_json::Value;
use std::collections::BTreeSet;
use std::pin::Pin;

type Download = dyn Fn(Attachment) -> BoxFuture<Result<Vec<u8>, ()>> + Send + Sync;

/// Gives what the model reads of one of the history's files.
pub(crate) type Open<'a> =
    dyn Fn(FileKey, Attachment) -> Pin<Box<dyn Future<Output = Vec<Part>> + Send + 'a>> + Sync + 'a;

/// Some servers refuse a person's message right after a result.
const NO_ANSWER: &str = "[No answer followed.]";

const MAX_EARLIER_CHANGES: usize = 10;

#[derive(Default)]
pub(super) struct Opening {
    pub(super) earlier: Vec<Vec<Value>>,
    pub(super) history: Vec<Message>,
    /// Those that are answered together with the last of the history.
    pub(super) waiting: Vec<Message>,
    /// Whether earlier messages have been left out to save room.
    pub(super) lacks_start: bool,
    pub(super) download: Option<Box<Download>>,
    pub(super) parts: Vec<Part>,
}

impl Turn {
    /// Adds the messages that are to be answered, after the history. All of them are read.
    pub(crate) fn answering(self, mut messages: Vec<Message>, lacks_start: bool) -> Self {
        self.open_with(|opening| {
            opening.history.extend(messages.pop());
            (opening.waiting, opening.lacks_start) = (messages, lacks_start);
        })
    }

    /// Writes the first request's messages, unless that is done. `open` replaces the download.
    pub(crate) async fn begin(&mut self, open: Option<&Open<'_>>) {
        let Some(opening) = &self.opening else { return };
        let unavailable: Box<Download> = Box::new(|_| Box::pin(async { Err(()) }));
        let fetch = |file| downloaded(file, opening.download.as_ref().unwrap_or(&unavailable));
        let mut background = match open {
            Some(open) => self.read(opening, open).await,
            None => {
                self.read(opening, &|_, file| Box::pin(self.view.open_fetching(file, &fetch))).await
            }
        };

        let asked = asked(opening);
        let picks = self.view.tools().len() > self.route.max_tools;
        let message = asked.iter().find(|text| (self.briefs || picks) && !text.trim().is_empty());
        let message = self.view.query(message.map_or("", String::as_str)).await;
        let brief = self.briefs.then(|| self.view.brief_for(&message));
        let clock = opening.history.last().and_then(|it| self.clock(it.time?));
        background.facts =
            clock.into_iter().chain(brief.filter(|it| !it.is_empty())).map(Part::text).collect();
        self.state.earlier_changes = self.earlier_changes(&opening.history);
        self.state.tools = if picks { self.first_tools(&message) } else { Vec::new() };
        self.state.asked = asked.join("\n");
        (self.background, self.opening) = (background, None);
        self.write_background();
    }

    async fn read(&self, opening: &Opening, open: &Open<'_>) -> Background {
        let Opening { earlier, history, waiting, parts, .. } = opening;
        let mut readable = self.view.readable(history.clone(), waiting.len());
        // A bot that reads no history still reads what it is to answer.
        let last = readable.pop().or_else(|| history.last().cloned());
        let (latest, own): (Vec<_>, Vec<_>) =
            waiting.iter().cloned().chain(last).partition(|it| it.author().is_some());
        readable.extend(own);
        let mut background = Background::default();
        for message in latest {
            background.latest.parts.extend(self.view.transcribe(message, &open).await);
        }
        background.latest.parts.extend_from_slice(parts);

        // Going back in time, no file is opened that would not fit.
        let mut room = self.history_budget.as_ref().map_or(0, |budget| budget.tokens);
        let keys = Vec::from_iter(readable.iter().rev().map(|it| it.has_key().then(|| it.key())));
        let (mut ids, usable) = (CallIds::default(), self.usable_tools(&readable).await);
        for message in readable.into_iter().rev() {
            let passage = self.passage(message, &usable, &mut ids, open).await;
            let Some(budget) = &self.history_budget else {
                background.earlier.push(passage);
                continue;
            };
            if !background.prepend(passage, &mut room, budget) {
                background.step_forward(keys);
                break;
            }
        }
        background.lacks_start |= opening.lacks_start;
        let kept = self.view.history_limit().map_or(usize::MAX, |it| it.saturating_sub(1) / 2);
        let whole = |own| Passage { own, is_whole_turn: true, ..Passage::default() };
        background.earlier.extend(earlier.iter().rev().take(kept).cloned().map(whole));
        background
    }

    /// What a tool gave someone else is not for a caller who may not use that tool.
    async fn usable_tools(&self, history: &[Message]) -> Vec<String> {
        let (view, mut usable) = (&self.view, Vec::new());
        let called: BTreeSet<&String> =
            inserted(history.iter().flat_map(|it| &it.calls).map(|call| &call.name));
        for name in called {
            if let Ok(tool) = view.find_tool(name)
                && view.in_time(tool, meet_conditions(tool, &view.context)).await.is_ok()
            {
                usable.push(name.clone());
            }
        }
        usable
    }

    async fn passage(
        &self,
        message: Message,
        usable: &[String],
        ids: &mut CallIds,
        open: &Open<'_>,
    ) -> Passage {
        if message.author().is_some() {
            return Passage {
                parts: self.view.transcribe(message, &open).await,
                ..Passage::default()
            };
        }
        let (usable, others): (Vec<&PastCall>, Vec<_>) =
            message.calls.iter().partition(|call| usable.contains(&call.name));
        let mut own = self.provider.past_calls(&usable, &message.key(), ids, &self.route);
        // A model that reads a receipt as its own words goes on to write them.
        let (words, receipt) = receipt::split(message.text());
        match without_tokens(words) {
            text if !text.trim().is_empty() => own.push(self.provider.own_message(&text)),
            _ => own.extend((!own.is_empty()).then(|| self.provider.own_message(NO_ANSWER))),
        }
        let mut parts = Vec::from_iter(others.into_iter().filter_map(|call| self.mention(call)));
        let receipt = receipt.filter(|_| message.calls.is_empty());
        parts.extend(receipt.map(|it| {
            Part::text(format!("[For that message your calls did this: {}]", quoted(it)))
        }));
        parts.extend(self.view.annotate(message, &open).await);
        Passage { own, parts, is_whole_turn: false }
    }

    /// The latest, for a review to judge "I did that earlier" by.
    fn earlier_changes(&self, history: &[Message]) -> Vec<String> {
        let changes = |call: &&PastCall| {
            !call.failed && self.view.find_tool(&call.name).is_ok_and(|it| !it.read_only)
        };
        let calls = history.iter().flat_map(|message| &message.calls).filter(changes).rev();
        calls
            .take(MAX_EARLIER_CHANGES)
            .map(|it| format!("{} {}: done", it.name, clipped(&it.arguments, 200)))
            .collect()
    }

    fn mention(&self, call: &PastCall) -> Option<Part> {
        self.view.scene().tool_status(&call.name).filter(|status| status.is_described())?;
        let (name, how) = (quoted(&call.name), if call.failed { "without" } else { "with" });
        Some(Part::text(format!("[For that message you called {name}, {how} success.]")))
    }
}

/// What the person wrote, and what they answered with it.
fn asked(Opening { history, waiting, parts, .. }: &Opening) -> Vec<String> {
    let by_person = |it: &&Message| it.author().is_some();
    let latest = waiting.iter().chain(history.last()).filter(by_person).map(Message::text);
    let original = history.last().and_then(Message::reply_to).filter(by_person);
    let texts = [Vec::from_iter(latest).join("\n")].into_iter().filter(|text| !text.is_empty());
    texts
        .chain(original.map(|it| it.text().to_owned()))
        .chain(parts.iter().map(Part::to_string))
        .collect()
}
