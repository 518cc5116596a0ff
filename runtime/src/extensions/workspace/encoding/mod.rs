//! Text in the encodings that projects are really saved in.

mod custom;
mod encode;

pub(super) use crate::extensions::charset::Charset;
pub(super) use custom::{Custom, legacy};
pub(super) use encode::require_form_text;

use super::text::{BOM, is_binary};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, Cursor, Read};

/// A change holds the whole file in memory. Reading judges the encoding by as much, so they agree.
pub(super) const MAX_FILE_BYTES: u64 = 16 << 20;
const BUFFER_BYTES: usize = 64 * 1024;

/// A file's text as UTF-8, from after any byte-order mark, or `None` for a binary file.
pub(super) fn text_reader(
    mut file: impl Read + 'static,
    custom: Custom,
) -> io::Result<Option<(Box<dyn BufRead>, Charset)>> {
    let mut start = Vec::new();
    file.by_ref().take(BUFFER_BYTES as u64).read_to_end(&mut start)?;
    // Decoding heeds a byte-order mark, so the NULs of UTF-16 are gone.
    if is_binary(UTF_8.decode(&start).0.as_bytes()) {
        return Ok(None);
    }
    if start.len() == BUFFER_BYTES {
        file.by_ref().take(MAX_FILE_BYTES - BUFFER_BYTES as u64).read_to_end(&mut start)?;
    }
    let charset = Charset::of(&start, start.len() as u64 == MAX_FILE_BYTES, custom.encoding);
    let is_plain = charset.encoding == UTF_8;
    let mark = if start.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 };
    let mut start = Cursor::new(start);
    start.set_position(mark as u64);
    let reader: Box<dyn BufRead> = if is_plain {
        Box::new(start.chain(io::BufReader::new(file)))
    } else {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(charset.encoding)).strip_bom(true);
        Box::new(io::BufReader::new(decoder.build(start.chain(file))))
    };
    Ok(Some((reader, charset)))
}
