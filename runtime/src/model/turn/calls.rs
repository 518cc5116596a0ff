//! Runs the calls of one reply.

use super::{Step, Turn};
use crate::bot::view_guards::Consent;
use crate::model::deeds::Fate;
use crate::model::provider::{Stop, ToolCall, Written};
use crate::model::running::{AFTER_THE_END, Batch};
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use serde_json::Value;

pub(super) const INTERRUPTED: &str =
    "The turn was interrupted, so it is not known whether this call took effect.";

const DECLINED_BEFORE: &str =
    "The person has already declined this call, so it was not run; do not make it again.";

impl Turn {
    pub(super) async fn run_calls(&mut self) {
        // The future that ran it was dropped, and it must not run twice.
        if std::mem::take(&mut self.state.is_calling) {
            self.settle_as(Err(Error::failed(INTERRUPTED)), Fate::Unknown, None);
        }
        while !self.state.open.is_empty() && self.state.waiting.is_none() {
            let search = self.state.open.front().filter(|it| self.is_search(it)).cloned();
            let open = self.state.open.make_contiguous();
            let batch = match Batch::first_of(&self.view, open, self.state.made) {
                Ok(batch) => batch,
                Err(too_many) => return self.refuse_calls(&too_many),
            };
            if let Some(call) = search {
                self.search(&call).await;
                continue;
            }
            self.state.is_calling = batch.may_change;
            for call in batch.calls {
                self.followers.iter().for_each(|follow| follow(Step::Calling(call)));
            }
            let outcomes = batch.run(Consent::ToAskLater).await;
            self.state.is_calling = false;
            self.settle_all(outcomes).await;
        }
    }

    /// Gives the first open calls these outcomes, or pauses if that of a lone call asks for approval.
    pub(super) async fn settle_all(&mut self, mut outcomes: Vec<Result<Reply, Error>>) {
        if let [Err(error)] = &mut outcomes[..]
            && let Some(confirmation) = error.confirmation().cloned()
        {
            if self.state.declined.iter().any(|question| question == confirmation.question()) {
                return self.settle_as(Err(Error::refused(DECLINED_BEFORE)), Fate::Declined, None);
            }
            let Err(refusal) = self.pause(&confirmation).await else { return };
            *error = refusal;
        }
        let ends_turn = outcomes.iter().flatten().any(Reply::ends_turn);
        outcomes.into_iter().for_each(|outcome| self.settle(outcome));
        if ends_turn {
            self.state.stop = Some(Stop::EndedByTool);
            self.refuse_calls(AFTER_THE_END);
        }
    }

    pub(super) fn refuse_calls(&mut self, objection: &str) {
        while !self.state.open.is_empty() {
            self.settle_as(Err(Error::invalid(objection)), Fate::Dropped, None);
        }
    }

    /// The results that the open calls would get if the turn ended here.
    pub(super) fn closing_results(&self) -> Vec<Value> {
        let unrun = self.state.open.iter().enumerate().map(|(at, call)| {
            let was_begun = at == 0 && self.state.is_calling;
            let error =
                if was_begun { INTERRUPTED } else { "The turn ended before this call was run." };
            self.write(call, &Err(Error::failed(error)))
        });
        self.provider.bundle(self.state.written.iter().cloned().chain(unrun).collect())
    }

    pub(super) fn is_search(&self, call: &ToolCall) -> bool {
        call.name() == self.view.scene().search_tool() && self.searches()
    }

    fn write(&self, call: &ToolCall, outcome: &Result<Reply, Error>) -> Written {
        // Responses takes no other answer to its own kind of search, even for an error.
        let is_own = self.is_search(call) && self.defers();
        let nothing = is_own.then(|| self.provider.loading(call, &[])).flatten();
        nothing.unwrap_or_else(|| self.provider.write(call, outcome, &self.route))
    }

    /// Gives the first open call its outcome.
    pub(super) fn settle(&mut self, outcome: Result<Reply, Error>) {
        let fate = match outcome.as_ref().map_err(Error::kind) {
            Ok(_) => Fate::Done,
            Err(ErrorKind::Refused | ErrorKind::Unknown | ErrorKind::NeedsApproval) => {
                Fate::Refused
            }
            Err(ErrorKind::TimedOut | ErrorKind::Panicked | ErrorKind::CutShort) => Fate::Unknown,
            Err(ErrorKind::HandledElsewhere) => Fate::Dropped,
            Err(_) => Fate::Failed,
        };
        self.settle_as(outcome, fate, None);
    }

    /// `written` is the result for the model, if it is not just the outcome.
    pub(super) fn settle_as(
        &mut self,
        outcome: Result<Reply, Error>,
        fate: Fate,
        written: Option<Written>,
    ) {
        let Some(call) = self.state.open.pop_front() else { return };
        self.report(Step::Called(&call, &outcome));
        let written = written.unwrap_or_else(|| self.write(&call, &outcome));
        self.record(&call, fate);
        let is_listed = self.view.find_tool(call.name()).is_ok_and(|tool| tool.has_receipt());
        let state = &mut self.state;
        if let Ok(reply) = &outcome {
            state.diffs.add(if is_listed { reply.diff() } else { "" });
            // The model does not get to pass on the reply that ends the turn.
            let last_word = reply.parts().iter().filter(|_| reply.ends_turn()).cloned();
            state.kept = last_word
                .fold(std::mem::take(&mut state.kept), Reply::with_part)
                .with_gifts_of(reply);
        }
        state.made = state.made.saturating_add(1);
        state.written.push(written);
        state.calls.push((call, outcome));
        if state.open.is_empty() {
            state.messages.extend(self.provider.bundle(std::mem::take(&mut state.written)));
        }
    }
}
