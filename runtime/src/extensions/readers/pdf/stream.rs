//! Unpacking a stream as hayro would, but only up to a limit.

use std::borrow::Cow;
use std::io::{self, Write};

use flate2::{Decompress, FlushDecompress, Status};
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Dict, FromBytes, Object, Stream};
use weezl::{BitOrder, LzwStatus};

use super::damage::damaged;
use super::limit::Limit;
use crate::extensions::readers::unreadable::Unreadable;

const CHUNK: usize = 32 << 10;
/// The most that one byte of DEFLATE, or of LZW, can stand for.
const MAX_RATIO: usize = 2731;
/// hayro sets aside a row of this length before it looks at the data.
const MAX_COLUMNS: u64 = 65_535;

/// The size of a stream once unpacked, short of any image codec. Keeps none of it.
pub(super) fn size(stream: &Stream<'_>, limit: Limit) -> Result<usize, Unreadable> {
    unpack(stream, &stream.raw_data(), limit, &mut io::sink())
}

/// Writes out what `raw`, the decrypted data of `stream`, unpacks to, and returns its size.
pub(super) fn unpack(
    stream: &Stream<'_>,
    raw: &[u8],
    limit: Limit,
    out: &mut dyn Write,
) -> Result<usize, Unreadable> {
    use Filter::{Ascii85Decode, AsciiHexDecode, FlateDecode, LzwDecode, RunLengthDecode};

    if parameter(stream, "Columns") > Some(MAX_COLUMNS) {
        return Err(damaged());
    }
    let mut filters = stream.filters().into_iter().peekable();
    filters.next_if_eq(&Filter::Crypt);
    let data = match filters.next_if(|f| matches!(f, Ascii85Decode | AsciiHexDecode)) {
        Some(Ascii85Decode) => Cow::Owned(from_ascii("ASCII85Decode", raw)),
        Some(_) => Cow::Owned(from_ascii("ASCIIHexDecode", raw)),
        None => Cow::Borrowed(raw),
    };
    let packing = filters.next_if(|f| matches!(f, FlateDecode | LzwDecode | RunLengthDecode));
    // What is left may be one image codec. Layers of packing multiply, and serve no other end.
    filters.next_if(|f| {
        use Filter::{CcittFaxDecode, DctDecode, Jbig2Decode, JpxDecode};
        matches!(f, CcittFaxDecode | DctDecode | Jbig2Decode | JpxDecode)
    });
    if filters.next().is_some() {
        return Err(Unreadable::new("it holds data that is packed several times over"));
    }

    let mut size = 0;
    let mut emit = |chunk: &[u8]| {
        limit.spend(&mut size, chunk.len())?;
        out.write_all(chunk).map_err(|_| damaged())
    };
    let unread = match packing {
        Some(FlateDecode) => inflate(&data, &mut emit)?,
        Some(LzwDecode) => lzw(&data, parameter(stream, "EarlyChange") != Some(0), &mut emit)?,
        Some(_) => run_length(&data, &mut emit).map(|()| 0)?,
        None => emit(&data).map(|()| 0)?,
    };
    // hayro reads on past some errors, so what follows one must be safe at its worst.
    if size.saturating_add(unread.saturating_mul(MAX_RATIO)) > super::limit::STREAM.max() {
        return Err(damaged());
    }
    Ok(size)
}

/// The largest value that any of the stream's filters is given for `key`.
pub(super) fn parameter(stream: &Stream<'_>, key: &str) -> Option<u64> {
    let of = |parameters: Dict<'_>| parameters.get::<f64>(key).map(|value| value as u64);
    ["DP", "DecodeParms"]
        .into_iter()
        .filter_map(|name| match stream.dict().get::<Object<'_>>(name)? {
            Object::Array(all) => all.iter::<Object<'_>>().filter_map(|p| of(p.into_dict()?)).max(),
            one => of(one.into_dict()?),
        })
        .max()
}

/// hayro's filters are reached only through a stream, so this makes one.
fn from_ascii(filter: &str, data: &[u8]) -> Vec<u8> {
    let head = format!("<</Filter/{filter}/Length {}>>stream\n", data.len());
    let source = [head.as_bytes(), data, b"\nendstream"].concat();
    Stream::from_bytes(&source)
        .and_then(|stream| Some(stream.decoded().ok()?.into_owned()))
        .unwrap_or_default()
}

type Emit<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Unreadable>;

/// Returns how many bytes an error left unread.
fn inflate(data: &[u8], emit: Emit<'_>) -> Result<usize, Unreadable> {
    let mut rest = match *data {
        [a, b, ..] if a & 0x0F == 8 && b & 0x20 == 0 && u16::from_be_bytes([a, b]) % 31 == 0 => {
            &data[2..]
        }
        _ => data,
    };
    let mut inflater = Decompress::new(false);
    let mut chunk = Vec::with_capacity(CHUNK);
    loop {
        let before = inflater.total_in();
        chunk.clear();
        let status = inflater.decompress_vec(rest, &mut chunk, FlushDecompress::None);
        let read = (inflater.total_in() - before) as usize;
        rest = rest.get(read..).unwrap_or_default();
        emit(&chunk)?;
        match status {
            Ok(Status::StreamEnd) => return Ok(0),
            Ok(_) if read > 0 || !chunk.is_empty() => {}
            _ => return Ok(rest.len()),
        }
    }
}

/// Returns how many bytes an error left unread.
fn lzw(mut rest: &[u8], early_change: bool, emit: Emit<'_>) -> Result<usize, Unreadable> {
    let mut decoder = if early_change {
        weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8)
    } else {
        weezl::decode::Decoder::new(BitOrder::Msb, 8)
    };
    let mut chunk = vec![0; CHUNK];
    loop {
        let step = decoder.decode_bytes(rest, &mut chunk);
        rest = &rest[step.consumed_in..];
        emit(&chunk[..step.consumed_out])?;
        match step.status {
            Ok(LzwStatus::Ok) => {}
            Ok(LzwStatus::Done) => return Ok(0),
            Ok(LzwStatus::NoProgress) | Err(_) => return Ok(rest.len()),
        }
    }
}

fn run_length(mut rest: &[u8], emit: Emit<'_>) -> Result<(), Unreadable> {
    loop {
        rest = match rest {
            [count @ 0..=127, tail @ ..] => {
                let (run, tail) = tail.split_at(tail.len().min(usize::from(*count) + 1));
                emit(run)?;
                tail
            }
            [count @ 129..=255, byte, tail @ ..] => {
                emit(&[*byte; 128][..257 - usize::from(*count)])?;
                tail
            }
            _ => return Ok(()),
        };
    }
}
