//! What later turns are told of this one.

use super::Turn;
use super::calls::INTERRUPTED;
use crate::model::history::past_call::PastCall;
use crate::model::provider::{Provider, Stop};
use crate::value::confirmation::Confirmation;
use crate::value::reply::Reply;

const WAITING: &str = "This call has not run: the person was asked to approve it.";
const PRIVATE: &str = "[That answer was private, so its arguments and its result were not kept.]";

/// A turn as it stands, in no provider's format.
pub(crate) struct Recollection {
    pub(crate) reply: Reply,
    pub(crate) calls: Vec<PastCall>,
    pub(crate) waiting: Option<Confirmation>,
}

impl Turn {
    /// Whether a call that may change something runs next.
    pub(crate) fn is_about_to_act(&self) -> bool {
        self.state.open.iter().any(|call| self.may_change(call))
    }

    pub(crate) fn provider(&self) -> Provider {
        self.provider
    }

    pub(crate) fn stop(&self) -> Stop {
        self.state.stop.unwrap_or(Stop::Failed)
    }

    /// Whether the model has answered any request.
    pub(crate) fn was_heard(&self) -> bool {
        self.state.steps > 0
    }

    /// The first `under_way` of the open calls count as begun, for a process may die as they run.
    pub(crate) fn recollect(&self, under_way: usize) -> Recollection {
        let (state, reply) = (&self.state, self.reply(&self.deeds(under_way)));
        let made = state.calls.iter().map(|(call, outcome)| match outcome {
            Ok(reply) => (call, reply.to_string(), false),
            Err(error) => (call, error.to_string(), true),
        });
        let (count, result) = match &state.waiting {
            Some(_) => (1, WAITING),
            None => (under_way.max(state.is_calling.into()), INTERRUPTED),
        };
        let open = state.open.iter().take(count).map(|call| (call, result.to_owned(), true));

        let is_private = reply.is_ephemeral() && self.view.context.is_in_group();
        let count = state.calls.len() + count.min(state.open.len());
        let calls = made.chain(open).filter_map(|(call, result, failed)| {
            let scene = self.view.scene();
            let name = scene.catalog.entries[scene.locate_tool(call.name()).ok()?].name.clone();
            // That a change was made must be known, or the next turn may make it again.
            let (arguments, result) = match is_private {
                true if !self.may_change(call) => return None,
                true if [WAITING, INTERRUPTED].contains(&&*result) => ("{}".to_owned(), result),
                true => ("{}".to_owned(), PRIVATE.to_owned()),
                false => (call.repeatable(), result),
            };
            Some(PastCall { name, arguments, result, failed }.shortened(count))
        });
        Recollection { calls: calls.collect(), waiting: state.waiting.clone(), reply }
    }
}
