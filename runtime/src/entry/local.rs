//! What sets a translated entry apart from its source.

use super::invocation::Invocation;
use super::{Entry, Origin};
use crate::text::language::{AS_WRITTEN, Language, say};
use std::sync::Arc;

/// The entry that holds this has its descriptions translated, and keeps its names.
#[derive(Debug)]
pub(crate) struct Local {
    pub(crate) source: Arc<Entry>,
    pub(crate) language: Language,
    /// As it is typed in this language.
    pub(crate) name: String,
    pub(crate) group_title: String,
}

/// A translation that another framework's command came with.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "translations"), expect(dead_code))]
pub(crate) struct Localisation {
    pub(crate) locale: String,
    /// As in a PO file.
    pub(crate) context: String,
    pub(crate) source: String,
    pub(crate) text: String,
}

/// The gettext context of one of an entry's texts. `owner` is such as "command play".
#[cfg(any(feature = "translations", feature = "poise06", feature = "poise07"))]
pub(crate) fn context(owner: &str, param: Option<&str>, field: &str) -> String {
    match param {
        Some(param) => format!("{owner} <{param}>: {field}"),
        None => format!("{owner}: {field}"),
    }
}

impl Entry {
    /// The entry as its author wrote it.
    pub(crate) fn source(&self) -> &Self {
        self.local.as_ref().map_or(self, |local| &local.source)
    }

    /// That of its descriptions, and so of all that is said about it.
    pub(crate) fn language(&self) -> &Language {
        self.local.as_ref().map_or(&AS_WRITTEN, |local| &local.language)
    }

    pub(crate) fn typed_name(&self) -> &str {
        self.local.as_ref().map_or(&self.name, |local| &local.name)
    }

    pub(crate) fn group_title(&self) -> &str {
        self.local.as_ref().map_or(self.group(), |local| &local.group_title)
    }

    /// How a person reaches it in one way.
    pub(crate) fn form(&self, way: &Invocation) -> String {
        let language = self.language();
        match way {
            Invocation::UserMenu(title) => say!(language, "\"{title}\" in a user's menu", title),
            Invocation::MessageMenu(title) => {
                say!(language, "\"{title}\" in a message's menu", title)
            }
            // Discord translates another framework's slash commands, and nothing its text ones.
            Invocation::Prefix(_) if self.origin == Origin::Adopted => way.form(&self.name),
            _ => way.form(self.typed_name()),
        }
    }
}
