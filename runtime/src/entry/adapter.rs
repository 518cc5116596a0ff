//! What the function that a macro writes for each handler is made of.
//!
//! Its shape serves users' compile time. An `async` block or a `?` in each adapter would cost more
//! to check than all the rest, so the handler's own future is boxed as it is, borrowing from the
//! call, and a parameter that cannot be had is a `None` whose cause waits in the call.

use crate::entry::EntryKind;
use crate::entry::call::{Call, host};
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::{IntoReply, Reply};
use std::pin::Pin;
use std::task::{Context, Poll};

/// The function that a macro writes to call a handler.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_enums, reason = "only the pinned macro crate builds one")]
pub enum Adapter {
    /// For a plain function.
    Sync(fn(&mut Call) -> Result<Reply, Error>),
    /// For an `async fn`.
    Async(fn(&mut Call) -> Result<Running<'_>, Error>),
}

/// A handler's future.
pub(crate) type Running<'a> = Pin<Box<dyn Replying + 'a>>;

/// A future of anything that a handler may return.
pub trait Replying: Send {
    /// Polls it, and converts its output.
    fn poll_reply(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<Reply, Error>>;
}

impl<F: Future<Output: IntoReply> + Send> Replying for F {
    fn poll_reply(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<Reply, Error>> {
        self.poll(context).map(IntoReply::into_reply)
    }
}

/// Boxes a handler's future.
pub fn running<'a, R: IntoReply>(
    future: impl Future<Output = R> + Send + 'a,
) -> Result<Running<'a>, Error> {
    Ok(Box::pin(future))
}

/// What an `#[autocomplete]` function gave.
pub fn suggestions(values: impl IntoIterator<Item: std::fmt::Display>) -> Vec<String> {
    values.into_iter().take(selfknow_common::rules::MAX_OPTIONS).map(|it| it.to_string()).collect()
}

/// A handler's `&T`.
pub fn lend<T: ?Sized + 'static>(call: &Call) -> Option<&T> {
    call.note(host(call))
}

/// A handler's `Option<&str>`.
pub fn lend_optional_text(call: &Call, slot: usize) -> Option<&str> {
    call.arguments.slots.get(slot)?.as_ref()?.as_str()
}

/// A handler's `&str`.
pub fn lend_text(call: &Call, slot: usize) -> Option<&str> {
    lend_optional_text(call, slot).or_else(|| call.misfit(slot, &"it must be text"))
}

/// Why a parameter could not be had.
pub fn fault<T>(call: &Call) -> Result<T, Error> {
    Err(match call.fault.get() {
        Some(fault)
            if fault.kind() == ErrorKind::Invalid && call.entry.kind != EntryKind::Attachment =>
        {
            call.entry.bad_arguments(&fault.to_string())
        }
        fault => fault.cloned().unwrap_or_else(|| Error::failed("")),
    })
}
