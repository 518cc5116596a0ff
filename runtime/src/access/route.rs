//! What the way to a model carries. A turn's words and its requests both come from here.

use super::Scene;
use crate::entry::{Entry, Output};
use crate::value::file_type;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Route {
    /// Types such as `application/pdf`, or families such as `audio/*`.
    pub(crate) media: Vec<String>,
    pub(crate) max_tools: usize,
    /// Whether tools are loaded in the provider's own way.
    pub(crate) defers: bool,
}

impl Scene {
    /// The name of the tool that a turn adds when the bot has more than a request may carry. It
    /// gives way to the host's.
    pub(crate) fn search_tool(&self) -> String {
        let mut name = "search_more_tools".to_owned();
        while self.catalog.tools.contains_key(&name) {
            name.insert(0, '_');
        }
        name
    }
}

impl Route {
    /// Whether a bot with this many tools sends only some, with a search for the rest.
    pub(crate) fn searches(&self, tools: usize) -> bool {
        self.max_tools > 1 && tools > self.max_tools
    }

    pub(crate) fn carries(&self, mime: &str) -> bool {
        file_type::is_text(mime) || self.media.iter().any(|known| file_type::matches(known, mime))
    }

    /// Whether what this kind makes of a file of this type reaches the model.
    pub(super) fn serves(&self, kind: &Entry, mime: Option<&str>) -> bool {
        match kind.output() {
            Output::Unknown | Output::OwnText => true,
            Output::Pictures => self.carries("image/jpeg") && self.carries("image/png"),
            Output::SameFile => mime.is_some_and(|mime| self.carries(mime)),
        }
    }

    /// Whether that is so for any file that the kind takes.
    pub(super) fn has_use_for(&self, kind: &Entry) -> bool {
        let named = kind.extensions.iter().filter_map(|it| file_type::of_name(&format!(".{it}")));
        let carried = self.media.iter().map(String::as_str).chain(["text/plain"]);
        let within = |mime: &&str| kind.mime.iter().any(|own| file_type::matches(own, mime));
        let own = kind.mime.iter().map(String::as_str).chain(named.map(|mime| -> &str { mime }));
        self.serves(kind, None)
            || own.chain(carried.filter(within)).any(|mime| self.serves(kind, Some(mime)))
    }
}
