//! Why a call, a command or an attachment gave no result.

use crate::value::confirmation::Confirmation;
use crate::value::reply::Reply;
use std::any::type_name;
use std::borrow::Cow;
use std::cell::RefCell;
use std::error::Error as _;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

/// Why dispatch gave no reply. Its text is written for the model or person who asked, so send it
/// back as it is.
///
/// ```
/// use selfknow::{Bot, Caller, ErrorKind};
///
/// let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
/// let error = pollster::block_on(view.run("/hepl")).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Unknown);
/// assert!(error.to_string().contains("did you mean `/help`?"));
/// # Ok::<(), selfknow::Problems>(())
/// ```
///
/// A handler can return one, to say what kind of failure it is and to keep the cause for the log:
///
/// ```
/// use selfknow::{Bot, Caller, Error, ErrorKind};
/// use std::error::Error as _;
///
/// /// Show the day's figures.
/// #[selfknow::command]
/// fn figures() -> Result<String, Error> {
///     let cause = std::io::Error::other("no route to db.internal");
///     Err(Error::refused("The figures are closed today.").with_source(cause))
/// }
///
/// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
/// let error = pollster::block_on(view.run("/figures")).unwrap_err();
/// assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Refused, "The figures are closed today."));
/// assert_eq!(error.source().unwrap().to_string(), "no route to db.internal");
/// # Ok::<(), selfknow::Problems>(())
/// ```
///
/// The kind and the source also survive inside a `Box<dyn Error>` or any other wrapper that prints
/// the same text. Any other error is [`Failed`](ErrorKind::Failed), and so are a handler's
/// `NotACommand` and `HandledElsewhere`, which would send the host looking for another handler.
///
/// A handler's `&str` or `String` is shown too. An error of any other type may hold a path or a
/// password, so the caller gets a short notice, and its text becomes the source. To show it, use
/// [`Builder::show_error_text`](crate::Builder::show_error_text).
#[derive(Clone)]
pub struct Error(Box<Details>);

/// Boxed, so that each `Result` on the way stays small.
#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    /// It is only ever printed.
    source: Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>,
    remedy: Option<Arc<Remedy>>,
    /// The text of a handler's error that was not written for people.
    withheld: Option<String>,
}

