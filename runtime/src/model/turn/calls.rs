//! Runs the calls of one reply.

use super::{Step, Turn};
use crate::bot::view_guards::Consent;
use crate::entry::EntryKind;
use crate::model::provider::{AFTER_THE_END, Stop, ToolCall};
use crate::value::error::Error;
use crate::value::reply::Reply;
use serde_json::Value;
use std::future::poll_fn;
use std::task::Poll;

/// The most read-only calls that run at one time.
const MAX_SIDE_BY_SIDE: usize = 8;

/// The tools that one search of the guide adds to the request.
const MAX_SOUGHT: usize = 5;

const INTERRUPTED: &str =
    "The turn was interrupted, so it is not known whether this call took effect.";

impl Turn {
    /// In order, but for neighbours that are all read-only.
    pub(super) async fn run_calls(&mut self) {
        // The future that ran it was dropped, and it must not run twice.
        if std::mem::take(&mut self.progress.is_calling) {
            self.settle(Err(Error::failed(INTERRUPTED)));
        }
        while !self.progress.open.is_empty() && self.progress.waiting.is_none() {
            let is_free = |call: &&ToolCall| {
                self.view
                    .find_tool(call.name())
                    .is_ok_and(|it| it.read_only && it.approval().is_none())
            };
            let reading =
                self.progress.open.iter().take(MAX_SIDE_BY_SIDE).take_while(is_free).count();
            self.progress.is_calling = reading == 0;
            let calls = self.progress.open.iter().take(reading.max(1));
            calls.clone().for_each(|call| self.report(Step::Calling(call)));
            let running =
                calls.map(|it| self.view.call_with(it.name(), it.arguments(), Consent::ToAskLater));
            let outcomes = side_by_side(running.collect()).await;
            self.progress.is_calling = false;
            self.settle_all(outcomes).await;
        }
    }

    /// Gives the first open calls these outcomes, or pauses if that of a lone call asks for approval.
    pub(super) async fn settle_all(&mut self, mut outcomes: Vec<Result<Reply, Error>>) {
        if let [Err(error)] = &mut outcomes[..]
            && let Some(confirmation) = error.confirmation().cloned()
        {
            let Err(refusal) = self.pause(&confirmation).await else { return };
            *error = refusal;
        }
        let ends_turn = outcomes.iter().flatten().any(Reply::ends_turn);
        outcomes.into_iter().for_each(|outcome| self.settle(outcome));
        if ends_turn {
            self.progress.stop = Some(Stop::EndedByTool);
            self.refuse_calls(AFTER_THE_END);
        }
    }

    pub(super) fn refuse_calls(&mut self, objection: &str) {
        while !self.progress.open.is_empty() {
            self.settle(Err(Error::invalid(objection)));
        }
    }

    /// The results that the open calls would get if the turn ended here.
    pub(super) fn closing_results(&self) -> Vec<Value> {
        let unrun = self.progress.open.iter().enumerate().map(|(at, call)| {
            let was_begun = at == 0 && self.progress.is_calling;
            let error =
                if was_begun { INTERRUPTED } else { "The turn ended before this call was run." };
            self.provider.write(call, &Err(Error::failed(error)), &self.route)
        });
        self.provider.bundle(self.progress.written.iter().cloned().chain(unrun))
    }

    /// Gives the first open call its outcome.
    fn settle(&mut self, outcome: Result<Reply, Error>) {
        let Some(call) = self.progress.open.pop_front() else { return };
        self.report(Step::Called(&call, &outcome));
        self.note_what_was_sought(&call);
        let progress = &mut self.progress;
        if let Ok(reply) = &outcome {
            let tool = self.view.find_tool(call.name()).ok();
            progress
                .changes
                .extend(tool.filter(|it| !it.read_only && !it.hidden).map(|it| it.name.clone()));
            // The model does not get to pass on the reply that ends the turn.
            let last_word = reply.parts().iter().filter(|_| reply.ends_turn()).cloned();
            progress.kept = last_word
                .fold(std::mem::take(&mut progress.kept), Reply::with_part)
                .with_gifts_of(reply);
        }
        progress.written.push(self.provider.write(&call, &outcome, &self.route));
        progress.calls.push((call, outcome));
        if progress.open.is_empty() {
            progress.messages.extend(self.provider.bundle(progress.written.drain(..)));
        }
    }

    fn note_what_was_sought(&mut self, call: &ToolCall) {
        if self.view.find_tool(call.name()).is_ok_and(|tool| tool.is_guide) {
            let arguments: Value = call.arguments().parse().unwrap_or_default();
            let found = self.view.search(arguments["topic"].as_str().unwrap_or_default());
            let tools = found.iter().filter_map(|it| {
                if it.kind == EntryKind::Tool { Some(it.name()) } else { it.twin() }
            });
            self.progress.sought.splice(..0, tools.take(MAX_SOUGHT).map(str::to_owned));
        }
    }
}

async fn side_by_side<F: Future>(futures: Vec<F>) -> Vec<F::Output> {
    let mut slots: Vec<_> = futures.into_iter().map(|future| (Box::pin(future), None)).collect();
    poll_fn(|context| {
        for (future, output) in slots.iter_mut().filter(|(_, output)| output.is_none()) {
            if let Poll::Ready(ready) = future.as_mut().poll(context) {
                *output = Some(ready);
            }
        }
        if slots.iter().all(|(_, output)| output.is_some()) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    })
    .await;
    slots.into_iter().filter_map(|(_, output)| output).collect()
}
