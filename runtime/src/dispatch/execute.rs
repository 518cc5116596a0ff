//! Runs a handler, and outlives it if it panics.

use super::offload::Offload;
use super::{bind, refused};
use crate::base::context::Context;
use crate::base::error::{Error, ErrorKind};
use crate::base::reply::Reply;
use crate::entry::call::{Adapter, BoxFuture, Call, Handler};
use crate::entry::restriction::Rule;
use crate::entry::{Entry, EntryKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::Poll;

pub(crate) async fn execute(entry: &Entry, call: Call, offload: &Offload) -> Result<Reply, Error> {
    meet_conditions(entry, &call.context).await?;
    let outcome = match &entry.handler {
        None => {
            return Err(Error::new(
                ErrorKind::HandledElsewhere,
                format!("`{}` cannot be run from here.", entry.label()),
            ));
        }
        Some(Handler::Linked(Adapter::Sync(adapter))) => {
            catch_unwind(AssertUnwindSafe(|| adapter(call))).ok()
        }
        Some(Handler::Linked(Adapter::Async(adapter))) => survive(|| adapter(call)).await,
        Some(Handler::Closure(handler)) => survive(|| handler(call)).await,
        Some(Handler::Blocking(handler)) => {
            let handler = handler.clone();
            offload.run(move || handler(call)).await
        }
    };
    match outcome {
        Some(Err(error))
            if error.kind() == ErrorKind::Invalid && entry.kind != EntryKind::Attachment =>
        {
            Err(bind::invalid(entry, &error.to_string()))
        }
        Some(outcome) => outcome,
        // The panic hook has logged the message, which is not for callers' eyes.
        None => Err(Error::new(
            ErrorKind::Panicked,
            format!("`{}` crashed before it finished; the bot's log has the cause.", entry.label()),
        )),
    }
}

/// Runs the checks that wait for dispatch.
pub(crate) async fn meet_conditions(entry: &Entry, context: &Context) -> Result<(), Error> {
    for restriction in &entry.restrictions {
        if let Rule::Condition { test: Some(test), .. } = &restriction.0
            && survive(|| test(context.clone())).await != Some(true)
        {
            return Err(refused(entry, &restriction.to_string()));
        }
    }
    Ok(())
}

/// `None` if making or polling the future panics.
async fn survive<T>(start: impl FnOnce() -> BoxFuture<T>) -> Option<T> {
    let mut future = catch_unwind(AssertUnwindSafe(start)).ok()?;
    std::future::poll_fn(|context| {
        match catch_unwind(AssertUnwindSafe(|| future.as_mut().poll(context))) {
            Ok(poll) => poll.map(Some),
            Err(_) => Poll::Ready(None),
        }
    })
    .await
}