/// What would let the call run.
#[derive(Debug)]
enum Remedy {
    Waiting(Duration),
    Approval(Confirmation),
    /// The handler has done nothing, and wants the person shown this and asked.
    #[cfg_attr(not(feature = "workspace"), allow(dead_code))]
    Consent(String),
    /// The store failed, and nothing ran.
    Retry,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text does not start like a command, so it is ordinary conversation.
    NotACommand,
    /// No command or tool has that name, or no attachment kind opens that file.
    Unknown,
    /// The entry is switched off, restricted, or meant for another agent, or its handler refused.
    Refused,
    /// The arguments or the file did not fit.
    Invalid,
    /// The entry is allowed, but has no handler here: the host runs it.
    HandledElsewhere,
    /// The handler returned an error, or lacked a value from the host.
    Failed,
    /// The handler panicked.
    Panicked,
    /// The call waits for the person. Show them its [`confirmation`](Error::confirmation).
    NeedsApproval,
    /// The handler was stopped at its time limit.
    TimedOut,
    /// The call's future was dropped before it ended. Only an [observer](crate::Builder::observe)
    /// sees this.
    CutShort,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (source, remedy, withheld) = Default::default();
        Self(Box::new(Details { kind, message: message.into(), source, remedy, withheld }))
    }

    fn saying(kind: ErrorKind, message: &dyn fmt::Display, if_blank: &str) -> Self {
        let message = Some(message.to_string()).filter(|message| !message.trim().is_empty());
        Self::new(kind, message.unwrap_or_else(|| if_blank.to_owned()))
    }

    /// The caller may not do this.
    pub fn refused(message: impl fmt::Display) -> Self {
        Self::saying(ErrorKind::Refused, &message, "That is not allowed.")
    }

    /// What the caller gave will not do. Say how to mend it.
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::saying(ErrorKind::Invalid, &message, "That is not valid.")
    }

    /// It went wrong through no fault of the caller's.
    pub fn failed(message: impl fmt::Display) -> Self {
        Self::saying(ErrorKind::Failed, &message, "That did not work.")
    }

    /// Keeps the cause for the host, as [`source`](std::error::Error::source). No person or model
    /// is shown it. Dispatch gives it to the observers and to `tracing`, and where neither is
    /// there, prints it on standard error.
    #[must_use]
    pub fn with_source(
        mut self,
        source: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(source.into())));
        self
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The question to put to the person, if the call waits for their approval.
    pub fn confirmation(&self) -> Option<&Confirmation> {
        if let Remedy::Approval(it) = self.0.remedy.as_deref()? { Some(it) } else { None }
    }

    /// What to send the person: this text or, if the call waits, the question with its buttons.
    pub fn reply(&self) -> Reply {
        self.confirmation().map_or_else(|| Reply::new(&self.0.message), Confirmation::reply)
    }

    /// How long until there is room, if a cooldown refused the call.
    pub fn retry_after(&self) -> Option<Duration> {
        if let Remedy::Waiting(time) = self.0.remedy.as_deref()? { Some(*time) } else { None }
    }

    /// For the handler of an entry that `may_ask`. It runs again with [`Approved`](super::confirmation::Approved).
    #[cfg(feature = "workspace")]
    pub(crate) fn needing_consent(details: String) -> Self {
        let mut error = Self::refused("That needs the person's approval.");
        error.0.remedy = Some(Arc::new(Remedy::Consent(details)));
        error
    }

    pub(crate) fn wanted_consent(&self) -> Option<&str> {
        if let Remedy::Consent(details) = self.0.remedy.as_deref()? { Some(details) } else { None }
    }

    pub(crate) fn with_confirmation(mut self, confirmation: Confirmation) -> Self {
        self.0.remedy = Some(Arc::new(Remedy::Approval(confirmation)));
        self
    }

    /// Says that the same may succeed after this long. A [`Room`](crate::Room) reports a rate limit so.
    #[must_use]
    pub fn with_retry_after(mut self, time: Duration) -> Self {
        self.0.remedy = Some(Arc::new(Remedy::Waiting(time)));
        self
    }

    pub(crate) fn worth_retrying(mut self) -> Self {
        self.0.remedy = Some(Arc::new(Remedy::Retry));
        self
    }

    pub(crate) fn not_worth_retrying(mut self) -> Self {
        self.0.remedy.take_if(|remedy| matches!(**remedy, Remedy::Retry));
        self
    }

    pub(crate) fn is_worth_retrying(&self) -> bool {
        matches!(self.0.remedy.as_deref(), Some(Remedy::Retry))
    }

    pub(crate) fn take_withheld(&mut self) -> Option<String> {
        self.0.withheld.take()
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// A handler's error, of any type. Such a type may borrow, so it cannot be downcast, and text is
    /// told by the name of its type.
    pub(crate) fn of_handler<E: fmt::Display>(error: &E) -> Self {
        Self::of_printed(error, type_name::<E>())
    }

    /// Printing is all that the error offers, so an `Error` in it is caught as it prints.
    fn of_printed(error: &dyn fmt::Display, of_type: &str) -> Self {
        let texts = [
            type_name::<str>(),
            type_name::<String>(),
            type_name::<Cow<'_, str>>(),
            type_name::<Box<str>>(),
        ];
        if texts.contains(&of_type.trim_start_matches('&')) {
            return Self::failed(error);
        }
        let listen = |state| PRINTED.try_with(|printed| printed.replace(state)).ok().flatten();
        let outer = listen(Some(None));
        let Details { message, .. } = *Self::failed(error).0;
        // anyhow and eyre print their causes with `#`.
        let causes = match listen(outer).flatten() {
            Some(printed) if printed.0.message == message => return printed,
            printed => match printed.as_ref().and_then(|it| it.source()) {
                Some(source) => format!("{error:#}: {source}"),
                None => format!("{error:#}"),
            },
        };
        let mut failed = Self::failed("").with_source(causes);
        failed.0.withheld = Some(message);
        failed
    }
}

thread_local! {
    /// `Some` while [`Error::of_handler`] listens, with the first error that has printed itself.
    static PRINTED: RefCell<Option<Option<Error>>> = const { RefCell::new(None) };
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let _ = PRINTED.try_with(|printed| {
            if let Some(first @ None) = &mut *printed.borrow_mut() {
                *first = Some(self.clone());
            }
        });
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, message, source, remedy, .. } = &*self.0;
        f.debug_struct("Error")
            .field("kind", kind)
            .field("message", message)
            .field("source", source)
            .field("remedy", remedy)
            .finish()
    }
}

/// Compares the kind and the text.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.0.kind, &self.0.message) == (other.0.kind, &other.0.message)
    }
}

impl Eq for Error {}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| &*source.0 as _)
    }
}
