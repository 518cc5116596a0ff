//! Runs a model's calls, for a turn and for [`Provider::answer`](crate::Provider::answer) alike.

use super::provider::ToolCall;
use crate::bot::view::View;
use crate::bot::view_guards::Consent;
use crate::value::error::Error;
use crate::value::reply::Reply;
use std::future::poll_fn;
use std::task::Poll;

/// The most read-only calls that run at one time.
const MAX_SIDE_BY_SIDE: usize = 8;

pub(super) const AFTER_THE_END: &str = "An earlier call ended the turn, so this one was not run.";

/// The calls that run next: one that may change something, or neighbours that are all read-only.
pub(super) struct Batch<'a> {
    view: &'a View,
    pub(super) calls: &'a [ToolCall],
    pub(super) may_change: bool,
}

impl<'a> Batch<'a> {
    /// `made` counts the earlier calls. An error is the result of all the open ones.
    pub(super) fn first_of(
        view: &'a View,
        open: &'a [ToolCall],
        made: usize,
    ) -> Result<Self, String> {
        let limit = view.snapshot.catalog.bounds.max_calls;
        let open = &open[..limit.saturating_sub(made).min(open.len())];
        if open.is_empty() {
            return Err(format!(
                "At most {limit} calls run for one message, so this one was not run. Tell the \
                 person what is left undone."
            ));
        }
        let is_free = |call: &&ToolCall| {
            view.find_tool(call.name()).is_ok_and(|it| it.read_only && it.approval().is_none())
        };
        let reading = open.iter().take(MAX_SIDE_BY_SIDE).take_while(is_free).count();
        Ok(Self { view, calls: &open[..reading.max(1)], may_change: reading == 0 })
    }

    pub(super) async fn run(&self, consent: Consent) -> Vec<Result<Reply, Error>> {
        let start = |it: &'a ToolCall| self.view.call_with(it.name(), it.arguments(), consent);
        side_by_side(self.calls.iter().map(start).collect()).await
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
