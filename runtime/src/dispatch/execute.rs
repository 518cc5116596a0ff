//! Runs a handler, and outlives it if it panics.

use super::offload::Offload;
use super::{crashed, refused};
use crate::catalog::bounds::HAS_TIMER;
use crate::entry::Entry;
use crate::entry::adapter::{Running, Started};
use crate::entry::call::{Call, Handler};
use crate::entry::restriction::{Restriction, Rule};
use crate::text::language::say;
use crate::value::context::Context;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::task::{self, Poll};
use std::time::Duration;

type Outcome = Result<Reply, Error>;

/// A handler under way. It is no `async fn`, as each layer of those would copy the call once more.
pub(crate) struct Execution<'a> {
    entry: &'a Entry,
    stage: Stage<'a>,
}

enum Stage<'a> {
    /// An annotated handler's own future.
    Linked(Running<'a>),
    Running(Pin<Box<dyn Future<Output = Outcome> + Send + 'a>>),
    /// `None` after a panic.
    Done(Option<Outcome>),
}

/// Starts the handler, whose conditions have been met. A synchronous one has run by the time that
/// this returns.
#[inline]
pub(crate) fn execute<'a>(
    entry: &'a Entry,
    call: &'a mut Call,
    offload: &'a Offload,
) -> Execution<'a> {
    Execution { entry, stage: start(entry, call, offload) }
}

#[inline]
fn start<'a>(entry: &'a Entry, call: &'a mut Call, offload: &'a Offload) -> Stage<'a> {
    let begin = move || match (&entry.handler, call) {
        (None, _) => Stage::Done(Some(Err(Error::new(
            ErrorKind::HandledElsewhere,
            say!(entry.language(), "`{name}` cannot be run from here.", name = entry.label()),
        )))),
        (Some(Handler::Linked(adapter)), call) => match adapter.start(call) {
            Started::Done(outcome) => Stage::Done(Some(outcome)),
            Started::Running(future) => Stage::Linked(future),
        },
        (Some(Handler::Closure(handler)), call) => Stage::Running(handler(call.detach())),
        (Some(Handler::Blocking(handler)), call) => {
            let (handler, call) = (handler.clone(), call.detach());
            Stage::Running(Box::pin(offload.run(call, move |call| handler(call))))
        }
    };
    catch_unwind(AssertUnwindSafe(begin)).unwrap_or(Stage::Done(None))
}

impl Stage<'_> {
    #[inline]
    fn poll(&mut self, entry: &Entry, context: &mut task::Context<'_>) -> Poll<Outcome> {
        let poll = || match self {
            Self::Linked(future) => future.as_mut().poll_reply(context),
            Self::Running(future) => future.as_mut().poll(context),
            Self::Done(outcome) => {
                Poll::Ready(outcome.take().unwrap_or_else(|| Err(crashed(entry))))
            }
        };
        catch_unwind(AssertUnwindSafe(poll)).unwrap_or_else(|_| Poll::Ready(Err(crashed(entry))))
    }
}

impl Execution<'_> {
    /// Most handlers finish at once, and need no timer.
    #[inline]
    pub(crate) fn poll_once(&mut self) -> impl Future<Output = Poll<Outcome>> {
        poll_fn(|context| Poll::Ready(Pin::new(&mut *self).poll(context)))
    }

    /// The rest of one that has just been polled, and so will wake its task.
    pub(crate) fn once_woken(mut self) -> impl Future<Output = Outcome> {
        let mut is_first = true;
        poll_fn(move |context| match std::mem::take(&mut is_first) {
            true => Poll::Pending,
            false => Pin::new(&mut self).poll(context),
        })
    }
}

impl Future for Execution<'_> {
    type Output = Outcome;

    #[inline]
    fn poll(self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<Outcome> {
        let Self { entry, stage } = self.get_mut();
        stage.poll(entry, context).map_err(|error| worded(entry, error))
    }
}

#[cold]
fn worded(entry: &Entry, mut error: Error) -> Error {
    match (error.take_withheld(), error.kind()) {
        (Some(text), _) if entry.shows_errors => error.with_message(text),
        (Some(_), _) => error.with_message(say!(
            entry.language(),
            "`{name}` failed; the bot's log has the cause.",
            name = entry.label()
        )),
        // From a handler, these would have the host run the entry a second time, or say nothing.
        (None, ErrorKind::NotACommand | ErrorKind::HandledElsewhere) if entry.handler.is_some() => {
            error.with_kind(ErrorKind::Failed)
        }
        (None, _) => error,
    }
}

pub(crate) fn timed_out(entry: &Entry, limit: Duration) -> Error {
    let message = say!(
        entry.language(),
        "`{name}` was stopped after {time}; it may have done part of its work.",
        name = entry.label(),
        time = entry.language().duration(limit)
    );
    Error::new(ErrorKind::TimedOut, message)
}

/// Runs the checks that wait for dispatch.
pub(crate) async fn meet_conditions(entry: &Entry, context: &Context) -> Result<(), Error> {
    match unmet_condition(&entry.restrictions, context).await {
        Some(restriction) => Err(refused(entry, &restriction.to_string())),
        None => Ok(()),
    }
}

pub(crate) async fn unmet_condition<'a>(
    restrictions: &'a [Restriction],
    context: &Context,
) -> Option<&'a Restriction> {
    for restriction in restrictions {
        if let Rule::Condition { test: Some(test), .. } = &restriction.rule
            && survive(|| test(context.clone())).await != Some(true)
        {
            return Some(restriction);
        }
    }
    None
}

/// `None` if making or polling the future panics.
pub(crate) async fn survive<'a, T>(
    start: impl FnOnce() -> Pin<Box<dyn Future<Output = T> + Send + 'a>>,
) -> Option<T> {
    let mut future = catch_unwind(AssertUnwindSafe(start)).ok()?;
    poll_fn(|context| match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
        Ok(poll) => poll.map(Some),
        Err(_) => Poll::Ready(None),
    })
    .await
}

/// `None` if the work is not done in time.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    // The timer has a thread of its own. If that cannot start, time is up at once.
    let (mut work, mut timer) =
        (pin!(work), pin!(survive(|| Box::pin(futures_timer::Delay::new(limit)))));
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Pending => timer.as_mut().poll(context).map(|_| None),
        ready => ready.map(Some),
    })
    .await
}

/// The same, but with no limit on a target that has no timer.
pub(crate) async fn bounded<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    if HAS_TIMER { within(limit, work).await } else { Some(work.await) }
}
