//! Why a call, a command or an attachment gave no result.

use std::fmt;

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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text does not start like a command, so it is ordinary conversation.
    NotACommand,
    /// No command or tool has that name, or no attachment kind opens that file.
    Unknown,
    /// The entry is switched off, restricted, or meant for another agent.
    Refused,
    /// The arguments or the file did not fit. The handler was not run.
    Invalid,
    /// The entry is allowed, but has no handler here: the host runs it.
    HandledElsewhere,
    /// The handler returned an error, or lacked a value from the host.
    Failed,
    /// The handler panicked.
    Panicked,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// A handler's failure, for your own [`IntoReply`](crate::IntoReply) types.
    pub fn failed(message: impl fmt::Display) -> Self {
        let message = Some(message.to_string()).filter(|message| !message.trim().is_empty());
        Self::new(ErrorKind::Failed, message.unwrap_or_else(|| "That did not work.".to_owned()))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
