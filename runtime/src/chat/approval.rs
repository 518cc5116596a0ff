//! The answer to a question, and the turn that goes on after it.

use super::commands::TYPING_AFTER;
use super::definition::Chat;
use super::exchange::Exchange;
use super::room::Audience;
use super::visit::Visit;
use crate::dispatch::waiting::Waiting;
use crate::text::language::say;
use crate::value::confirmation::Confirmation;
use crate::value::error::Error;

impl Visit<'_> {
    pub(super) async fn decide(&self, token: &str, approves: bool) -> Result<(), Error> {
        let waiting = match self.view.claim(token).await {
            Ok(waiting) => waiting,
            Err(refusal) => return self.report(Err(refusal)).await.map(drop),
        };
        let language = self.view.language();
        let answer =
            if approves { say!(language, "Approved.") } else { say!(language, "Declined.") };
        let closed = self.room.close_question(&answer).await;
        match self.paused_turn(&waiting).await {
            Some(exchange) => Box::pin(self.resume(exchange, waiting, token, approves)).await,
            None => Box::pin(self.decide_alone(waiting, token, approves)).await,
        }
        .and(closed)
    }

    /// `None` for a typed command, and where the turn cannot go on. The person's yes still holds.
    async fn paused_turn(&self, waiting: &Waiting) -> Option<Exchange<'_>> {
        let (memory, chat) = (self.memory.as_ref()?, self.view.get::<Chat>()?);
        let saved =
            waiting.turn.as_ref().filter(|_| self.view.scene().refusal_to_talk().is_none())?;
        let (models, mut turn) = chat.start(self.view);
        turn.restore(saved).ok()?;
        turn.forget_diffs();
        let reset = memory.load().await.and_then(|record| record.reset);
        Some(Exchange::new(self, memory, models, turn, &[], reset))
    }

    /// The call runs at once. Only the model waits until no other turn runs here.
    async fn resume(
        &self,
        mut exchange: Exchange<'_>,
        waiting: Waiting,
        token: &str,
        approves: bool,
    ) -> Result<(), Error> {
        let memory = exchange.memory;
        let ticket = memory.commons.queues.reenter(&memory.room.key, self.view.caller().id());
        exchange.turn.stop_waiting();
        if approves {
            exchange.save(1).await;
        }
        let acted = self
            .typing_after(TYPING_AFTER, Box::pin(exchange.turn.act_on(waiting, approves)))
            .await;
        if let Err(error) = acted {
            exchange.withdraw().await;
            return self.ask_again(token, &error).await;
        }
        exchange.save(0).await;
        ticket.wait().await;
        memory.exclusively(Box::pin(exchange.finish(None))).await
    }

    async fn decide_alone(
        &self,
        waiting: Waiting,
        token: &str,
        approves: bool,
    ) -> Result<(), Error> {
        let outcome = match approves {
            true => {
                self.typing_after(TYPING_AFTER, Box::pin(self.view.run_approved(waiting))).await
            }
            false => Ok(self.respelled(self.view.drop_call(&waiting))),
        };
        if let Some(error) = outcome.as_ref().err().filter(|error| error.is_worth_retrying()) {
            return self.ask_again(token, error).await;
        }
        let (reply, posted) = self.report(outcome).await?;
        self.remember(None, &reply, posted).await;
        Ok(())
    }

    /// The store failed and nothing ran, so the token works once more, and needs its buttons back.
    async fn ask_again(&self, token: &str, error: &Error) -> Result<(), Error> {
        let question =
            Confirmation::again(token.to_owned(), error.to_string(), self.view.language());
        self.post(&question.reply(), Audience::Aside).await.map(drop)
    }
}
