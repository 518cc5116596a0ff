//! From what a model or a person sent to a handler's reply.

pub(crate) mod bind;
pub(crate) mod execute;
pub(crate) mod files;
pub(crate) mod json;
pub(crate) mod offload;
pub(crate) mod typed;
mod words;

use crate::access::Scene;
use crate::base::error::{Error, ErrorKind};
use crate::base::text::{listed, quoted, suggestion};
use crate::catalog::typed_form;
use crate::entry::{Entry, EntryKind};
use std::sync::Arc;

impl Scene {
    /// The entry at this place, if this caller may run it.
    pub(crate) fn admit(&self, at: usize) -> Result<&Arc<Entry>, Error> {
        let entry = &self.catalog.entries[at];
        self.statuses[at].refusal().map_or(Ok(entry), |reason| Err(refused(entry, reason)))
    }

    pub(crate) fn find_tool(&self, name: &str) -> Result<&Arc<Entry>, Error> {
        let Some(at) = self.catalog.tools.get(name) else {
            let mend = suggestion(name, self.available(EntryKind::Tool).map(|tool| tool.name()));
            let mend = mend.unwrap_or_else(|| "use one from your tool list.".to_owned());
            return Err(Error::new(
                ErrorKind::Unknown,
                format!("There is no tool {}; {mend}", quoted(name)),
            ));
        };
        self.admit(*at)
    }

    /// The command with the longest name that starts `text`, and the text after that name.
    pub(crate) fn find_command<'t>(&self, text: &'t str) -> Result<(&Arc<Entry>, &'t str), Error> {
        let text = text.trim();
        let ends =
            words::spans(text).map(|word| word.end).take(self.catalog.longest_command.max(1));
        let starts: Vec<(String, &str)> =
            ends.map(|end| (typed_form(&text[..end]), &text[end..])).collect();
        match starts
            .iter()
            .rev()
            .find_map(|(form, rest)| Some((self.catalog.commands.get(form)?, rest)))
        {
            Some((at, rest)) => Ok((self.admit(*at)?, rest)),
            None => {
                Err(self
                    .unknown_command(&starts.into_iter().map(|(form, _)| form).collect::<Vec<_>>()))
            }
        }
    }

    /// `starts` are the first word, the first two words, and so on.
    fn unknown_command(&self, starts: &[String]) -> Error {
        let longest = starts.last().map_or("", String::as_str);
        let prefixes = self.catalog.prefixes.iter().map(String::as_str).chain(["/"]);
        if !prefixes.filter_map(|prefix| longest.strip_prefix(prefix)).any(|name| !name.is_empty())
        {
            let prefix = self.catalog.prefixes.first().map_or("/", String::as_str);
            return Error::new(
                ErrorKind::NotACommand,
                format!("That is not a command; commands start with `{prefix}`."),
            );
        }
        let forms =
            || self.catalog.commands.iter().map(|(form, at)| (form.as_str(), &self.statuses[*at]));
        let usable = || forms().filter(|(_, status)| status.is_available()).map(|(form, _)| form);
        let is_under = |form: &str, parent: &str| {
            form.strip_prefix(parent).is_some_and(|rest| rest.starts_with(' '))
        };
        let parent = starts.iter().rposition(|start| usable().any(|form| is_under(form, start)));
        let typed = starts.get(parent.map_or(0, |parent| parent + 1));
        let near = starts
            .iter()
            .skip(parent.map_or(0, |parent| parent + 1))
            .rev()
            .find_map(|start| suggestion(start, usable()));
        let message = match (parent.map(|parent| &starts[parent]), typed, near) {
            (_, Some(typed), Some(near)) => {
                format!("There is no command {}; {near}", quoted(typed))
            }
            (Some(parent), ..) => {
                let children =
                    usable().filter(|form| is_under(form, parent)).take(crate::rules::MAX_OPTIONS);
                format!(
                    "`{parent}` needs a subcommand: {}.",
                    listed(&children.map(|form| format!("`{form}`")).collect::<Vec<_>>(), "or")
                )
            }
            (None, ..) => {
                let help =
                    usable().find(|form| *form == "/help").map_or("", |_| " `/help` lists them.");
                format!(
                    "There is no command {}.{help}",
                    quoted(starts.first().map_or("", String::as_str))
                )
            }
        };
        Error::new(ErrorKind::Unknown, message)
    }
}

pub(crate) fn refused(entry: &Entry, reason: &str) -> Error {
    let message = match entry.kind {
        EntryKind::Attachment => format!("{} files are not opened here: {reason}.", entry.name),
        _ => format!("`{}` is not available: {reason}.", entry.label()),
    };
    Error::new(ErrorKind::Refused, message)
}
