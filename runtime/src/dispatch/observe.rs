//! Tells the host what came of each dispatch.

use crate::entry::call::Call;
use crate::entry::{Entry, EntryKind};
use crate::text::{clipped, one_line};
use crate::value::caller::Caller;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How much of a name that matches nothing is kept.
const MAX_NAME: usize = 100;

pub(crate) type Observer = Arc<dyn Fn(&Event<'_>) + Send + Sync>;

/// What came of one command, tool call or attachment. See [`Builder::observe`](crate::Builder::observe).
#[derive(Debug)]
pub struct Event<'a> {
    seen: &'a Seen,
    caller: &'a Caller,
    outcome: Result<&'a Reply, &'a Error>,
    elapsed: Duration,
}

impl Event<'_> {
    /// Who asked.
    pub fn caller(&self) -> &Caller {
        self.caller
    }

    /// What they asked for.
    pub fn kind(&self) -> EntryKind {
        self.seen.kind
    }

    /// The entry's label or, if none was found, the name that was given, on one short line.
    pub fn name(&self) -> &str {
        &self.seen.name
    }

    /// The entry, even if it was refused; `None` if none was found.
    pub fn entry(&self) -> Option<&Entry> {
        self.seen.entry.as_deref()
    }

    /// The checked arguments; `None` if the call ended before those were had.
    pub fn arguments(&self) -> Option<&Value> {
        self.seen.arguments.as_ref()
    }

    /// The reply, or why there is none.
    pub fn outcome(&self) -> Result<&Reply, &Error> {
        self.outcome
    }

    /// How long it took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

#[derive(Debug)]
struct Seen {
    kind: EntryKind,
    name: String,
    entry: Option<Arc<Entry>>,
    arguments: Option<Value>,
    start: Instant,
}

/// Gathers an event as a dispatch goes on. With no observer it is empty, and does nothing.
pub(crate) struct Watch(Option<Box<Seen>>);

impl Watch {
    #[inline]
    pub(crate) fn new(observers: &[Observer], kind: EntryKind, name: &str) -> Self {
        Self((!observers.is_empty()).then(|| {
            let name = one_line(&clipped(name, MAX_NAME));
            Box::new(Seen { kind, name, entry: None, arguments: None, start: Instant::now() })
        }))
    }

    #[inline]
    pub(crate) fn found(&mut self, entry: &Arc<Entry>) {
        #[cfg(feature = "tracing")]
        tracing::Span::current().record("entry", entry.name());
        if let Some(seen) = &mut self.0 {
            (seen.kind, seen.name, seen.entry) = (entry.kind, entry.label(), Some(entry.clone()));
        }
    }

    #[inline]
    pub(crate) fn bound(&mut self, call: &Call) {
        if let Some(seen) = &mut self.0 {
            seen.arguments = Some(call.arguments());
        }
    }

    #[inline]
    pub(crate) fn report(
        &self,
        observers: &[Observer],
        caller: &Caller,
        outcome: &Result<Reply, Error>,
    ) {
        let Some(seen) = &self.0 else { return };
        // An answer to a question is reported as the call that it is about.
        let is_relay = seen.entry.as_ref().is_some_and(|entry| entry.approves.is_some());
        if is_relay || outcome.as_ref().is_err_and(|it| it.kind() == ErrorKind::NotACommand) {
            return;
        }
        let event =
            Event { seen, caller, outcome: outcome.as_ref(), elapsed: seen.start.elapsed() };
        for observer in observers {
            // The panic hook has logged it, and the call's outcome must not be lost.
            let _ = catch_unwind(AssertUnwindSafe(|| observer(&event)));
        }
    }
}
