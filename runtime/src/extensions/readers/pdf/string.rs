//! The strings of a PDF that are text in their own right, with no font.

use super::limit;

/// PDFDocEncoding from 0x80 to 0xA0. The rest of it is Latin-1.
const UPPER: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{FFFD}€";

pub(super) fn decode(bytes: &[u8]) -> String {
    // More than a page may have, so that the limit is met and the cut is never silent.
    match bytes.get(..4 * limit::GLYPHS.max()).unwrap_or(bytes) {
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        bytes => bytes.iter().map(|&byte| upper(byte).unwrap_or(byte.into())).collect(),
    }
}

fn upper(byte: u8) -> Option<char> {
    UPPER.chars().nth(byte.checked_sub(0x80)?.into())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units)
}
