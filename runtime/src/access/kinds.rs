//! Which attachment kinds suit a file. What the bot says it sees and what it opens both ask here.

use super::Scene;
use crate::entry::{Entry, EntryKind, Output};
use crate::text::order::Order;
use crate::value::file_type;

impl Scene {
    /// The places of the kinds that suit a file: those that this caller may use first, and among
    /// them the best suited.
    pub(crate) fn kinds_for(&self, name: &str, mime: Option<&str>) -> Vec<usize> {
        let (name, entries) = (name.to_lowercase(), &self.catalog.entries);
        let is_served = |at: &usize| {
            let route = self.route.as_ref();
            route.is_none_or(|route| route.serves(&entries[*at], file_type::of(&name, mime)))
        };
        let kinds = self.catalog.range(EntryKind::Attachment).filter(is_served);
        let ranked = kinds.filter_map(|at| {
            let is_refused = self.statuses[at].refusal().is_some();
            Some((is_refused, fit(&entries[at], &name, mime)?, entries[at].gives_way, at))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.order();
        ranked.into_iter().map(|(.., at)| at).collect()
    }

    /// The place of the kind that opens plain text under any name, if this caller may use it.
    pub(crate) fn text_kind(&self) -> Option<usize> {
        self.catalog.range(EntryKind::Attachment).find(|at| {
            self.catalog.entries[*at].output() == Output::OwnText
                && self.statuses[*at].refusal().is_none()
        })
    }

    /// The same, for a file that no kind takes but that may well be text. `refused` are the kinds
    /// that would: what the host keeps for some callers is not opened for the others.
    pub(crate) fn last_resort(
        &self,
        name: &str,
        mime: Option<&str>,
        refused: &[usize],
    ) -> Option<usize> {
        let (name, entries) = (name.to_lowercase(), &self.catalog.entries);
        self.text_kind().filter(|at| {
            refused.iter().all(|at| entries[*at].gives_way)
                && (has_extension(&entries[*at], &name) || !file_type::is_binary(&name, mime))
        })
    }
}

/// How well a kind suits a file; the least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Extension,
    ExactType,
    /// The file has a type, and the kind goes by extension alone.
    ExtensionDespiteType,
    TypeFamily,
    AnyType,
    /// The file has no type, and its name suggests one.
    SuggestedType,
    SuggestedFamily,
}

fn fit(kind: &Entry, name: &str, mime: Option<&str>) -> Option<Fit> {
    let specific = mime.filter(|mime| !file_type::is_generic(mime));
    let suggested = file_type::of_name(name).filter(|_| specific.is_none());
    let by_type = kind.mime.iter().filter_map(|pattern| match pattern.strip_suffix('*') {
        Some("*/") => Some(Fit::AnyType),
        Some(family) => match specific {
            Some(mime) => mime.starts_with(family).then_some(Fit::TypeFamily),
            None => suggested?.starts_with(family).then_some(Fit::SuggestedFamily),
        },
        None if mime == Some(pattern) => Some(Fit::ExactType),
        None => (suggested? == pattern).then_some(Fit::SuggestedType),
    });
    let by_extension = match specific {
        None => Some(Fit::Extension),
        Some(_) => kind.mime.is_empty().then_some(Fit::ExtensionDespiteType),
    };
    by_type.chain(by_extension.filter(|_| has_extension(kind, name))).min()
}

fn has_extension(kind: &Entry, name: &str) -> bool {
    let ends_name =
        |extension| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.'));
    kind.extensions.iter().any(ends_name)
}
