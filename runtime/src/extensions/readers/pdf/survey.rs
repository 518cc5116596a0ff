//! Measuring a file before hayro opens it, since opening already unpacks its indexes.

use std::io;

use hayro::hayro_syntax::object::{Array, Stream};
use memchr::memmem;

use super::damage::damaged;
use super::decrypt::Decrypted;
use super::objects::{find, is_cross_reference};
use super::{limit, stream};
use crate::extensions::readers::unreadable::Unreadable;

pub(super) fn check(bytes: &[u8]) -> Result<(), Unreadable> {
    let mut dictionaries = 0;
    let mut count_dictionaries = |data: &[u8]| {
        limit::OBJECTS.spend(&mut dictionaries, memmem::find_iter(data, b"<<").count())
    };
    count_dictionaries(bytes)?;

    let found = find(bytes)?;
    let decrypted = Decrypted::new(&found)?;
    let (mut all, mut indexes) = (0, 0);
    for (place, object) in found.iter().enumerate() {
        let Some(stream) = &object.stream else {
            continue;
        };
        let raw = decrypted.get(place).unwrap_or_else(|| stream.raw_data());
        if object.dict.contains_key("First") || is_cross_reference(&object.dict) {
            check_index(stream)?;
            let mut data = Vec::new();
            let size = stream::unpack(stream, &raw, limit::INDEX, &mut data)?;
            limit::INDEX.spend(&mut indexes, size)?;
            count_dictionaries(&data)?;
        } else {
            let size = stream::unpack(stream, &raw, limit::STREAM, &mut io::sink())?;
            limit::STREAMS.spend(&mut all, size)?;
        }
    }
    Ok(())
}

fn check_index(stream: &Stream<'_>) -> Result<(), Unreadable> {
    let dict = stream.dict();
    // A filter that is named elsewhere in the file cannot be looked up yet.
    if dict.get_ref("Filter").is_some() {
        return Err(damaged());
    }
    let objects = match dict.get::<Array<'_>>("Index") {
        Some(ranges) => ranges.iter::<f64>().skip(1).step_by(2).sum(),
        None => dict.get::<f64>("Size").or(dict.get("N")).unwrap_or(0.0),
    };
    limit::OBJECTS.check(objects as usize)
}
