//! From messages that have waited to the turn that answers them.

use super::definition::Chat;
use super::exchange::Exchange;
use super::files::Files;
use super::memory::Memory;
use super::queue::Ticket;
use super::record::{Record, Said};
use super::reset;
use super::visit::Visit;
use crate::bot::view::View;
use crate::dispatch::cooldown::{limits, rules, store_failed, told};
use crate::dispatch::execute::unmet_condition;
use crate::entry::restriction::Restriction;
use crate::model::history::message::Message;
use crate::model::turn::Turn;
use crate::text::language::{AS_WRITTEN, say};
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
        memory.exclusively(self.answer(chat, memory, messages)).await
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
        self.send_unsent(memory, &record, &repeated).await?;
        if messages.is_empty() {
            return Ok(());
        } else if let Err(refusal) = self.admit(memory).await {
            self.turn_away(&messages, refusal.to_string()).await?;
            return std::error::Error::source(&refusal).map_or(Ok(()), |cause| {
                Err(Error::failed(format!("The chat's cooldown could not be counted: {cause}.")))
            });
        }
        memory
            .update(&mut |record| messages.iter().for_each(|it| record.hear(memory.stored(it))))
            .await;

        let (model, turn) = chat.start(self.view);
        let (turn, fetched) = self.with_history(turn, memory, &record, messages.clone()).await;
        let fresh = Mutex::default();
        let files =
            Files { view: turn.view().clone(), room: self.room, memory, record: &record, fresh };
        let exchange = Exchange::new(self, memory, model, turn, &messages, record.reset);
        exchange.finish(Some(&files)).await.and(fetched)
    }

    /// A message comes again when the process died before it had answered.
    async fn send_unsent(
        &self,
        memory: &Memory<'_>,
        record: &Record,
        repeated: &[Message],
    ) -> Result<(), Error> {
        let is_for_them = |said: &&Said| {
            said.posted.is_none()
                && repeated.iter().flat_map(|it| &it.id).any(|id| said.answers.contains(id))
        };
        for said in record.said().filter(is_for_them) {
            let posted = Some(self.deliver(&self.respelled(Reply::new(&said.text))).await?);
            memory
                .update(&mut |record| record.say(Said { posted: posted.clone(), ..said.clone() }))
                .await;
        }
        Ok(())
    }

    /// The restrictions that are settled for each answer.
    async fn admit(&self, memory: &Memory<'_>) -> Result<(), Error> {
        let (view, terms, language) = (self.view, memory.terms, self.view.language());
        if let Some(unmet) = unmet_condition(&terms.restrictions, &view.context).await {
            let unmet = Restriction { language: language.clone(), ..unmet.clone() };
            return Err(Error::refused(refusal(view, &unmet.to_string())));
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

    /// Where the platform gives no history, the record stands in for it.
    async fn with_history(
        &self,
        turn: Turn,
        memory: &Memory<'_>,
        record: &Record,
        mut messages: Vec<Message>,
    ) -> (Turn, Result<(), Error>) {
        let settings = &self.view.settings().history;
        let fetched =
            match settings.limit.filter(|_| memory.keeps_anything() && self.traits().history) {
                Some(limit) => self.room.history(limit, settings.reply_chain).await,
                None => Ok(Vec::new()),
            };
        let (latest, fetched) = match fetched {
            Ok(latest) => (latest, Ok(())),
            Err(error) => (Vec::new(), Err(error)),
        };
        let is_whole = fetched.is_ok() && (!latest.is_empty() || memory.result().is_ok());
        let mut history = if latest.is_empty() {
            messages.iter_mut().for_each(|message| record.link(message));
            record.messages()
        } else {
            let farewells = [self.view.language(), &AS_WRITTEN].map(reset::confirmation);
            record.fill_in(up_to(latest, &mut messages, record), &farewells)
        };
        // Another turn will answer those, with the rights of whoever wrote them.
        let unanswered = memory.commons.queues.unanswered(&memory.room.key);
        history.retain(|it| {
            it.id.as_ref().is_none_or(|id| !unanswered.contains(id) || record.has_handled(Some(id)))
        });
        let turn = turn.with_history(history).answering(messages);
        (turn.with_parts((!is_whole).then(|| Part::text(UNFETCHED))), fetched)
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
