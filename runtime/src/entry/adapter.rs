//! What calls an annotated handler.
//!
//! Its shape serves users' compile time. A macro writes one closure with no branch, `?` or `async`
//! block, as any of those would cost more to check than all the rest:
//!
//! ```text
//! Lends1::<Jukebox, _>(|call, jukebox, (query, next)| running(play(jukebox, query, next)))
//! ```
//!
//! The code around it finds the references and [takes](super::taking) the arguments. The handler's
//! own future is boxed as it is, borrowing from the call.

#![expect(clippy::exhaustive_structs, reason = "only the pinned macro crate builds these")]
#![allow(missing_docs, missing_debug_implementations)]

use crate::entry::EntryKind;
use crate::entry::arg::{ArgType, ForModels, ForPeople};
use crate::entry::call::{Call, host};
use crate::entry::linked::{Body, Item, Opt};
use crate::entry::taking::{Cursor, TakesAll};
use crate::value::context::{Need, need};
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::{IntoReply, Reply};
use selfknow_common::packed::Field;
use std::pin::Pin;
use std::task::{Context, Poll};

type Needs = &'static [fn() -> Need];

#[derive(Clone, Copy)]
pub(crate) struct Adapter {
    runner: Runner,
    options: &'static [Opt],
    pub(crate) is_async: bool,
}

#[derive(Clone, Copy)]
enum Runner {
    Command(&'static dyn Runs<ForPeople>),
    Tool(&'static dyn Runs<ForModels>),
}

impl Adapter {
    pub(crate) fn of(item: &Item) -> Option<Self> {
        let runner = match item.body {
            Body::Command(runner) => Runner::Command(runner),
            Body::Tool(runner) => Runner::Tool(runner),
            Body::Group(_) | Body::Foreign(_) => return None,
        };
        Some(Self { runner, options: item.options, is_async: item.field(Field::Async).is_some() })
    }

    /// The types of the described parameters, and what the host must supply.
    pub(crate) fn describe(&self) -> (Vec<ArgType>, Needs) {
        let (mut types, mut at) = (Vec::new(), Cursor::new(self.options));
        let needs = match self.runner {
            Runner::Command(runner) => runner.describe(&mut types, &mut at),
            Runner::Tool(runner) => runner.describe(&mut types, &mut at),
        };
        let listed = |option: &Opt| if let Opt::Needs(all) = option { Some(*all) } else { None };
        (types, self.options.iter().find_map(listed).unwrap_or(needs))
    }

    #[inline]
    pub(crate) fn start<'a>(&self, call: &'a mut Call) -> Started<'a> {
        let at = &mut Cursor::new(self.options);
        match self.runner {
            Runner::Command(runner) => runner.start(call, at),
            Runner::Tool(runner) => runner.start(call, at),
        }
    }

    /// For a plain function.
    pub(crate) fn run(&self, call: &mut Call) -> Result<Reply, Error> {
        match self.start(call) {
            Started::Done(outcome) => outcome,
            Started::Running(_) => Err(Error::failed("An async handler cannot be run here.")),
        }
    }
}

#[expect(clippy::exhaustive_enums, reason = "only the pinned macro crate builds one")]
pub enum Started<'a> {
    Done(Result<Reply, Error>),
    Running(Running<'a>),
}

pub trait Runs<Audience>: Sync {
    fn start<'a>(&self, call: &'a mut Call, at: &mut Cursor) -> Started<'a>;

    fn describe(&self, types: &mut Vec<ArgType>, at: &mut Cursor) -> Needs;
}

macro_rules! lenders {
    ($($name:ident($($host:ident $value:ident),*))*) => {$(
        pub struct $name<$($host: ?Sized,)* T>(pub for<'a> fn(&'a Call, $(&'a $host,)* T) -> Started<'a>);

        impl<A, $($host: ?Sized + 'static,)* T: TakesAll<A>> Runs<A> for $name<$($host,)* T> {
            fn start<'a>(&self, call: &'a mut Call, at: &mut Cursor) -> Started<'a> {
                let Some(taken) = T::take(call, at) else { return fault(call) };
                $(let Some($value) = lend::<$host>(call) else { return fault(call) };)*
                self.0(call, $($value,)* taken)
            }

            fn describe(&self, types: &mut Vec<ArgType>, at: &mut Cursor) -> Needs {
                T::describe(types, at);
                const { &[$(need::<$host>),*] }
            }
        }
    )*};
}

lenders!(Lends0() Lends1(P p) Lends2(P p, Q q) Lends3(P p, Q q, R r) Lends4(P p, Q q, R r, S s));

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
pub fn running<'a, R: IntoReply>(future: impl Future<Output = R> + Send + 'a) -> Started<'a> {
    boxed(Box::new(future))
}

/// Not generic, so that pinning is not compiled again for each handler.
#[inline]
fn boxed<'a>(future: Box<dyn Replying + 'a>) -> Started<'a> {
    Started::Running(Box::into_pin(future))
}

/// What an `#[autocomplete]` function gave.
pub fn suggestions(values: impl IntoIterator<Item: std::fmt::Display>) -> Vec<String> {
    values.into_iter().take(selfknow_common::rules::MAX_OPTIONS).map(|it| it.to_string()).collect()
}

/// A handler's `&T`, or `None` with the cause noted in the call.
pub fn lend<T: ?Sized + 'static>(call: &Call) -> Option<&T> {
    call.note(host(call))
}

/// A handler's `Option<&str>`.
pub fn lend_optional_text(call: &Call, slot: usize) -> Option<&str> {
    call.arguments.slots.get(slot)?.as_ref()?.as_str()
}

/// A handler's `&str`, which [`Borrowed`](super::taking::Borrowed) has found to be there.
pub fn lend_text(call: &Call, slot: usize) -> &str {
    lend_optional_text(call, slot).unwrap_or_default()
}

/// Why a parameter could not be had.
pub fn fault<'a>(call: &Call) -> Started<'a> {
    Started::Done(Err(match call.fault.get() {
        Some(fault)
            if fault.kind() == ErrorKind::Invalid && call.entry.kind != EntryKind::Attachment =>
        {
            call.entry.bad_arguments(&fault.to_string())
        }
        fault => fault.cloned().unwrap_or_else(|| Error::failed("")),
    }))
}
