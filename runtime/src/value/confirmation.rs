//! A call that waits for the person's word.

use crate::text::language::{Language, say};
use crate::value::button::Button;
use crate::value::reply::Reply;
use std::{fmt, io};

/// The hidden commands behind the two buttons.
pub(crate) const APPROVE: &str = "approve-call";
pub(crate) const DECLINE: &str = "decline-call";

const TOKEN_LENGTH: usize = 32;

/// Lent to a call that has been approved, with what its handler had the person shown.
#[cfg_attr(not(feature = "workspace"), allow(dead_code))]
pub(crate) struct Approved(pub(crate) String);

/// A call that has not run, and waits for [approval](crate::View::approve). Get it from
/// [`Error::confirmation`](crate::Error::confirmation). Show it to the person, and never to a model.
#[derive(Clone, PartialEq, Eq)]
pub struct Confirmation {
    pub(crate) token: String,
    pub(crate) question: String,
    /// The call, as the store keeps it.
    pub(crate) call: String,
    /// What the two buttons say.
    labels: [String; 2],
}

impl Confirmation {
    pub(crate) fn new(question: String, call: String, language: &Language) -> io::Result<Self> {
        let token = format!("{:032x}", u128::from_le_bytes(random()?));
        Ok(Self { call, ..Self::again(token, question, language) })
    }

    /// One that was asked before, and whose call the store has.
    pub(crate) fn again(token: String, question: String, language: &Language) -> Self {
        let labels = [say!(language, "Approve"), say!(language, "Decline")];
        Self { token, question, call: String::new(), labels }
    }

    /// It is for this caller in this place and for exactly these arguments, works once, and expires.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// What will run, with every argument, in words that no argument can disguise.
    pub fn question(&self) -> &str {
        &self.question
    }

    /// Whether the line is that of an Approve or a Decline button. A turn may go on after it.
    pub fn is_answer(line: &str) -> bool {
        let words = line.strip_prefix('/').and_then(|line| line.split_once(' '));
        words.is_some_and(|(name, token)| [APPROVE, DECLINE].contains(&name) && is_token(token))
    }

    /// The question, with the buttons Approve and Decline.
    pub fn reply(&self) -> Reply {
        let button = |label, command| Button::new(label, format!("/{command} {}", self.token));
        Reply::new(&self.question)
            .with_button(button(&self.labels[0], APPROVE))
            .with_button(button(&self.labels[1], DECLINE))
    }
}

/// The `getrandom` crate would add three to the core's crates here.
#[cfg(not(any(windows, target_os = "wasi")))]
fn random() -> io::Result<[u8; 16]> {
    let mut bytes = [0; 16];
    io::Read::read_exact(&mut std::fs::File::open("/dev/urandom")?, &mut bytes)?;
    Ok(bytes)
}

#[cfg(any(windows, target_os = "wasi"))]
fn random() -> io::Result<[u8; 16]> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(bytes)
}

/// Where the buttons were text, their tokens stand in the chat, which a model reads.
pub(crate) fn without_tokens(text: &str) -> String {
    let mut pieces = text.split_inclusive("-call ");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let is_answer = [APPROVE, DECLINE].iter().any(|name| text.trim_end().ends_with(name));
        match piece.split_at_checked(TOKEN_LENGTH).filter(|(token, _)| is_answer && is_token(token))
        {
            Some((_, rest)) => text + "…" + rest,
            None => text + piece,
        }
    })
}

pub(crate) fn is_token(text: &str) -> bool {
    text.len() == TOKEN_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Leaves out the token.
impl fmt::Debug for Confirmation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Confirmation").field("question", &self.question).finish_non_exhaustive()
    }
}
