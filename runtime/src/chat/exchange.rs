//! One turn in a room. It is written to the memory before each change that it makes and before its
//! answer is sent, so a process that dies loses no answer and repeats no call.

use super::allowance::{self, weight};
use super::draft::{Draft, Latest};
use super::files::Files;
use super::memory::Memory;
use super::record::{Item, OpenedFile, Said};
use super::timing::{Millis, in_time, with_chore};
use super::visit::{TYPING_EVERY, Visit};
use super::window::Start;
use crate::dispatch::lock;
use crate::dispatch::waiting::Waiting;
use crate::model::fallback::Fallback;
use crate::model::history::message::Message;
use crate::model::provider::Stop;
use crate::model::turn::{Recollection, Turn, in_span};
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use serde_json::Value;

pub(super) struct Exchange<'a> {
    visit: &'a Visit<'a>,
    pub(super) memory: &'a Memory<'a>,
    models: Fallback,
    pub(super) turn: Turn,
    latest: Latest,
    /// The tokens that the allowances have been told of, and a guess at those that no provider reported.
    charged: u64,
    unreported: u64,
    /// The keys of the messages that it answers.
    asked: Vec<String>,
    /// The earlier messages to blame, if the provider takes the request only without its history.
    pub(super) suspects: Vec<Message>,
    /// Where its history begins, for the next turn to begin there too.
    pub(super) start: Option<Start>,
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
        models: Fallback,
        turn: Turn,
        messages: &[Message],
        reset: Option<Millis>,
    ) -> Self {
        let asked = messages.iter().map(Message::key).collect();
        let said = Said::new(messages.iter().filter_map(|it| it.id.clone()).collect());
        let latest = Latest::default();
        let shows_drafts = turn.streams && visit.traits().edits.is_some();
        Self {
            visit,
            memory,
            models,
            turn: if shows_drafts { latest.follow(turn) } else { turn },
            latest,
            charged: 0,
            unreported: 0,
            asked,
            said,
            files: Vec::new(),
            reset,
            refused: None,
            suspects: Vec::new(),
            start: None,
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
        let (mut draft, latest) = (Draft::new(visit), self.latest.clone());
        let typing = || async {
            if !latest.is_shown() {
                visit.room.show_typing().await;
            }
        };
        let answering = Box::pin(async {
            let running = with_chore(Box::pin(in_span(self.run(files))), |_| TYPING_EVERY, typing);
            let ran = in_time(limit, "The turn", running).await;
            self.charge().await;
            (ran, self.save(0).await)
        });
        let (ran, reply) = draft.during(&latest, answering).await;

        // The arguments in a question are left as they are.
        let reply = if self.waiting.is_some() { reply } else { visit.respelled(reply) };
        let sent = Box::pin(draft.finish(&reply)).await;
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
            if let Some(key) = self.turn.start_after_step() {
                self.start = Some(Start { key: key.to_owned(), saves_tokens: true });
            }
        }
        let (mut lacks_history, mut is_refusal) = (false, false);
        loop {
            let acts = self.turn.is_about_to_act();
            if acts {
                self.save(usize::MAX).await;
            }
            let Some(request) = Box::pin(self.turn.request()).await? else { break };
            if acts {
                self.save(0).await;
            }
            let response = self.ask(request).await;
            // The first model is asked first next time too, so only its refusal counts.
            if self.turn.failed_models() == 0 {
                is_refusal = response.as_ref().is_err_and(|it| it.kind() == ErrorKind::Invalid);
            }
            let heard = self.turn.hear(response);
            self.charge().await;
            match heard {
                Ok(()) => self.refused = lacks_history.then_some(Refused::History),
                Err(error) if self.turn.fall_back(&self.models, &error) => {}
                Err(error) if !is_refusal || self.turn.was_heard() => return Err(error),
                Err(_) if self.turn.leave_out_history() => {
                    lacks_history = true;
                    self.turn.return_to_first_model();
                }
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

    /// A server that reports no tokens, or a stream that breaks, must not make answers free.
    async fn ask(&mut self, request: Value) -> Result<Value, Error> {
        if self.memory.terms.allowances.is_empty() {
            return self.turn.ask(&self.models, request, &mut |_| {}).await;
        }
        let (input, unreported, mut bytes) = (weight(&request), &mut self.unreported, 0);
        let mut count = |words: &str| {
            bytes += words.len();
            *unreported = allowance::tokens(input + bytes);
        };
        let response = self.turn.ask(&self.models, request, &mut count).await?;
        let is_reported = self.turn.provider().usage(&response).total() > 0;
        self.unreported =
            if is_reported { 0 } else { allowance::tokens(input + weight(&response)) };
        Ok(response)
    }

    async fn charge(&mut self) {
        let total = self.turn.usage().total();
        let reported = total - std::mem::replace(&mut self.charged, total);
        let tokens = reported.saturating_add(std::mem::take(&mut self.unreported));
        self.memory.charge(self.visit.view.caller(), tokens).await;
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
        let Self { memory, asked, suspects, said, reset, refused, waiting, start, .. } = &*self;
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
                record.start = start.clone().or(record.start.take());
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
