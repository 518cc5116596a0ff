//! What a bot can be given beyond the host's own entries. All but the embedder join as an `Extension`.

#[cfg(any(feature = "text", feature = "workspace"))]
mod charset;
#[cfg(feature = "embeddings")]
pub(crate) mod embeddings;
#[cfg(any(feature = "embeddings", feature = "endpoint"))]
mod progress_bar;
#[cfg(any(
    feature = "image",
    feature = "office",
    feature = "pdf",
    feature = "text",
    feature = "video"
))]
mod readers;
#[cfg(any(feature = "skills", feature = "workspace"))]
mod repository;
#[cfg(feature = "skills")]
pub mod skills;
#[cfg(feature = "translations")]
pub(crate) mod translations;
#[cfg(feature = "workspace")]
pub mod workspace;
