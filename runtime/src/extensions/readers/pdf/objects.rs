//! Finds a file's objects by their keywords, without its indexes.

use hayro::hayro_syntax::object::{Dict, FromBytes, Object, ObjectIdentifier, Stream};
use memchr::memmem;

use super::damage::damaged;
use crate::extensions::readers::unreadable::Unreadable;

/// How many times over the file may be read in search of its objects. Only objects that lie
/// inside one another, or never end, take more than one pass.
const MAX_PASSES: usize = 32;

/// A dictionary or a stream, as it stands in the file.
pub(super) struct Found<'a> {
    /// `None` for a trailer.
    pub(super) id: Option<ObjectIdentifier>,
    pub(super) dict: Dict<'a>,
    pub(super) stream: Option<Stream<'a>>,
}

pub(super) fn is_cross_reference(dict: &Dict<'_>) -> bool {
    dict.contains_key("W") && dict.contains_key("Size")
}

/// Every dictionary that follows `obj` or `trailer`, whether or not an index points to it.
pub(super) fn find(bytes: &[u8]) -> Result<Vec<Found<'_>>, Unreadable> {
    let mut found = Vec::new();
    let mut allowance = bytes.len().saturating_mul(MAX_PASSES);
    for keyword in ["obj", "trailer"] {
        for at in memmem::find_iter(bytes, keyword) {
            let (before, after) = (&bytes[..at], &bytes[at + keyword.len()..]);
            let body = skip_blanks(after);
            let mut read = after.len() - body.len();
            if body.starts_with(b"<<") {
                let id = identifier(before).filter(|_| keyword == "obj");
                match Object::from_bytes(body) {
                    Some(Object::Dict(dict)) => {
                        read += dict.data().len();
                        found.push(Found { id, dict, stream: None });
                    }
                    Some(Object::Stream(stream)) => {
                        let dict = stream.dict().clone();
                        read += dict.data().len() + stream.raw_data().len();
                        found.push(Found { id, dict, stream: Some(stream) });
                    }
                    _ => read += body.len(),
                }
            }
            allowance = allowance.checked_sub(read).ok_or_else(damaged)?;
        }
    }
    Ok(found)
}

/// The two numbers that end `before`.
fn identifier(before: &[u8]) -> Option<ObjectIdentifier> {
    let tail = &before[before.len().saturating_sub(32)..];
    let mut numbers = tail
        .rsplit(|byte| !byte.is_ascii_digit())
        .filter_map(|digits| str::from_utf8(digits).ok()?.parse::<u32>().ok());
    let generation = numbers.next()?.try_into().ok()?;
    Some(ObjectIdentifier::new(numbers.next()?, generation))
}

/// Steps over white space and comments.
fn skip_blanks(mut rest: &[u8]) -> &[u8] {
    loop {
        rest = match rest {
            [b'\0' | b'\t' | b'\n' | b'\x0C' | b'\r' | b' ', tail @ ..] => tail,
            [b'%', ..] => &rest[memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())..],
            _ => return rest,
        };
    }
}
