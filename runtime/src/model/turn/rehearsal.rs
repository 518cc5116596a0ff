//! A turn in which no handler runs, to see what the model would do.

use super::Turn;
use super::review::{Verdict, verdict_of};
use crate::dispatch::execute::execute;
use crate::model::fallback::Fallback;
use crate::model::provider::{Stop, ToolCall};
use crate::model::verify::Finding;
use crate::value::error::Error;
use crate::value::reply::Reply;

const NO_DATA: &str =
    "This lookup has no data just now. Go on with the request, and use any value that fits.";

/// What the model did first, apart from looking things up.
pub(crate) enum Move {
    Calls(Vec<ToolCall>),
    Words(String, Vec<Finding>),
    /// It wrote a call as text, and did so again when it was told.
    WrittenCall,
    /// It was still looking things up at the last step.
    Nothing,
}

impl Turn {
    /// Asks until the model answers in words, or makes a call that `is_lookup` does not pass.
    ///
    /// `request` runs whatever calls are open, so each is given its result here before that.
    pub(crate) async fn rehearse(
        &mut self,
        models: &Fallback,
        is_lookup: &(dyn Fn(&ToolCall) -> bool + Sync),
    ) -> Result<Move, Error> {
        // It is the first answer that counts.
        (self.streams, self.state.was_mended) = (false, true);
        self.drop_hooks();
        while let Some(request) = self.request().await? {
            let response = self.ask(models, request, &mut |_| {}).await;
            match self.hear(response) {
                Err(cause) if self.fall_back(models, &cause) => self.drop_hooks(),
                heard => heard?,
            }
            let open = self.state.open.iter().filter(|call| !self.is_search(call));
            if !open.clone().all(is_lookup) {
                return Ok(Move::Calls(open.cloned().collect()));
            }
            while let Some(call) = self.state.open.front().cloned() {
                self.look_up(&call).await;
            }
        }
        let (text, findings) = (self.state.text.trim(), self.state.findings.clone());
        match self.stop() {
            Stop::Failed => Ok(Move::WrittenCall),
            Stop::OutOfSteps => Ok(Move::Nothing),
            Stop::Filtered => Err(Error::failed("The provider's filter stopped the answer.")),
            Stop::CutOff if text.is_empty() => Err(Error::failed("The answer was cut off.")),
            _ => Ok(Move::Words(text.to_owned(), findings)),
        }
    }

    /// The host's hooks expect a real person.
    fn drop_hooks(&mut self) {
        self.followers.clear();
        self.readers.clear();
        self.checks.clear();
        self.meter.is_unobserved = true;
    }

    /// The tools that it has looked something up with.
    pub(crate) fn lookups(&self) -> impl Iterator<Item = &str> {
        self.state.calls.iter().map(|(call, _)| call.name())
    }

    /// What a reviewer makes of its words.
    pub(crate) async fn reviewed_by(&self, models: &Fallback) -> Result<Verdict, Error> {
        verdict_of(models, &self.draft()).await
    }

    /// The guide and the search for tools are descriptions themselves, so they really answer.
    async fn look_up(&mut self, call: &ToolCall) {
        if self.is_search(call) {
            return self.search(call).await;
        }
        let outcome = match self.view.bind_call(call.name(), call.arguments()) {
            Ok(mut bound) if bound.entry.is_guide => {
                let guide = bound.entry.clone();
                execute(&guide, &mut bound, &self.view.snapshot.blueprint.offload).await
            }
            bound => bound.map(|_| Reply::new(NO_DATA)),
        };
        self.settle(outcome);
    }
}
