//! A file that someone sent, or that a handler sends back.

use std::fmt;
use std::sync::Arc;

/// A file. Cheap to clone.
///
/// ```
/// use selfknow::Attachment;
///
/// let file = Attachment::new("Notes.TXT", "milk").with_mime("Text/Plain; charset=utf-8");
/// assert_eq!((file.mime(), file.size()), (Some("text/plain"), 4));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Attachment {
    name: String,
    mime: Option<String>,
    size: u64,
    url: Option<String>,
    bytes: Option<Arc<Vec<u8>>>,
}

impl Attachment {
    /// A file with its content.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), mime: None, size: 0, url: None, bytes: None }.with_bytes(bytes)
    }

    /// A file that has not been downloaded. Ask [`View::would_open`](crate::View::would_open)
    /// whether it is worth it.
    pub fn remote(name: impl Into<String>, size: u64, url: impl Into<String>) -> Self {
        Self { name: name.into(), mime: None, size, url: Some(url.into()), bytes: None }
    }

    /// Sets the MIME type. Parameters such as `charset` are dropped.
    #[must_use]
    pub fn with_mime(self, mime: impl AsRef<str>) -> Self {
        let essence =
            mime.as_ref().split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        Self { mime: Some(essence).filter(|essence| !essence.is_empty()), ..self }
    }

    /// Sets the content, and with it the size.
    #[must_use]
    pub fn with_bytes(self, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self { size: bytes.len() as u64, bytes: Some(Arc::new(bytes)), ..self }
    }

    pub(crate) fn with_least_size(self, size: u64) -> Self {
        Self { size: self.size.max(size), ..self }
    }

    /// The name, as the sender gave it. Do not trust it as a path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The MIME type, in lower case and without parameters.
    pub fn mime(&self) -> Option<&str> {
        self.mime.as_deref()
    }

    /// The size in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Where to download it from.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref().filter(|url| !url.is_empty())
    }

    /// The content; empty until it is downloaded.
    pub fn bytes(&self) -> &[u8] {
        self.bytes.as_deref().map_or(&[], Vec::as_slice)
    }

    /// Whether the content is here.
    pub fn is_downloaded(&self) -> bool {
        self.bytes.is_some()
    }
}

impl fmt::Debug for Attachment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Attachment");
        debug
            .field("name", &self.name)
            .field("mime", &self.mime)
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
