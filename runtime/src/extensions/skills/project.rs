//! What the user is working with, and how compiler versions compare.

use std::collections::BTreeSet;

/// The language, technologies and compiler version in use, which decide what auto-loads.
///
/// Give it to [`Skills::with_project`](super::Skills::with_project), or attach it to one view with
/// `view.with(project)`. Letter case does not matter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Project {
    pub(super) language: Option<String>,
    pub(super) technologies: BTreeSet<String>,
    pub(super) compiler: Option<Version>,
}

impl Project {
    /// A project of which nothing is known.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the language in use, such as `delphi`.
    pub fn with_language(mut self, language: &str) -> Self {
        self.language = Some(language.trim().to_lowercase());
        self
    }

    /// Adds tags. A word (`vcl`) is a technology in use, and a number (`36.1`) is the compiler's
    /// version; of several numbers the highest counts. One string may hold several, with commas.
    pub fn with_tags(mut self, tags: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        for list in tags {
            for tag in split_list(list.as_ref()) {
                match Version::parse(tag) {
                    Some(version)
                        if self.compiler.as_ref().is_some_and(|v| v.is_at_least(&version)) => {}
                    Some(version) => self.compiler = Some(version),
                    None => drop(self.technologies.insert(tag.to_lowercase())),
                }
            }
        }
        self
    }
}

pub(super) fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Whole numbers between dots, kept as written so that no length can overflow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Version(String);

impl Version {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        text.split('.').all(is_number).then(|| Self(text.to_owned()))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn is_at_least(&self, other: &Self) -> bool {
        self.components().ge(other.components())
    }

    /// Each as its length and digits, which order as the numbers do. Final zeros are dropped.
    fn components(&self) -> impl Iterator<Item = (usize, &str)> {
        let parts = self.0.split('.').map(|part| part.trim_start_matches('0'));
        let zeros = parts.clone().rev().take_while(|part| part.is_empty()).count();
        let count = parts.clone().count();
        parts.take(count - zeros).map(|part| (part.len(), part))
    }
}
