//! The attachment kinds that come with the crate. Each has a feature, and a builder call.

#![allow(unsafe_code, reason = "the macros place statics in a linker section")]

#[cfg(any(feature = "image", feature = "pdf"))]
mod encode;
#[cfg(any(feature = "image", feature = "pdf"))]
mod jpeg;
mod unreadable;

#[cfg(feature = "image")]
mod image;
#[cfg(feature = "office")]
mod office;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "video")]
mod video;

use crate::bot::extension::{Extension, Installation};
use crate::catalog::collect::collect;
use crate::entry::Output;
use crate::{Builder, Entry, Module};
use std::sync::Arc;

/// The modules of the kinds that the host has asked for.
#[derive(Clone, Default)]
struct Readers(Vec<Module>);

impl Extension for Readers {
    fn install(&self, bot: &mut Installation) {
        let ready = |kind: Entry| {
            let gives = match &*kind.name {
                "image" | "video" => Output::Pictures,
                "text" => Output::OwnText,
                _ => Output::Unknown,
            };
            let memory: fn(&[u8]) -> u64 = match &*kind.name {
                #[cfg(feature = "image")]
                "image" => image::memory,
                #[cfg(feature = "office")]
                "office" => office::memory,
                // Nothing in their headers tells, so these are the most that was measured.
                "pdf" => |_| 240 << 20,
                "video" => |_| 320 << 20,
                _ => |_| 0,
            };
            let gist = match &*kind.name {
                "image" => Some("PNG, JPEG, GIF, WebP, BMP and TIFF images"),
                "office" => Some("DOCX, PPTX, XLSX, XLS and ODS files (text, no pictures)"),
                "pdf" => Some("PDF files (the first {max_pages} pages)"),
                "text" => Some("Text and code files (the first {max_chars} characters)"),
                "video" => Some("Videos (up to {max_frames} stills; no sound)"),
                _ => None,
            };
            let kind = Entry { memory: Some(memory), gist, shows_errors: true, ..kind };
            // As a label, `image` or `text` could be one of the host's own groups.
            Arc::new(Entry { gives_way: true, gives, ..kind }.with_group("attachments"))
        };
        bot.parts.entries.extend(collect(&self.0).entries.into_iter().map(ready));
    }
}

/// Adds the kind that `module` holds.
fn with_reader(mut builder: Builder, module: Module) -> Builder {
    let mut readers: Readers = builder.blueprint.extension().cloned().unwrap_or_default();
    readers.0.push(module);
    builder.blueprint.plug(readers);
    builder
}
