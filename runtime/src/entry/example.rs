//! One way to call an entry, as its author wrote it.

use super::{Entry, EntryKind};
use crate::value::problem::Location;

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) text: String,
    pub(crate) location: Location,
}

impl Example {
    pub(crate) fn is_json(&self) -> bool {
        self.text.starts_with('{')
    }

    /// What follows the name, if this is a line for the command `name`, with any prefix.
    pub(crate) fn after(&self, name: &str) -> Option<&str> {
        let line = self
            .text
            .trim_start_matches(|c: char| c.is_ascii_punctuation() && !name.starts_with(c));
        let rest = line.strip_prefix(name)?;
        (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
    }

    /// As it is typed on this bot. Of a `#[command(tool)]`, each half shows its own.
    pub(crate) fn shown(&self, entry: &Entry) -> Option<String> {
        match entry.kind {
            EntryKind::Command => Some(
                format!("{} {}", entry.label(), self.after(&entry.name)?).trim_end().to_owned(),
            ),
            _ => self.is_json().then(|| self.text.clone()),
        }
    }
}
