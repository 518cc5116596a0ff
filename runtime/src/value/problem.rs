//! Mistakes in how a bot is put together.

pub(crate) use super::code::Code;
use crate::text::order::Order;
use std::borrow::Cow;
use std::fmt;

/// A place in the source or in a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub(crate) file: Cow<'static, str>,
    pub(crate) line: Option<u32>,
}

impl Location {
    pub(crate) fn source(file: &'static str, line: u32) -> Self {
        Self { file: file.into(), line: Some(line) }
    }

    pub(crate) fn file(file: impl fmt::Display) -> Self {
        Self { file: file.to_string().into(), line: None }
    }

    #[track_caller]
    pub(crate) fn caller() -> Self {
        let caller = std::panic::Location::caller();
        Self::source(caller.file(), caller.line())
    }

    pub(crate) fn problem(&self, code: Code, message: impl Into<String>) -> Problem {
        Problem { location: Some(self.clone()), message: message.into(), code }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// One mistake or warning for the bot's author: what is wrong, where, and how to mend it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    location: Option<Location>,
    message: String,
    pub(crate) code: Code,
}

impl Problem {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { location: None, message: message.into(), code }
    }

    /// A warning about a key, where that key stops the whole.
    pub(crate) fn refused(self) -> Self {
        Self { message: self.message.replace(" is ignored;", ";"), ..self }
    }

    /// What kind of problem it is. A code keeps its meaning in every release, while a message may
    /// be reworded, and more codes may be added.
    ///
    /// | Code | Means |
    /// |---|---|
    /// | `description` | A description is missing, a placeholder, or only a name |
    /// | `definition` | An entry, a group or a parameter cannot work as it is defined |
    /// | `duplicate` | A name, or something that a bot has once, is given twice |
    /// | `example` | An example does not fit its command or tool |
    /// | `missing-state` | A handler takes a value that the bot does not have |
    /// | `module` | An included module is empty, its groups are ambiguous, or selfknow is linked twice |
    /// | `unknown-name` | The host names a permission, an entry, a group or a skill that does not exist |
    /// | `unknown-agent` | A tool is meant for an agent that was not declared |
    /// | `unknown-command` | A text mentions a `/command` that does not exist |
    /// | `missed-group` | A guarded group holds nothing, or misses some entries by a slip in its name |
    /// | `unused-reservation` | `reserve_tools` picks no tool |
    /// | `shadowed-kind` | An attachment kind never gets some of its files |
    /// | `unenforced-pattern` | A schema has a pattern or a reference that dispatch cannot enforce |
    /// | `discord` | Discord would refuse it |
    /// | `unreadable-permission` | serenity cannot read a required permission |
    /// | `telegram` | Telegram would refuse it |
    /// | `slack` | Slack would refuse it, or cannot answer a restriction |
    /// | `provider` | A model provider or MCP would refuse it |
    /// | `import` | Tool definitions cannot be read |
    /// | `poise` | A poise command cannot be reached or handed over |
    /// | `settings-file` | A settings file cannot be read |
    /// | `settings-value` | A setting has a wrong value, or is given twice |
    /// | `settings-key` | A settings key is unknown |
    /// | `settings-raised` | A server's setting goes past the bot's, and is held to that |
    /// | `translation-file` | A PO file cannot be read |
    /// | `translation-missing` | A text has no translation in one of your languages |
    /// | `translation-stale` | A translation is of a text that has changed or is gone |
    /// | `translation-fuzzy` | A translation is marked as fuzzy |
    /// | `translation-unfit` | A translation is too long, has lost a placeholder, or is a name that cannot be used |
    /// | `skill` | A skill was skipped or withheld, is doubtful, or cannot be read or written |
    /// | `skill-advice` | A skill loads, and could be written better |
    /// | `skill-budget` | The list of skills was shortened to fit |
    /// | `exam-case` | A line in the cases of an exam is bad, or does not fit the bot |
    /// | `workspace` | A folder or a program of the workspace cannot be used |
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().limitation("Cannot /kick anyone.").build()?;
    /// let findings = bot.check().unwrap_err();
    /// assert!(findings.iter().all(|finding| finding.code() == "unknown-command"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    /// What is wrong, and how to mend it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The source or settings file at fault, if there is one.
    pub fn file(&self) -> Option<&str> {
        Some(&self.location.as_ref()?.file)
    }

    /// The line in that file, if it is known.
    pub fn line(&self) -> Option<u32> {
        self.location.as_ref()?.line
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Problem {}

/// Every [`Problem`] that one step found, sorted by place. Never empty.
///
/// `Debug` prints the same readable list as `Display`, so `?` in `main` and `unwrap` in a test
/// both show it.
///
/// ```
/// use selfknow::{Bot, Entry};
///
/// let problems = Bot::builder().entry(Entry::tool("ping", "TODO")).build().unwrap_err();
/// assert!(problems.iter().any(|problem| problem.message().contains("placeholder")));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

impl Problems {
    /// An error, unless the list is empty.
    pub(crate) fn check(mut problems: Vec<Problem>) -> Result<(), Self> {
        problems.order();
        problems.dedup();
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
    }

    /// The problems, one by one.
    pub fn iter(&self) -> std::slice::Iter<'_, Problem> {
        self.0.iter()
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl IntoIterator for Problems {
    type Item = Problem;
    type IntoIter = std::vec::IntoIter<Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Problems {
    type Item = &'a Problem;
    type IntoIter = std::slice::Iter<'a, Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [only] = &self.0[..] {
            return only.fmt(f);
        }
        write!(f, "{} problems:", self.0.len())?;
        self.iter().try_for_each(|problem| write!(f, "\n- {problem}"))
    }
}

impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Problems {}
