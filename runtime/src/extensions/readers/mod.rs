//! The attachment kinds that come with the crate. Each has a feature, and a builder call.

#![allow(unsafe_code, reason = "the macros place statics in a linker section")]

#[cfg(any(feature = "image", feature = "pdf"))]
mod encode;
#[cfg(any(feature = "image", feature = "pdf"))]
mod jpeg;
mod unreadable;

#[cfg(feature = "image")]
mod image;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "video")]
mod video;

use crate::catalog::collect::collect;
use crate::{Builder, Entry, Module};

impl Builder {
    /// Adds the kind that `module` holds, unless it is here already.
    fn built_in_kind(mut self, module: Module) -> Self {
        for kind in collect(&[module]).entries {
            let known = &self.blueprint.parts.entries;
            if !known.iter().any(|known| known.gives_way && known.name == kind.name) {
                // As a label, `image` or `text` could be one of the host's own groups.
                self = self.entry(Entry { gives_way: true, ..kind }.with_group("attachments"));
            }
        }
        self
    }
}
