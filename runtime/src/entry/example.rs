//! One way to call an entry, as its author wrote it.

use super::invocation::Invocation;
use super::usage::spaced;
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

    /// The same for this command, whose own prefix may hold letters.
    pub(crate) fn arguments(&self, entry: &Entry) -> Option<&str> {
        let mut prefixes = entry.invocations.iter().filter_map(Invocation::prefix);
        let own = prefixes.find_map(|it| self.text.strip_prefix(it)?.strip_prefix(&entry.name));
        let own = own.filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace));
        own.map(str::trim_start).or_else(|| self.after(&entry.name))
    }

    /// The way that it is meant for, if another framework reads it as text, by its own rules.
    pub(crate) fn text_form<'a>(&self, entry: &'a Entry) -> Option<&'a Invocation> {
        let is_slash = entry.is_slash() && self.text.starts_with('/');
        let mut ways = entry.invocations.iter().filter(|_| entry.is_adopted() && !is_slash);
        ways.find(|way| matches!(way, Invocation::Prefix(_)))
    }

    /// As it is typed on this bot. Of a `#[command(tool)]`, each half shows its own.
    pub(crate) fn shown(&self, entry: &Entry) -> Option<String> {
        match entry.kind {
            EntryKind::Command => {
                let name = self.text_form(entry).map_or(entry.label(), |way| entry.form(way));
                Some(spaced(name, self.arguments(entry)?))
            }
            _ => self.is_json().then(|| self.text.clone()),
        }
    }
}
