//! How people reach a command.

/// One way in which people reach a command. The guide prints that form.
///
/// ```
/// use selfknow::{Entry, Invocation};
///
/// let play = Entry::command("play", "Play a song.").with_invocations([Invocation::Prefix("?".into())]);
/// assert_eq!(play.label(), "?play");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Invocation {
    /// `/name`. Discord's limits on names and descriptions apply.
    Slash,
    /// This text, then the name.
    Prefix(String),
    /// An item with this title in the menu of a user.
    UserMenu(String),
    /// An item with this title in the menu of a message.
    MessageMenu(String),
}

impl Invocation {
    /// What is typed before the name; `None` for a menu item.
    pub(crate) fn prefix(&self) -> Option<&str> {
        match self {
            Self::Slash => Some("/"),
            Self::Prefix(prefix) => Some(prefix),
            Self::UserMenu(_) | Self::MessageMenu(_) => None,
        }
    }

    pub(crate) fn form(&self, name: &str) -> String {
        match self {
            Self::Slash => format!("/{name}"),
            Self::Prefix(prefix) => format!("{prefix}{name}"),
            Self::UserMenu(title) => format!("\"{title}\" in a user's menu"),
            Self::MessageMenu(title) => format!("\"{title}\" in a message's menu"),
        }
    }
}
