//! What every answer in a room needs: typing, privacy, refusals, and the memory of what went by.

use super::memory::Memory;
use super::room::{AnyRoom, Audience, Pending};
use super::timing::{in_time, sleep, with_chore};
use crate::bot::view::View;
use crate::catalog::bounds::HAS_TIMER;
use crate::dispatch::cooldown::limits;
use crate::entry::guard::{Guard, Per};
use crate::model::history::message::Message;
use crate::text::language::say;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use crate::value::traits::{InRoom, Traits};
use std::time::Duration;

/// Telegram shows "typing…" for five seconds, and Discord for ten.
pub(super) const TYPING_EVERY: Duration = Duration::from_secs(4);

const MIN_WAIT: Duration = Duration::from_millis(100);

/// Answering each message of a flood would use up what the platform lets the bot send.
const REFUSALS: Guard =
    Guard::Cooldown { times: 5, period: Duration::from_secs(60), per: Per::Person };

/// One caller in one room, for one incoming message or click.
pub(super) struct Visit<'a> {
    pub(super) view: &'a View,
    pub(super) room: &'a dyn AnyRoom,
    /// `None` for a bot with no chat.
    pub(super) memory: Option<Memory<'a>>,
}

impl Visit<'_> {
    pub(super) fn traits(&self) -> Traits {
        self.view.get::<InRoom>().map(|room| room.traits).unwrap_or_default()
    }

    /// Whatever stalls holds up the whole conversation.
    pub(super) async fn in_time<T>(
        &self,
        what: &str,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        in_time(self.view.snapshot.catalog.bounds.call_time, what, work).await
    }

    /// A rate limit can last for minutes, so a message may take as long to send as a turn to run.
    pub(super) fn sending_time(&self) -> Duration {
        let of_call = self.view.snapshot.catalog.bounds.call_time;
        self.memory.as_ref().map_or(of_call, |memory| memory.terms.turn_time().max(of_call))
    }

    pub(super) async fn in_sending_time<T>(
        &self,
        sending: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        in_time(self.sending_time(), "Sending a message", sending).await
    }

    /// Waits out the rate limits that the room reports.
    pub(super) async fn patiently<'f>(
        &self,
        send: impl Fn() -> Pending<'f, Result<Vec<String>, Error>>,
    ) -> Result<Vec<String>, Error> {
        self.in_sending_time(async {
            loop {
                let sent = send().await;
                match sent.as_ref().err().and_then(Error::retry_after).filter(|_| HAS_TIMER) {
                    Some(wait) => {
                        sleep(wait.clamp(MIN_WAIT, self.sending_time().max(MIN_WAIT))).await
                    }
                    None => return sent,
                }
            }
        })
        .await
    }

    pub(super) async fn post(&self, reply: &Reply, to: Audience) -> Result<Vec<String>, Error> {
        self.patiently(|| self.room.post(reply, to)).await
    }

    /// Shows "typing…" if the work takes longer than `patience`.
    pub(super) async fn typing_after<T>(
        &self,
        patience: Duration,
        work: impl Future<Output = T>,
    ) -> T {
        let gap = |shown| if shown == 0 { patience } else { TYPING_EVERY };
        with_chore(work, gap, || self.room.show_typing()).await
    }

    pub(super) fn respelled(&self, reply: Reply) -> Reply {
        reply.map_text(|text| self.room.respell(text))
    }

    pub(super) fn is_private(&self, reply: &Reply) -> bool {
        reply.is_ephemeral() && self.view.context.is_in_group()
    }

    /// What the whole room may know of a reply.
    pub(super) fn public_text(&self, reply: &Reply) -> String {
        match self.is_private(reply) {
            true => say!(self.view.language(), "Answered privately."),
            false => {
                let mut reply = reply.clone();
                reply.take_answer_buttons();
                let receipt = reply.receipt_line().map(|it| format!("\n{it}"));
                reply.to_string() + &receipt.unwrap_or_default()
            }
        }
    }

    /// Gives the IDs of what then stands in the room.
    pub(super) async fn deliver(&self, reply: &Reply) -> Result<Vec<String>, Error> {
        if reply.to_string().trim().is_empty() && reply.files().is_empty() {
            return Ok(Vec::new());
        } else if !self.is_private(reply) {
            return self.post(reply, Audience::Everyone).await;
        } else if self.traits().private_replies {
            return self.post(reply, Audience::Caller).await.map(|_| Vec::new());
        }
        // These work only where the call was made.
        let (mut private, language) = (reply.clone(), self.view.language());
        let buttons = private.take_answer_buttons();
        let notice = match self.post(&private, Audience::Caller).await {
            Ok(_) if buttons.is_empty() => Reply::new(self.public_text(reply)),
            Ok(_) => {
                let notice = Reply::new(say!(language, "I have asked you privately. Answer here."));
                buttons.into_iter().fold(notice, Reply::with_button)
            }
            Err(error) if error.kind() == ErrorKind::Refused => {
                Reply::new(self.view.translate(&error.to_string(), &[]))
            }
            Err(error) => return Err(error),
        };
        self.post(&notice, Audience::Everyone).await
    }

    /// Says why these messages get no answer.
    pub(super) async fn turn_away(
        &self,
        messages: &[Message],
        notice: String,
    ) -> Result<(), Error> {
        if self.view.context.is_in_group() {
            self.overhear(messages).await;
        }
        let limits = limits(["chat", "refusal"], [REFUSALS].into_iter(), self.view.caller());
        if let Ok(Some(_)) = self.view.policy().store.spend(&limits).await {
            return Ok(());
        }
        self.post(&Reply::new(notice), Audience::Aside).await.map(drop)
    }

    /// The memory, where that is all the history that there is.
    pub(super) fn transcript(&self) -> Option<&Memory<'_>> {
        self.memory.as_ref().filter(|it| it.keeps_anything() && !self.traits().history)
    }

    pub(super) async fn overhear(&self, messages: &[Message]) {
        let Some(memory) = self.transcript() else { return };
        memory
            .update(&mut |record| {
                for message in messages {
                    // One that comes again after a reset must stay forgotten.
                    if !record.has_handled(message.id()) {
                        record.hear(memory.stored(message));
                    }
                }
            })
            .await;
    }

    pub(super) async fn note_edit(&self, message: &Message) {
        let Some(memory) = self.transcript() else { return };
        memory
            .update(&mut |record| {
                if let Some(heard) = record.heard_mut(message.id()) {
                    heard.message = memory.stored(message);
                }
            })
            .await;
    }
}
