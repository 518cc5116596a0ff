//! Pictures and files on their way to a model.

use crate::text::{fenced, quoted};
use crate::value::file_type;
use crate::value::reply::Part;
use base64::prelude::{BASE64_STANDARD, Engine};

pub(crate) struct Media<'a> {
    pub(crate) name: &'a str,
    pub(crate) mime: String,
    pub(crate) bytes: &'a [u8],
}

impl<'a> Media<'a> {
    /// The part as media, or else the text that stands for it.
    pub(crate) fn of(part: &'a Part) -> Result<Self, String> {
        let file = match part {
            Part::Text(text) => return Err(text.clone()),
            Part::Image { mime, bytes } => {
                let mime = mime.to_ascii_lowercase().replace("/jpg", "/jpeg");
                return Self { name: "picture", mime, bytes }.unless_empty();
            }
            Part::File(file) => file,
        };
        let mime = file_type::of(file.name(), file.mime()).unwrap_or("application/octet-stream");
        let media = Self { name: file.name(), mime: mime.to_owned(), bytes: file.bytes() };
        if !file.is_downloaded() {
            Err(media.note("it was not downloaded"))
        } else if file_type::is_text(mime) {
            Err(fenced(&String::from_utf8_lossy(media.bytes)))
        } else {
            media.unless_empty()
        }
    }

    fn unless_empty(self) -> Result<Self, String> {
        if self.bytes.is_empty() { Err(self.note("it is empty")) } else { Ok(self) }
    }

    /// What the model reads in its place, so that it does not guess.
    pub(crate) fn note(&self, reason: &str) -> String {
        format!("[{} is not shown: {reason}.]", quoted(self.name))
    }
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}
