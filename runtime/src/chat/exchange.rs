//! One turn in a room. It is written to the memory before each change that it makes and before its
//! answer is sent, so a process that dies loses no answer and repeats no call.

use super::files::Files;
use super::memory::Memory;
use super::record::{Item, OpenedFile, Said};
use super::timing::{Millis, in_time};
use super::visit::{TYPING_EVERY, Visit};
use crate::dispatch::lock;
use crate::dispatch::waiting::Waiting;
use crate::model::chat_model::AnyModel;
use crate::model::history::message::Message;
use crate::model::provider::Stop;
use crate::model::turn::{Recollection, Turn};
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
    /// The earlier messages to blame, if the provider takes the request only without its history.
    pub(super) suspects: Vec<Message>,
    /// The store's key for the call that it asks about.
    waiting: Option<String>,
    said: Said,
    /// Those that the record does not have yet.
    files: Vec<OpenedFile>,
    /// As it was when the turn began. After another reset, nothing of the turn is kept.
    reset: Option<Millis>,
    refused: Option<Refused>,
}

/// What the provider refused before the model had read it, as it would in each later request.
#[derive(Clone, Copy)]
enum Refused {
    History,
    Question,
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
            refused: None,
            suspects: Vec::new(),
            waiting: None,
        }
    }

    /// Runs the turn to its end, and sends its reply. `files` opens those of a turn that begins.
    pub(super) async fn finish(mut self, files: Option<&Files<'_>>) -> Result<(), Error> {
        let (visit, limit) = (self.visit, self.memory.terms.turn_time());
        // One that arrived after the answer would linger.
        let typing = async {
            visit.room.show_typing().await;
            Ok(())
        };
        let _ = in_time(TYPING_EVERY, "", typing).await;
        let ran =
            in_time(limit, "The turn", visit.typing_after(TYPING_EVERY, Box::pin(self.run(files))))
                .await;

        let reply = self.save(0).await;
        // The arguments in a question are left as they are.
        let reply = if self.waiting.is_some() { reply } else { visit.respelled(reply) };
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
        let mut lacks_history = false;
        loop {
            let acts = self.turn.is_about_to_act();
            if acts {
                self.save(usize::MAX).await;
            }
            let Some(request) = Box::pin(self.turn.request()).await? else { break };
            if acts {
                self.save(0).await;
            }
            let response = self.model.clone().ask(request).await;
            let is_refusal = response.as_ref().is_err_and(|it| it.kind() == ErrorKind::Invalid);
            match self.turn.hear(response) {
                Ok(()) => self.refused = lacks_history.then_some(Refused::History),
                Err(error) if !is_refusal || self.turn.was_heard() => return Err(error),
                Err(_) if self.turn.leave_out_history() => lacks_history = true,
                Err(error) => {
                    self.refused = Some(Refused::Question);
                    return Err(error);
                }
            }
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
        self.waiting = waiting.map(|it| Waiting::key(it.token(), self.visit.view.caller()));
        self.said.is_whole = self.waiting.is_none() && !self.visit.is_private(&reply);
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
        let Self { memory, asked, suspects, said, reset, refused, waiting, .. } = &*self;
        let mut was_reset = false;
        memory
            .update(&mut |record| {
                said.answers.iter().for_each(|id| record.mark_handled(id));
                was_reset = record.reset != *reset;
                if was_reset {
                    return;
                }
                match refused {
                    Some(Refused::Question) => record.mark_refused(asked),
                    Some(Refused::History) => {
                        let unknown = suspects.iter().filter(|it| it.id.is_some());
                        unknown.for_each(|it| record.hear(memory.stored(it)));
                        record.mark_refused(&Vec::from_iter(suspects.iter().map(Message::key)));
                    }
                    None => {}
                }
                let key = waiting.clone().filter(|key| !record.waiting.contains(key));
                record.waiting.extend(key);
                record.files.extend_from_slice(&self.files);
                record.say(said.clone());
            })
            .await;
        // It holds a copy of the conversation.
        if let Some(key) = waiting.as_ref().filter(|_| was_reset) {
            memory.drop_call(key).await;
        }
        self.files.clear();
    }
}
