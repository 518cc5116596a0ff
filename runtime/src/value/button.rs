//! Something to click under a reply.

use crate::text::{code, one_line};
use std::fmt;

/// A button under a [`Reply`](crate::Reply). It is a command line, which runs through the view of
/// whoever clicks, so it needs no state and passes by no restriction. Where there are no buttons it
/// prints as its label and that line.
///
/// A button or an embed that is past a platform's limits is sent as text too.
///
/// | | Buttons | Embeds |
/// |---|---|---|
/// | Discord | 25, with labels of 80 characters and lines of 97 | 10, with 6,000 characters in all and two linked pictures each |
/// | Slack | 25, with labels of 75 characters and lines of 2,000 bytes | None |
/// | Telegram | 100, with lines of 61 bytes | None |
///
/// The adapters answer only the buttons whose IDs start with `sk:`, and leave your own to you.
///
/// ```
/// use selfknow::{Button, Reply};
///
/// let reply = Reply::new("Now playing: Naima").with_button(Button::new("Skip", "/skip"));
/// assert_eq!(reply.to_string(), "Now playing: Naima\nSkip: `/skip`");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Button {
    pub(crate) label: String,
    target: String,
    is_link: bool,
}

impl Button {
    /// A button that runs this line, such as `/volume 50`.
    pub fn new(label: &str, command: impl Into<String>) -> Self {
        Self { label: one_line(label), target: command.into(), is_link: false }
    }

    /// A button that opens a web page.
    pub fn link(label: &str, url: impl Into<String>) -> Self {
        Self { is_link: true, ..Self::new(label, url) }
    }

    /// What it says.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The line that it runs; `None` for a link.
    pub fn command(&self) -> Option<&str> {
        (!self.is_link).then_some(&self.target)
    }

    /// The address that it opens; `None` for a command.
    pub fn url(&self) -> Option<&str> {
        self.is_link.then_some(&self.target)
    }
}

impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let target = if self.is_link { one_line(&self.target) } else { code(&self.target) };
        write!(f, "{}: {target}", self.label)
    }
}
