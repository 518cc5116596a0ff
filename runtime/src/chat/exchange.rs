//! One turn in a room. It is written to the memory before each change that it makes and before its
//! answer is sent, so a process that dies loses no answer and repeats no call.

use super::files::Files;
use super::memory::Memory;
use super::model::AnyModel;
use super::record::{Item, OpenedFile, Said};
use super::timing::Millis;
use super::visit::{TYPING_EVERY, Visit};
use crate::catalog::bounds::HAS_TIMER;
use crate::dispatch::execute::within;
use crate::dispatch::lock;
use crate::dispatch::waiting::Waiting;
use crate::model::history::message::Message;
use crate::model::provider::Stop;
use crate::model::turn::{Recollection, Turn};
use crate::text::language::AS_WRITTEN;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use std::sync::Arc;

pub(super) struct Exchange<'a> {
    visit: &'a Visit<'a>,
    pub(super) memory: &'a Memory<'a>,
    model: Arc<dyn AnyModel>,
    pub(super) turn: Turn,
    /// The keys of the messages that it answers.
    asked: Vec<String>,
    said: Said,
    /// Those that the record does not have yet.
    files: Vec<OpenedFile>,
    /// As it was when the turn began. After another reset, nothing of the turn is kept.
    reset: Option<Millis>,
    /// Whether the provider refused the request before the model had read it.
    was_refused: bool,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(
        visit: &'a Visit<'a>,
        memory: &'a Memory<'a>,
        model: Arc<dyn AnyModel>,
        turn: Turn,
        messages: &[Message],
        reset: Option<Millis>,
    ) -> Self {
        let asked = messages.iter().map(Message::key).collect();
        let said = Said::new(messages.iter().filter_map(|it| it.id.clone()).collect());
        Self {
            visit,
            memory,
            model,
            turn,
            asked,
            said,
            files: Vec::new(),
            reset,
            was_refused: false,
        }
    }

    /// Runs the turn to its end, and sends its reply. `files` opens those of a turn that begins.
    pub(super) async fn finish(mut self, files: Option<&Files<'_>>) -> Result<(), Error> {
        let (visit, limit) = (self.visit, self.memory.terms.turn_time());
        // One that arrived after the answer would linger.
        visit.room.show_typing().await;
        let running = visit.typing_after(TYPING_EVERY, self.run(files));
        let ran = if HAS_TIMER { within(limit, running).await } else { Some(running.await) };
        let ran = ran.unwrap_or_else(|| {
            Err(Error::failed(format!(
                "The turn was stopped after {}.",
                AS_WRITTEN.duration(limit)
            )))
        });

        let reply = self.save(0).await;
        // The arguments in a question are left as they are.
        let reply = if self.said.waiting.is_some() { reply } else { visit.respelled(reply) };
        let sent = visit.deliver(&reply).await;
        if let Ok(posted) = &sent {
            self.said.posted = Some(posted.clone());
            self.write().await;
        }
        ran.and(sent.map(drop))
    }

    async fn run(&mut self, files: Option<&Files<'_>>) -> Result<(), Error> {
        if let Some(files) = files {
            self.turn.begin(Some(&|key, file| Box::pin(files.open(key, file)))).await;
            self.files = std::mem::take(&mut lock(&files.fresh));
        }
        loop {
            let acts = self.turn.is_about_to_act();
            if acts {
                self.save(usize::MAX).await;
            }
            let Some(request) = self.turn.request().await? else { break };
            if acts {
                self.save(0).await;
            }
            let response = self.model.clone().ask(request).await;
            let is_refusal = response.as_ref().is_err_and(|it| it.kind() == ErrorKind::Invalid);
            self.turn
                .hear(response)
                .inspect_err(|_| self.was_refused = is_refusal && !self.turn.was_heard())?;
        }
        match self.turn.stop() {
            Stop::OutOfSteps => {
                Err(Error::failed("The model was still calling tools at the turn's last step."))
            }
            _ => Ok(()),
        }
    }

    /// Writes the turn as it stands, with this many of its open calls under way. Gives its reply.
    pub(super) async fn save(&mut self, under_way: usize) -> Reply {
        let Recollection { reply, calls, waiting } = self.turn.recollect(under_way);
        self.said.waiting = waiting.map(|it| Waiting::key(it.token(), self.visit.view.caller()));
        (self.said.text, self.said.calls) = (self.visit.public_text(&reply), calls);
        self.write().await;
        reply
    }

    /// Takes back what was written, as nothing has run.
    pub(super) async fn withdraw(&self) {
        let is_other =
            |item: &Item| !matches!(item, Item::Said(it) if it.number == self.said.number);
        self.memory.update(&mut |record| record.items.retain(is_other)).await;
    }

    async fn write(&mut self) {
        let Self { memory, asked, said, reset, was_refused, .. } = &*self;
        memory
            .update(&mut |record| {
                said.answers.iter().for_each(|id| record.mark_handled(id));
                if record.reset != *reset {
                    return;
                } else if *was_refused {
                    record.mark_refused(asked);
                }
                record.files.extend_from_slice(&self.files);
                record.say(said.clone());
            })
            .await;
        self.files.clear();
    }
}
