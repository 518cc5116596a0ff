//! Which encoding a file has, and how well that is known.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8};

/// A guess from fewer letters outside ASCII is often wrong.
const LETTERS_TO_BE_SURE: usize = 8;
/// The detector is slow, and more text than this does not change its mind.
const SAMPLE_BYTES: usize = 32 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Evidence {
    Sure,
    /// Too few letters to tell.
    Weak,
    /// Some bytes do not fit the encoding.
    Damaged,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Charset {
    pub(crate) encoding: &'static Encoding,
    pub(crate) evidence: Evidence,
}

impl Charset {
    pub(crate) fn sure(encoding: &'static Encoding) -> Self {
        Self { encoding, evidence: Evidence::Sure }
    }

    /// Judges a file by its bytes, or by their start if it `is_cut`. `named` is the encoding that
    /// the host has given for files that are not Unicode.
    pub(crate) fn of(bytes: &[u8], is_cut: bool, named: Option<&'static Encoding>) -> Self {
        let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        if let Some(encoding) = marked.filter(|marked| *marked != UTF_8) {
            return Self::sure(encoding);
        }
        // It is all ASCII, so it would pass for UTF-8.
        if bytes.is_ascii() && bytes.windows(3).any(|three| three == b"\x1b$B") {
            return Self::sure(ISO_2022_JP);
        }
        if str::from_utf8(bytes).err().is_none_or(|error| is_cut && error.error_len().is_none()) {
            return Self::sure(UTF_8);
        }
        let fits = |encoding: &'static Encoding| {
            is_cut || encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
        };
        let damaged = |encoding| Self { encoding, evidence: Evidence::Damaged };
        match named {
            _ if marked.is_some() => damaged(UTF_8),
            // Any bytes fit a single-byte encoding, so there the fit proves nothing.
            Some(named) if !named.is_single_byte() && fits(named) => Self::sure(named),
            _ if is_mostly_utf8(bytes) => damaged(UTF_8),
            Some(named) if fits(named) => Self::sure(named),
            Some(named) => damaged(named),
            None => Self::guess(bytes),
        }
    }

    fn guess(bytes: &[u8]) -> Self {
        let lines = bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| !line.is_ascii());
        let sample: Vec<u8> = lines.flatten().copied().take(SAMPLE_BYTES).collect();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, sample.len() < SAMPLE_BYTES);
        let encoding = detector.guess(None, Utf8Detection::Deny);
        let text = encoding.decode_without_bom_handling(&sample).0;
        let letters = text.chars().filter(|c| !c.is_ascii() && c.is_alphabetic()).count();
        let evidence = if letters < LETTERS_TO_BE_SURE { Evidence::Weak } else { Evidence::Sure };
        Self { encoding, evidence }
    }
}

/// Legacy text seldom forms a UTF-8 sequence by chance, and writing to such a file would mix two.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut formed, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        formed += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += chunk.invalid().len();
    }
    formed >= stray
}
