//! The causes for which an office file is not opened.

use crate::extensions::readers::unreadable::Unreadable;

/// A parser's own message is left out: it helps nobody in a chat, and may quote the file.
pub(super) fn damaged<E>(_cause: E) -> Unreadable {
    Unreadable::new("the file is damaged or cut short; save it again and send the new copy")
}

pub(super) fn encrypted() -> Unreadable {
    Unreadable::new("the file is protected by a password; send a copy without one")
}

pub(super) fn too_large(what: &str) -> Unreadable {
    Unreadable::new(format!("{what}; send the part that matters as a file of its own"))
}

pub(super) fn send_as(found: &str, formats: &str) -> Unreadable {
    Unreadable::new(format!("it is {found}; send it as {formats}"))
}

pub(super) fn other_format(bytes: &[u8]) -> Unreadable {
    Unreadable::not_a("DOCX, PPTX, XLSX, XLS or ODS", bytes)
}
