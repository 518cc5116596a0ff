//! Whole names and aliases, which outrank any other match.

use super::text;
use crate::text::order::Order;

/// How nearly the typed text is a document's name, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Closeness {
    StartOfAlias = 1,
    StartOfName,
    /// Equal but for case, accents and separators.
    LikeAlias,
    LikeName,
    Alias,
    Name,
}

struct Name {
    squashed: String,
    written: String,
    is_alias: bool,
    document: usize,
}

pub(super) struct Names {
    /// Sorted by their squashed form.
    all: Vec<Name>,
    longest: usize,
}

impl Names {
    /// Takes each document's name and aliases.
    pub(super) fn new(documents: Vec<Vec<String>>) -> Self {
        let mut all = Vec::new();
        for (document, names) in documents.into_iter().enumerate() {
            all.extend(names.into_iter().enumerate().map(|(position, written)| Name {
                squashed: text::squash(&text::normalize(&written), usize::MAX),
                written,
                is_alias: position > 0,
                document,
            }));
        }
        all.order_by(|a, b| a.squashed.cmp(&b.squashed));
        Self { longest: all.iter().map(|name| name.squashed.len()).max().unwrap_or(0), all }
    }

    /// Each name, between its document and whether it is an alias.
    #[cfg(feature = "web")]
    pub(super) fn written(&self) -> impl Iterator<Item = (usize, &str, bool)> {
        self.all.iter().map(|name| (name.document, &*name.written, name.is_alias))
    }

    /// The documents that `typed` names or, if it is `unfinished`, may come to name.
    pub(super) fn find(
        &self,
        typed: &str,
        normalized: &str,
        unfinished: bool,
    ) -> Vec<(usize, Closeness)> {
        let typed = typed.trim();
        let written = typed.strip_prefix('/').unwrap_or(typed);
        let squashed = text::squash(normalized, self.longest);
        if squashed.len() > self.longest {
            return Vec::new();
        }
        let start = self.all.partition_point(|name| name.squashed < squashed);
        self.all[start..]
            .iter()
            .take_while(|name| {
                name.squashed == squashed || (unfinished && name.squashed.starts_with(&squashed))
            })
            .filter_map(|name| {
                let (of_name, of_alias) = if name.written == written {
                    (Closeness::Name, Closeness::Alias)
                } else if name.squashed == squashed && !squashed.is_empty() {
                    (Closeness::LikeName, Closeness::LikeAlias)
                } else if unfinished && (written.is_empty() || !squashed.is_empty()) {
                    (Closeness::StartOfName, Closeness::StartOfAlias)
                } else {
                    return None;
                };
                Some((name.document, if name.is_alias { of_alias } else { of_name }))
            })
            .collect()
    }
}
