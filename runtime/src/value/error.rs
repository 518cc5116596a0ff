//! Why a call, a command or an attachment gave no result.

use crate::value::confirmation::Confirmation;
use crate::value::reply::Reply;
use std::cell::RefCell;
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
}

/// What would let the call run.
#[derive(Debug)]
enum Remedy {
    Waiting(Duration),
    Approval(Confirmation),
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
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), source: None, remedy: None }))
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
    /// is shown it. With the `tracing` feature, dispatch logs it.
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

    pub(crate) fn with_confirmation(mut self, confirmation: Confirmation) -> Self {
        self.0.remedy = Some(Arc::new(Remedy::Approval(confirmation)));
        self
    }

    pub(crate) fn with_retry_after(mut self, time: Duration) -> Self {
        self.0.remedy = Some(Arc::new(Remedy::Waiting(time)));
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_message(mut self, message: String) -> Self {
        self.0.message = message;
        self
    }

    /// A handler's error, of any type. Such a type may borrow, so it cannot be downcast. Printing
    /// is all that it offers, so an `Error` in it is caught as it prints.
    pub(crate) fn of_handler(error: &dyn fmt::Display) -> Self {
        let listen = |state| PRINTED.try_with(|printed| printed.replace(state)).ok().flatten();
        let outer = listen(Some(None));
        let failed = Self::failed(error);
        match listen(outer).flatten() {
            Some(printed) if printed.0.message == failed.0.message => printed,
            Some(printed) => Self(Box::new(Details { source: printed.0.source, ..*failed.0 })),
            // That is how anyhow and eyre print their causes.
            None => match format!("{error:#}") {
                causes if causes.len() > failed.0.message.len() => failed.with_source(causes),
                _ => failed,
            },
        }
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
        let Details { kind, message, source, remedy } = &*self.0;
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
