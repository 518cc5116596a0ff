//! From what a model or a person sent to a handler's reply.

pub(crate) mod bind;
pub(crate) mod cooldown;
pub(crate) mod example;
pub(crate) mod execute;
pub(crate) mod files;
mod fit;
mod gate;
pub(crate) mod json;
pub(crate) mod middleware;
pub(crate) mod observe;
pub(crate) mod offload;
pub(crate) mod policy;
mod prose;
pub(crate) mod shares;
pub(crate) mod store;
pub(crate) mod typed;
pub(crate) mod waiting;
mod words;

use crate::access::Scene;
use crate::catalog::typed_form;
use crate::entry::{Entry, EntryKind};
use crate::text::keyboard::{narrow, trimmed};
use crate::text::language::say;
use crate::text::{nearest, quoted, suggestion};
use crate::value::error::{Error, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const NAMESPACES: [&str; 5] = ["functions", "function", "default_api", "tools", "tool"];
const NAMESPACE_ENDS: [char; 3] = ['.', ':', '/'];

/// The pieces of a name such as `github.search:0` that are tried as suggestions.
const MAX_PIECES: usize = 8;

/// What may follow a command's name with no space: code, a quotation or a mention.
pub(crate) const ARGUMENT_OPENERS: [char; 9] = ['`', '"', '“', '„', '＂', '«', '「', '『', '<'];

impl Scene {
    /// The entry at this place, if this caller may run it.
    pub(crate) fn admit(&self, at: usize) -> Result<&Arc<Entry>, Error> {
        let entry = &self.catalog.entries[at];
        self.statuses[at].refusal().map_or(Ok(entry), |reason| Err(refused(entry, reason)))
    }

    pub(crate) fn find_tool(&self, name: &str) -> Result<&Arc<Entry>, Error> {
        self.admit(self.locate_tool(name)?)
    }

    /// Its place, whether or not this caller may run it.
    pub(crate) fn locate_tool(&self, name: &str) -> Result<usize, Error> {
        if let Some(at) = self.catalog.tools.get(name).copied().or_else(|| self.meant_tool(name)) {
            return Ok(at);
        }
        let available = || self.available(EntryKind::Tool).map(|tool| tool.name());
        let mut pieces =
            name.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').take(MAX_PIECES);
        let mend = suggestion(name, available()).or_else(|| {
            pieces.find_map(|piece| {
                suggestion(piece, available().filter(|it| it.eq_ignore_ascii_case(piece)))
            })
        });
        let mend = mend.unwrap_or_else(|| "use one from your tool list.".to_owned());
        Err(Error::new(ErrorKind::Unknown, format!("There is no tool {}; {mend}", quoted(name))))
    }

    /// Models repeat the namespace in which their provider shows them the tools. Any other
    /// namespace may be another server's, so it gets only a suggestion.
    fn meant_tool(&self, name: &str) -> Option<usize> {
        let name = match name.trim().split_once(NAMESPACE_ENDS) {
            Some((namespace, name)) if NAMESPACES.contains(&namespace) => name,
            _ => name.trim(),
        };
        self.catalog.tools.get(name).copied()
    }

    /// The command with the longest name that starts `text`, and the text after that name.
    pub(crate) fn find_command<'t>(&self, text: &'t str) -> Result<(&Arc<Entry>, &'t str), Error> {
        let (at, rest) = self.locate_command(text)?;
        Ok((self.admit(at)?, rest))
    }

    /// The same with its place, whether or not this caller may run it.
    pub(crate) fn locate_command<'t>(&self, text: &'t str) -> Result<(usize, &'t str), Error> {
        let text = trimmed(text);
        let words = words::spans(text).take(self.catalog.longest_command.max(1));
        let words: Vec<_> = words.collect();
        let ends = words.iter().flat_map(|word| {
            let flush =
                text[word.clone()].match_indices(ARGUMENT_OPENERS).map(|(at, _)| word.start + at);
            flush.filter(|at| *at > word.start).take(1).chain([word.end])
        });
        let find = |end: usize| Some((self.catalog.command(&typed_form(&text[..end]))?, end));
        match ends.filter_map(find).last() {
            Some((at, end)) => Ok((at, &text[end..])),
            // Sentences start with `？` and `！` too, so those count only before a real command.
            None if text.starts_with(|c| c != '／' && narrow(c) != c) => {
                Err(self.unknown_command(&[]))
            }
            None => {
                let starts: Vec<_> =
                    words.iter().map(|word| typed_form(&text[..word.end])).collect();
                Err(self.unknown_command(&starts))
            }
        }
    }

    /// `starts` are the first word, the first two words, and so on.
    fn unknown_command(&self, starts: &[String]) -> Error {
        let language = &self.catalog.language;
        let longest = starts.last().map_or("", String::as_str);
        let prefixes = self.catalog.prefixes.iter().map(String::as_str).chain(["/"]);
        if !prefixes.filter_map(|prefix| longest.strip_prefix(prefix)).any(|name| !name.is_empty())
        {
            let prefix = self.catalog.prefixes.first().map_or("/", String::as_str);
            return Error::new(
                ErrorKind::NotACommand,
                say!(language, "That is not a command; commands start with `{prefix}`.", prefix),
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
            .find_map(|start| nearest(start, usable()));
        let message = match (parent.map(|parent| &starts[parent]), typed, near) {
            (_, Some(typed), Some(near)) => {
                let name = quoted(typed);
                say!(language, "There is no command {name}; did you mean {near}?", name, near)
            }
            (Some(parent), ..) => {
                let children = usable()
                    .filter(|form| is_under(form, parent))
                    .take(selfknow_common::rules::MAX_OPTIONS);
                let names = language.any_of(&Vec::from_iter(children.map(|it| format!("`{it}`"))));
                say!(language, "`{parent}` needs a subcommand: {names}.", parent, names)
            }
            (None, ..) => {
                let name = quoted(starts.first().map_or("", String::as_str));
                let help = self.catalog.command("/help");
                match help.filter(|at| self.statuses[*at].is_available()) {
                    Some(at) => {
                        let help = format!("/{}", self.catalog.entries[at].typed_name());
                        let help = self.catalog.respelled(&help);
                        say!(
                            language,
                            "There is no command {name}. `{help}` lists them.",
                            name,
                            help
                        )
                    }
                    None => say!(language, "There is no command {name}.", name),
                }
            }
        };
        Error::new(ErrorKind::Unknown, message)
    }
}

pub(crate) fn refused(entry: &Entry, reason: &str) -> Error {
    let message = match entry.kind {
        EntryKind::Attachment => format!("{} files are not opened here: {reason}.", entry.name),
        _ => say!(
            entry.language(),
            "`{name}` is not available: {reason}.",
            name = entry.label(),
            reason
        ),
    };
    Error::new(ErrorKind::Refused, message)
}

/// The panic hook has logged the message, which is not for callers' eyes.
pub(crate) fn crashed(entry: &Entry) -> Error {
    Error::new(
        ErrorKind::Panicked,
        say!(
            entry.language(),
            "`{name}` crashed before it finished; the bot's log has the cause.",
            name = entry.label()
        ),
    )
}

/// No lock here guards a state that a panic could leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
