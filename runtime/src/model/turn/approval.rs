//! A turn that waits for the person, and goes on after their answer.

use super::Turn;
use super::state::TurnState;
use crate::dispatch::waiting::{Waiting, damaged};
use crate::model::deeds::Fate;
use crate::model::provider::Stop;
use crate::text::language::AS_WRITTEN;
use crate::value::confirmation::Confirmation;
use crate::value::error::Error;

impl Turn {
    /// Runs the call that the turn [waits on](Stop::Waiting). Then [`run`](Self::run) it again.
    ///
    /// The bot's store keeps a paused turn with its call, so this also works on a new turn for the
    /// same caller, even in another process. It is refused as [`View::approve`](crate::View::approve)
    /// is; a turn that was waiting then asks again when it is run. If the store has failed, the turn
    /// goes on waiting, and the same token can be tried again.
    ///
    /// ```
    /// # use selfknow::{Error, Outcome, Turn};
    /// # use serde_json::Value;
    /// # async fn model(request: Value) -> Result<Value, Error> { Ok(request) }
    /// # fn person_agrees(_: &str) -> bool { true }
    /// async fn answer(mut turn: Turn) -> Result<Outcome, Error> {
    ///     loop {
    ///         let outcome = turn.run(model).await?;
    ///         match outcome.confirmation() {
    ///             Some(asked) if person_agrees(asked.question()) => turn.approve(asked.token()).await?,
    ///             Some(asked) => turn.decline(asked.token()).await?,
    ///             None => return Ok(outcome),
    ///         }
    ///     }
    /// }
    /// ```
    pub async fn approve(&mut self, token: &str) -> Result<(), Error> {
        self.go_on(token, true).await
    }

    /// The same for a no. The model is told, and that call is not asked again in this turn.
    pub async fn decline(&mut self, token: &str) -> Result<(), Error> {
        self.go_on(token, false).await
    }

    /// Does one of those if `line` is that of an Approve or a Decline button, and says whether it was.
    pub async fn decide(&mut self, line: &str) -> Result<bool, Error> {
        match self.view.verdict(line) {
            Some((token, approves)) => self.go_on(token, approves).await.map(|()| true),
            None => Ok(false),
        }
    }

    async fn go_on(&mut self, token: &str, approves: bool) -> Result<(), Error> {
        let asked = self.state.waiting.take_if(|waiting| waiting.token() == token);
        if self.opening.is_none() {
            if asked.is_none() {
                return Err(Error::invalid("This turn does not wait on that question."));
            }
            self.state.stop = None;
        }
        let outcome = self.answer(token, approves).await;
        if asked.is_some() && outcome.as_ref().is_err_and(Error::is_worth_retrying) {
            self.state.question = asked.iter().map(Confirmation::question).collect();
            (self.state.waiting, self.state.stop) = (asked, Some(Stop::Waiting));
        }
        outcome
    }

    async fn answer(&mut self, token: &str, approves: bool) -> Result<(), Error> {
        let mut waiting = self.view.claim(token).await?;
        if self.opening.is_some() {
            // With no turn to go on with, the person's yes still holds.
            let Some(Ok(())) = waiting.turn.take().map(|saved| self.restore(&saved)) else {
                return self.answer_alone(waiting, approves).await;
            };
        }
        self.act_on(waiting, approves).await
    }

    /// For a turn whose question has been shown with its receipt.
    pub(crate) fn forget_diffs(&mut self) {
        self.state.diffs = Default::default();
    }

    pub(crate) fn stop_waiting(&mut self) {
        (self.state.waiting, self.state.stop) = (None, None);
    }

    /// Runs or drops the call that the turn waits on, whose token has been used.
    pub(crate) async fn act_on(&mut self, waiting: Waiting, approves: bool) -> Result<(), Error> {
        let question = std::mem::take(&mut self.state.question);
        self.stop_waiting();
        if !approves {
            self.state.declined.push(question);
            self.settle_as(Err(self.view.report_declined(&waiting)), Fate::Declined, None);
            return Ok(());
        }
        self.state.is_calling = true;
        let outcome = self.view.run_approved(waiting).await;
        self.state.is_calling = false;
        if let Some(error) = outcome.as_ref().err().filter(|error| error.is_worth_retrying()) {
            return Err(error.clone());
        }
        self.settle_all(vec![outcome]).await;
        self.verify_reply();
        Ok(())
    }

    async fn answer_alone(&mut self, waiting: Waiting, approves: bool) -> Result<(), Error> {
        let reply = if approves {
            self.view.run_approved(waiting).await?
        } else {
            self.view.drop_call(&waiting)
        };
        self.opening = None;
        self.state =
            TurnState { kept: reply, stop: Some(Stop::EndedByTool), ..TurnState::default() };
        Ok(())
    }

    /// Stops at the first open call. An error is that call's result.
    pub(super) async fn pause(&mut self, confirmation: &Confirmation) -> Result<(), Error> {
        self.state.question = confirmation.question().to_owned();
        let mut waiting = Waiting::read(&confirmation.call).ok_or_else(|| damaged(&AS_WRITTEN))?;
        waiting.turn = Some(self.save());
        self.view.hold(confirmation.token(), waiting.write()).await?;
        (self.state.waiting, self.state.stop) = (Some(confirmation.clone()), Some(Stop::Waiting));
        Ok(())
    }
}
