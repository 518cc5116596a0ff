//! Turning groups and entries off.

use crate::catalog::Catalog;
use crate::entry::{Entry, EntryKind};
use crate::text::{one_line, suggestion};
use crate::value::problem::{Code, Location, Problem};
use std::sync::Arc;

/// Names a group or an entry to switch off, for the whole bot or for one view. What is switched
/// off leaves every description, and dispatch refuses it.
///
/// ```
/// use selfknow::{Bot, Caller, Entry, Switch};
///
/// let bot = Bot::builder()
///     .entry(Entry::command("rank", "Show your level.").with_group("levels"))
///     .switch_off(Switch::group("levels").because("the database is down"))
///     .build()?;
/// let view = bot.view(&Caller::in_dm("ada"));
/// assert!(!view.about().contains("/rank"));
/// assert!(view.guide("rank").contains("unavailable: the database is down"));
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Switch {
    /// `None` for a group.
    kind: Option<EntryKind>,
    name: String,
    pub(crate) reason: Option<String>,
}

impl Switch {
    /// Everything in a group, and in the groups inside it.
    pub fn group(name: &str) -> Self {
        Self { kind: None, name: name.to_owned(), reason: None }
    }

    /// A command with its subcommands. A `#[command(tool)]` goes off as a whole.
    pub fn command(name: &str) -> Self {
        Self { kind: Some(EntryKind::Command), ..Self::group(name.trim_start_matches('/')) }
    }

    /// A tool. A `#[command(tool)]` goes off as a whole.
    pub fn tool(name: &str) -> Self {
        Self { kind: Some(EntryKind::Tool), ..Self::group(name) }
    }

    /// An attachment kind.
    pub fn attachment(name: &str) -> Self {
        Self { kind: Some(EntryKind::Attachment), ..Self::group(name) }
    }

    /// Gives a reason. The About block and the guide then say what is unavailable and why, and
    /// refusals repeat it.
    #[must_use]
    pub fn because(self, reason: &str) -> Self {
        Self {
            reason: Some(one_line(reason.trim_end_matches('.')))
                .filter(|reason| !reason.is_empty()),
            ..self
        }
    }

    pub(crate) fn is_for_group(&self) -> bool {
        self.kind.is_none()
    }

    /// The two halves of a `#[command(tool)]` among `entries` are one target.
    pub(crate) fn has_same_target(&self, other: &Self, entries: &[Arc<Entry>]) -> bool {
        let names =
            |switch: &Self, kind, name: &String| switch.kind == Some(kind) && switch.name == *name;
        let is_pair = |command: &Self, tool: &Self| {
            let mut commands = entries.iter().filter(|entry| entry.kind == EntryKind::Command);
            commands.any(|entry| {
                names(command, EntryKind::Command, &entry.name)
                    && entry.twin.as_ref().is_some_and(|twin| names(tool, EntryKind::Tool, twin))
            })
        };
        (self.kind, &self.name) == (other.kind, &other.name)
            || is_pair(self, other)
            || is_pair(other, self)
    }

    pub(crate) fn covers(&self, entry: &Entry) -> bool {
        let Some(kind) = self.kind else {
            return entry.groups.contains(&self.name)
                || entry.groups.modules().any(|module| module == self.name);
        };
        let name = match (kind, entry.kind) {
            _ if kind == entry.kind => Some(&entry.name),
            (EntryKind::Attachment, _) => None,
            _ => entry.twin.as_ref(),
        };
        name.and_then(|name| name.strip_prefix(&self.name))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    }

    /// A misspelt name would leave on what the host meant to turn off.
    pub(crate) fn fault(&self, catalog: &Catalog, location: &Location) -> Option<Problem> {
        let is_group = self.kind.is_none() && catalog.groups.contains_key(&self.name);
        if is_group || catalog.entries.iter().any(|entry| self.covers(entry)) {
            return None;
        }
        let mend = match self.kind {
            Some(kind) => {
                suggestion(&self.name, catalog.of_kind(kind).iter().map(|entry| entry.name()))
            }
            None => suggestion(&self.name, catalog.groups.keys().map(String::as_str)),
        };
        let (noun, mend) = (
            self.kind.map_or("group", EntryKind::noun),
            mend.unwrap_or_else(|| "check the name".to_owned()),
        );
        Some(location.problem(
            Code::UnknownName,
            format!("there is no {noun} `{}` to switch; {mend}", self.name),
        ))
    }
}
