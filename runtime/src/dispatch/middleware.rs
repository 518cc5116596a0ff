//! The host's code around a handler, and the time limit inside that.

use super::crashed;
use super::execute::{execute, survive, timed_out, within};
use super::offload::Offload;
use crate::entry::call::{BoxFuture, Call};
use crate::value::error::Error;
use crate::value::reply::Reply;
use std::fmt;
use std::sync::Arc;

pub(crate) type Middleware =
    Arc<dyn Fn(Call, Next) -> BoxFuture<Result<Reply, Error>> + Send + Sync>;

/// The rest of the [middleware](crate::Builder::middleware), and then the handler.
pub struct Next {
    /// The innermost is first.
    layers: Vec<Middleware>,
    offload: Offload,
}

impl Next {
    pub(crate) fn new(
        outermost_first: impl DoubleEndedIterator<Item = Middleware>,
        offload: Offload,
    ) -> Self {
        Self { layers: outermost_first.rev().collect(), offload }
    }

    /// Runs them.
    pub async fn run(mut self, mut call: Call) -> Result<Reply, Error> {
        let entry = call.entry.clone();
        if let Some(layer) = self.layers.pop() {
            return survive(|| layer(call, self)).await.unwrap_or_else(|| Err(crashed(&entry)));
        }
        let running = execute(&entry, &mut call, &self.offload);
        let outcome = match entry.time_limit() {
            None => running.await,
            Some(limit) => {
                within(limit, running).await.unwrap_or_else(|| Err(timed_out(&entry, limit)))
            }
        };
        outcome.map(|reply| entry.buttons.iter().cloned().fold(reply, Reply::with_button))
    }
}

impl fmt::Debug for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}
