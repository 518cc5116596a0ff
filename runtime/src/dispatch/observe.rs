//! Tells the host what came of each dispatch.

use crate::entry::call::Call;
use crate::entry::{Entry, EntryKind};
use crate::text::{clipped, one_line};
use crate::value::caller::Caller;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use crate::value::usage::Usage;
use serde_json::Value;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How much of a name that matches nothing is kept.
const MAX_NAME: usize = 100;

pub(crate) type Observer = Arc<dyn Fn(&Event<'_>) + Send + Sync>;
pub(crate) type UsageObserver = Arc<dyn Fn(&Caller, Usage) + Send + Sync>;

/// What came of one command, tool call or attachment. See [`Builder::observe`](crate::Builder::observe).
#[derive(Debug)]
pub struct Event<'a> {
    seen: &'a Seen,
    outcome: Result<&'a Reply, &'a Error>,
    elapsed: Duration,
}

impl Event<'_> {
    /// Who asked.
    pub fn caller(&self) -> &Caller {
        &self.seen.caller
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
    caller: Caller,
    kind: EntryKind,
    name: String,
    entry: Option<Arc<Entry>>,
    arguments: Option<Value>,
    start: Instant,
}

/// Gathers an event as a dispatch goes on. With no observer it is empty. If it is dropped before it
/// has reported, so was the dispatch.
pub(crate) struct Watch(Option<Box<(Seen, Arc<[Observer]>)>>);

impl Watch {
    #[inline]
    pub(crate) fn new(
        observers: &Arc<[Observer]>,
        caller: &Caller,
        kind: EntryKind,
        name: &str,
    ) -> Self {
        Self((!observers.is_empty()).then(|| {
            let (caller, name) = (caller.clone(), one_line(&clipped(name, MAX_NAME)));
            let (entry, arguments, start) = (None, None, Instant::now());
            Box::new((Seen { caller, kind, name, entry, arguments, start }, observers.clone()))
        }))
    }

    #[inline]
    pub(crate) fn found(&mut self, entry: &Arc<Entry>) {
        #[cfg(feature = "tracing")]
        tracing::Span::current().record("entry", entry.name());
        if let Some((seen, _)) = self.0.as_deref_mut() {
            (seen.kind, seen.name, seen.entry) = (entry.kind, entry.label(), Some(entry.clone()));
        }
    }

    #[inline]
    pub(crate) fn bound(&mut self, call: &Call) {
        if let Some((seen, _)) = self.0.as_deref_mut() {
            seen.arguments = Some(call.arguments());
        }
    }

    #[inline]
    pub(crate) fn report(&mut self, outcome: &Result<Reply, Error>) {
        match (self.0.take(), outcome) {
            (Some(watched), _) => watched.0.tell(&watched.1, outcome.as_ref()),
            (None, Err(error)) => print_cause(error),
            (None, Ok(_)) => {}
        }
    }
}

impl Drop for Watch {
    #[inline]
    fn drop(&mut self) {
        if let Some((seen, observers)) = self.0.as_deref() {
            let message =
                format!("`{}` was cut short; it may have done part of its work.", seen.name);
            seen.tell(observers, Err(&Error::new(ErrorKind::CutShort, message)));
        }
    }
}

impl Seen {
    fn tell(&self, observers: &[Observer], outcome: Result<&Reply, &Error>) {
        // An answer to a question is reported as the call that it is about.
        let is_relay = self.entry.as_ref().is_some_and(|entry| entry.approves.is_some());
        if is_relay || outcome.is_err_and(|it| it.kind() == ErrorKind::NotACommand) {
            return;
        }
        let event = Event { seen: self, outcome, elapsed: self.start.elapsed() };
        for observer in observers {
            // The panic hook has logged it, and the call's outcome must not be lost.
            let _ = catch_unwind(AssertUnwindSafe(|| observer(&event)));
        }
    }
}

/// The caller has only a notice, so where nothing else logs the cause, it goes where a panic's does.
#[cold]
fn print_cause(error: &Error) {
    let cause = std::error::Error::source(error).filter(|_| !is_traced());
    if let Some(cause) = cause.filter(|cause| cause.to_string() != error.to_string()) {
        print_line(&format!("{error} ({cause})"));
    }
}

/// For a failure that no caller is told of and no observer sees.
#[cold]
pub(crate) fn log_cause(what: &str, cause: &Error) {
    #[cfg(feature = "tracing")]
    tracing::warn!(target: "selfknow", %cause, "{what}");
    if !is_traced() {
        print_line(&format!("{what} {cause}"));
    }
}

fn is_traced() -> bool {
    #[cfg(feature = "tracing")]
    return !tracing::dispatcher::get_default(|it| it.is::<tracing::subscriber::NoSubscriber>());
    #[cfg(not(feature = "tracing"))]
    false
}

fn print_line(text: &str) {
    let _ = writeln!(std::io::stderr(), "selfknow: {}", one_line(text));
}
