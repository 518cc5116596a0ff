//! From messages that have waited to the turn that answers them.

use super::definition::Chat;
use super::exchange::Exchange;
use super::files::Files;
use super::memory::Memory;
use super::queue::Ticket;
use super::record::{Record, Said};
use super::reset;
use super::timing::now;
use super::visit::Visit;
use super::window::{Start, Window};
use crate::bot::view::View;
use crate::dispatch::cooldown::{limits, rules, store_failed, told};
use crate::dispatch::execute::unmet_condition;
use crate::entry::restriction::Restriction;
use crate::model::deeds::receipt::{self, MARK};
use crate::model::history::message::Message;
use crate::text::language::say;
use crate::value::error::Error;
use crate::value::reply::{Part, Reply};
use std::sync::Mutex;

const UNFETCHED: &str = "[The earlier messages could not be fetched.]";

pub(super) fn refusal(view: &View, reason: &str) -> String {
    say!(view.language(), "I cannot talk with you here: {reason}.", reason)
}

impl Visit<'_> {
    pub(super) async fn talk(&self, ticket: Ticket) -> Result<(), Error> {
        let (Some(memory), Some(chat)) = (&self.memory, self.view.get()) else { return Ok(()) };
        let Some(messages) = ticket.wait().await else { return Ok(()) };
        memory.exclusively(Box::pin(self.answer(chat, memory, messages))).await
    }

    async fn answer(
        &self,
        chat: &Chat,
        memory: &Memory<'_>,
        messages: Vec<Message>,
    ) -> Result<(), Error> {
        let record = memory.load().await.unwrap_or_default();
        let (repeated, messages): (Vec<_>, Vec<_>) =
            messages.into_iter().partition(|it| record.has_handled(it.id()));
        let resent = self.send_unsent(memory, &record, &repeated).await;
        if messages.is_empty() {
            return resent;
        } else if let Err(refusal) = self.admit(memory).await {
            self.turn_away(&messages, refusal.to_string()).await?;
            return std::error::Error::source(&refusal).map_or(Ok(()), |cause| {
                Err(Error::failed(format!("The chat's restrictions could not be settled: {cause}")))
            });
        }
        memory
            .update(&mut |record| messages.iter().for_each(|it| record.hear(memory.stored(it))))
            .await;

        let ((models, turn), mut messages) = (chat.start(self.view), messages);
        let (mut history, fetched) = self.history(memory, &record, &mut messages).await;
        let start = self.trim(&mut history, messages.len(), record.start.as_ref());
        let is_whole = fetched.is_ok() && (self.traits().history || memory.result().is_ok());
        let suspects = suspects(&history);
        let lacks_start = start.as_ref().is_some_and(|start| start.saves_tokens);
        let turn = turn.with_history(history).answering(messages.clone(), lacks_start);
        let turn = turn.with_parts((!is_whole).then(|| Part::text(UNFETCHED)));
        let fresh = Mutex::default();
        let files =
            Files { view: turn.view().clone(), room: self.room, memory, record: &record, fresh };
        let mut exchange = Exchange::new(self, memory, models, turn, &messages, record.reset);
        (exchange.suspects, exchange.start) = (suspects, start);
        exchange.finish(Some(&files)).await.and(fetched).and(resent)
    }

    /// Those whose sending failed, or whose process died. Each gets one more try.
    async fn send_unsent(
        &self,
        memory: &Memory<'_>,
        record: &Record,
        repeated: &[Message],
    ) -> Result<(), Error> {
        // A turn that goes on after an approval writes before it has the conversation to itself.
        let longest = memory.terms.turn_time().as_millis().saturating_mul(2);
        let is_over =
            |it: &Said| !it.answers.is_empty() || u128::from(now().saturating_sub(it.at)) > longest;
        let notice = say!(self.view.language(), "An earlier answer may not have arrived.");
        let mut outcome = Ok(());
        for said in record.said().filter(|it| it.posted.is_none() && is_over(it)) {
            let is_asked_again =
                repeated.iter().flat_map(|it| &it.id).any(|id| said.answers.contains(id));
            let text = match (said.is_whole, is_asked_again) {
                (true, true) => said.text.clone(),
                (true, false) => format!("{notice}\n\n{}", said.text),
                (false, _) => notice.clone(),
            };
            let (words, receipt) = receipt::split(&text);
            let reply = Reply::new(words).with_receipt(receipt.map(|it| format!("{MARK} {it}")));
            let sent = self.deliver(&self.respelled(reply)).await;
            let posted = sent.clone().unwrap_or_default();
            memory.update(&mut |record| record.mark_posted(said.number, &posted)).await;
            outcome = outcome.and(sent.map(drop));
        }
        outcome
    }

    /// The restrictions that are settled for each answer.
    async fn admit(&self, memory: &Memory<'_>) -> Result<(), Error> {
        let (view, terms, language) = (self.view, memory.terms, self.view.language());
        let checking = async { Ok(unmet_condition(&terms.restrictions, &view.context).await) };
        let unmet = self.in_time("The chat's check", checking).await.map_err(|cause| {
            Error::refused(format!(
                "[{}]",
                say!(language, "Something went wrong before I could answer.")
            ))
            .with_source(cause)
        })?;
        if let Some(unmet) = unmet {
            let unmet = Restriction { language: language.clone(), ..unmet.clone() };
            return Err(Error::refused(refusal(view, &unmet.to_string())));
        }
        let exhausted = memory.exhausted(view.caller()).await;
        if let Some((allowance, wait)) = exhausted.map_err(|cause| store_failed(language, cause))? {
            let (rule, time) = (allowance.words(language), told(wait, language));
            return Err(Error::refused(say!(
                language,
                "I may use {rule}, and those are spent; try again in {time}.",
                rule,
                time
            )));
        }
        let (limits, store) =
            (limits(["chat", "answer"], terms.guards(), view.caller()), &view.policy().store);
        let wait = if limits.is_empty() { Ok(None) } else { store.spend(&limits).await };
        let Some(wait) = wait.map_err(|cause| store_failed(language, cause))? else {
            return Ok(());
        };
        let (rules, time) = (rules(terms.guards(), language), told(wait, language));
        Err(Error::refused(say!(language, "I answer {rules}; try again in {time}.", rules, time)))
    }

    /// Each chain of replies has a start of its own, so those are left to the turn.
    fn trim(
        &self,
        history: &mut Vec<Message>,
        answered: usize,
        last: Option<&Start>,
    ) -> Option<Start> {
        let settings = &self.view.settings().history;
        let most = settings.limit.filter(|_| !settings.reply_chain)?;
        Window { fewest: settings.fewest.unwrap_or(most), most }.trim(history, answered, last)
    }

    /// Where the platform gives no history, the record stands in for it.
    async fn history(
        &self,
        memory: &Memory<'_>,
        record: &Record,
        messages: &mut [Message],
    ) -> (Vec<Message>, Result<(), Error>) {
        let settings = &self.view.settings().history;
        let fetched = match settings
            .limit
            .filter(|_| memory.keeps_anything() && self.traits().history)
        {
            Some(limit) => {
                self.in_time("Fetching the history", self.room.history(limit, settings.reply_chain))
                    .await
            }
            None => Ok(Vec::new()),
        };
        let (latest, fetched) = match fetched {
            Ok(latest) => (latest, Ok(())),
            Err(error) => (Vec::new(), Err(error)),
        };
        let mut history = if latest.is_empty() {
            messages.iter_mut().for_each(|message| record.link(message));
            record.messages()
        } else {
            record.fill_in(up_to(latest, messages, record), &reset::confirmations(self.view))
        };
        // Another turn will answer those, with the rights of whoever wrote them.
        let unanswered = memory.commons.queues.unanswered(&memory.room.key);
        history.retain(|it| {
            it.id.as_ref().is_none_or(|id| !unanswered.contains(id) || record.has_handled(Some(id)))
        });
        (history, fetched)
    }
}

/// Those with files, or else those that the provider has not yet been sent.
fn suspects(history: &[Message]) -> Vec<Message> {
    let has_files = |it: &&Message| it.voice.is_some() || !it.attachments.is_empty();
    match Vec::from_iter(history.iter().filter(has_files).cloned()) {
        none if none.is_empty() => {
            history.iter().rev().take_while(|it| it.author.is_some()).cloned().collect()
        }
        with_files => with_files,
    }
}

/// Leaves out what people wrote after these messages, which get the edits that the platform has.
fn up_to(mut latest: Vec<Message>, messages: &mut [Message], record: &Record) -> Vec<Message> {
    let mut end = latest.len();
    for message in messages {
        if let Some(at) = latest.iter().position(|it| it.id.is_some() && it.id == message.id) {
            message.text.clone_from(&latest[at].text);
            end = at + 1;
        }
    }
    let later = latest.split_off(end).into_iter();
    latest.extend(later.filter(|it| it.author.is_none() || record.has_handled(it.id())));
    latest
}
