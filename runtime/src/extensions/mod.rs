//! What a bot can be given beyond the host's own entries. Each joins as an `Extension`.

#[cfg(any(feature = "image", feature = "pdf", feature = "text", feature = "video"))]
mod readers;
#[cfg(feature = "skills")]
pub mod skills;
#[cfg(feature = "workspace")]
pub mod workspace;
