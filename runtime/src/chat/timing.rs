//! Waiting, on any executor.

use crate::catalog::bounds::HAS_TIMER;
use crate::dispatch::execute::{bounded, within};
use crate::text::language::AS_WRITTEN;
use crate::value::error::Error;
use std::convert::Infallible;
use std::future::{pending, poll_fn};
use std::pin::pin;
use std::task::Poll;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Since 1970.
pub(super) type Millis = u64;

pub(super) fn millis(time: SystemTime) -> Millis {
    time.duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_millis()
        .try_into()
        .unwrap_or(Millis::MAX)
}

pub(super) fn now() -> Millis {
    millis(SystemTime::now())
}

pub(super) async fn sleep(time: Duration) {
    within(time, pending::<()>()).await;
}

/// `what` names the work in the error.
pub(super) async fn in_time<T>(
    limit: Duration,
    what: &str,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    let late = || format!("{what} was stopped after {}.", AS_WRITTEN.duration(limit));
    bounded(limit, work).await.unwrap_or_else(|| Err(Error::failed(late())))
}

/// Does the work, and meanwhile the chore after each `gap`.
pub(super) async fn with_chore<T, F: Future>(
    work: impl Future<Output = T>,
    gap: impl Fn(usize) -> Duration,
    chore: impl Fn() -> F,
) -> T {
    let chores = async {
        for done in (0..).take_while(|_| HAS_TIMER) {
            sleep(gap(done)).await;
            chore().await;
        }
        pending::<Infallible>().await
    };
    let (mut work, mut chores) = (pin!(work), pin!(chores));
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Pending => chores.as_mut().poll(context).map(|never| match never {}),
        ready => ready,
    })
    .await
}
