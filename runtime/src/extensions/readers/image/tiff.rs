//! What the decoder does not do for a TIFF: notice further pages, and apply a palette.

use image::{DynamicImage, RgbImage};

const PHOTOMETRIC: usize = 262;
const COLOUR_MAP: usize = 320;
const PALETTE: usize = 3;
const ENTRY: usize = 12;

/// A number of `length` bytes, in the file's own byte order.
fn number(tiff: &[u8], at: usize, length: usize) -> Option<usize> {
    let mut bytes = tiff.get(at..)?.get(..length)?.to_vec();
    if tiff.starts_with(b"II") {
        bytes.reverse();
    }
    Some(bytes.into_iter().fold(0, |number, byte| number << 8 | usize::from(byte)))
}

/// Where the entries of the first page lie.
fn entries(tiff: &[u8]) -> Option<std::ops::Range<usize>> {
    let first = number(tiff, 4, 4)?;
    let count = number(tiff, first, 2)?;
    Some(first + 2..first + 2 + ENTRY * count)
}

/// Faxes and scans come so.
pub(super) fn has_second_page(tiff: &[u8]) -> bool {
    entries(tiff).and_then(|it| number(tiff, it.end, 4)).is_some_and(|next| next != 0)
}

pub(super) struct Palette(Vec<[u8; 3]>);

impl Palette {
    /// The palette, if there is one, and a copy of the file that calls its indices shades of grey.
    pub(super) fn split(tiff: &[u8]) -> Option<(Self, Vec<u8>)> {
        let entry =
            |tag| entries(tiff)?.step_by(ENTRY).find(|at| number(tiff, *at, 2) == Some(tag));
        let kind = entry(PHOTOMETRIC)
            .map(|at| at + 8)
            .filter(|at| number(tiff, *at, 2) == Some(PALETTE))?;
        let map = entry(COLOUR_MAP)?;
        let (count, start) = (number(tiff, map + 4, 4)? / 3, number(tiff, map + 8, 4)?);
        if !(2..=256).contains(&count) || start > tiff.len() {
            return None;
        }
        let level = |at| (number(tiff, start + 2 * at, 2).unwrap_or(0) >> 8) as u8;
        // The decoder stretches the indices over all 256 shades.
        let colour =
            |shade: usize| [0, 1, 2].map(|row| level(row * count + shade * (count - 1) / 255));
        let mut grey = tiff.to_vec();
        grey.iter_mut().skip(kind).take(2).for_each(|byte| *byte = (*byte).min(1));
        Some((Self((0..256).map(colour).collect()), grey))
    }

    pub(super) fn apply(&self, indices: DynamicImage) -> DynamicImage {
        let indices = indices.into_luma8();
        let colour = |x, y| self.0[usize::from(indices.get_pixel(x, y)[0])].into();
        RgbImage::from_fn(indices.width(), indices.height(), colour).into()
    }
}
