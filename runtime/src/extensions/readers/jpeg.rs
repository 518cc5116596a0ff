//! What a JPEG's markers tell, and its decoder does not.

const START_OF_SCAN: u8 = 0xDA;
const PROGRESSIVE_FRAME: u8 = 0xC2;

/// Bytes a pixel that the decoder keeps beside the picture: a JPEG that comes in several scans has
/// all its coefficients stored first.
///
/// `None` if no end marker follows the pixel data. The decoder would fill a missing half with grey
/// and say nothing. Segments are stepped over, since EXIF holds a whole JPEG of its own.
pub(super) fn overhead(bytes: &[u8]) -> Option<u64> {
    let (mut rest, mut progressive, mut components) = (bytes.get(2..)?, false, 0);
    loop {
        if let [0xFF, frame @ 0xC0..=0xC2, _, _, _, _, _, _, _, count, ..] = *rest {
            (progressive, components) = (frame == PROGRESSIVE_FRAME, count);
        }
        let skip = match *rest {
            [0xFF, START_OF_SCAN, _, _, in_scan, ..] => {
                let coefficient = if progressive { 2 } else { 4 * u64::from(in_scan < components) };
                let ends = rest.windows(2).any(|pair| pair == [0xFF, 0xD9]);
                return ends.then_some(coefficient * u64::from(components));
            }
            [0xFF, 0xC0..=0xFE, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
        rest = rest.get(skip..)?;
    }
}
