//! The streams of an encrypted file that opens without a password, as many statements and
//! papers do.
//!
//! hayro decrypts only within a document that it has opened, and the point is to measure before
//! that. So the streams are copied, with no filters, into a blank document under the same key.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use hayro::hayro_syntax::object::{Array, Dict, ObjectIdentifier, Stream};
use hayro::hayro_syntax::{Filter, Pdf};

use super::damage::{damaged, explain};
use super::objects::{Found, is_cross_reference};
use crate::extensions::readers::unreadable::Unreadable;

/// Keys depend on the low three bytes of an object's number alone. The fourth is free to tell
/// revisions of one object apart, and the blank document's own objects from the copies.
const REVISION: u32 = 1 << 24;

#[derive(Default)]
pub(super) struct Decrypted {
    blank: Option<Pdf>,
    /// Where each stream went, by its place among the objects found.
    copies: HashMap<usize, ObjectIdentifier>,
}

impl Decrypted {
    pub(super) fn new(found: &[Found<'_>]) -> Result<Self, Unreadable> {
        let Some(key) = key(found) else {
            return Ok(Self::default());
        };
        let mut blank = Blank::new();
        let mut copies = HashMap::new();
        let mut revisions = HashMap::<u32, u32>::new();
        for (place, object) in found.iter().enumerate() {
            let (Some(mut id), Some(stream)) = (object.id, &object.stream) else {
                continue;
            };
            if is_cross_reference(&object.dict) || stream.filters().contains(&Filter::Crypt) {
                continue;
            }
            let number = id.obj_number % REVISION;
            let revision = revisions.entry(number).or_default();
            *revision += 1;
            id.obj_number = revision.checked_mul(REVISION).ok_or_else(damaged)? + number;
            let raw = stream.raw_data();
            let head = format!("<</Length {}>>stream\n", raw.len());
            blank.add(id, &[head.as_bytes(), &raw, b"\nendstream"]);
            copies.insert(place, id);
        }
        let blank = Some(Pdf::new(blank.finish(&key)).map_err(explain)?);
        Ok(Self { blank, copies })
    }

    /// `None` for a stream that is not encrypted.
    pub(super) fn get(&self, place: usize) -> Option<Cow<'_, [u8]>> {
        let id = *self.copies.get(&place)?;
        Some(self.blank.as_ref()?.xref().get::<Stream<'_>>(id)?.raw_data())
    }
}

/// The entries of the trailer that make up the key.
fn key(found: &[Found<'_>]) -> Option<Vec<u8>> {
    let trailer = &found.iter().rfind(|o| o.dict.contains_key("Encrypt"))?.dict;
    let encrypt = match trailer.get_ref("Encrypt") {
        Some(at) => found.iter().rfind(|o| o.id == Some(at.into()))?.dict.data(),
        None => trailer.get::<Dict<'_>>("Encrypt")?.data(),
    };
    let id = trailer.get::<Array<'_>>("ID").map(|id| id.data());
    Some([b"/Encrypt", encrypt, b"/ID[", id.unwrap_or_default(), b"]"].concat())
}

struct Blank {
    file: Vec<u8>,
    index: String,
}

impl Blank {
    fn new() -> Self {
        let mut blank = Self { file: b"%PDF-1.7\n".to_vec(), index: "xref\n".to_owned() };
        let objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            "<</Type/Pages/Kids[3 0 R]/Count 1>>",
            "<</Type/Page>>",
        ];
        for (number, body) in (1..).zip(objects) {
            blank.add(ObjectIdentifier::new(number, 0), &[body.as_bytes()]);
        }
        blank
    }

    fn add(&mut self, id: ObjectIdentifier, body: &[&[u8]]) {
        let (number, generation, at) = (id.obj_number, id.gen_number % 65_536, self.file.len());
        let _ = writeln!(self.index, "{number} 1\n{at:010} {generation:05} n ");
        self.file.extend(format!("{number} {generation} obj\n").bytes());
        body.iter().for_each(|piece| self.file.extend(*piece));
        self.file.extend(b"\nendobj\n");
    }

    fn finish(mut self, key: &[u8]) -> Vec<u8> {
        let end = format!(">>\nstartxref\n{}\n%%EOF\n", self.file.len());
        self.file.extend(self.index.bytes());
        self.file.extend([b"trailer\n<</Root 1 0 R", key, end.as_bytes()].concat());
        self.file
    }
}
