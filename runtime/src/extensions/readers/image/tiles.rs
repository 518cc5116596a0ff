//! Scales a picture down, and cuts up one that is too long to stay legible in one piece.

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, RgbImage};

/// A picture at least this many times as long as it is wide is cut up.
const MIN_ASPECT: u32 = 3;
/// The share of a piece that the next repeats, so that a line of text is whole in one of them.
const OVERLAP: f64 = 1.0 / 32.0;

/// Upright, from the top or the left, and none longer than `max` pixels.
pub(super) fn cut(
    image: DynamicImage,
    orientation: Orientation,
    max: u32,
    max_tiles: u32,
) -> Vec<RgbImage> {
    let finished = |piece| {
        let mut piece = shrink(piece, max);
        piece.apply_orientation(orientation);
        piece.into_rgb8()
    };
    let (width, height) = (image.width(), image.height());
    let is_tall = height > width;
    let (length, starts) = plan(width.max(height), width.min(height), max, max_tiles);
    if starts.len() == 1 {
        return vec![finished(image)];
    }
    let piece = |start| match is_tall {
        true => image.crop_imm(0, start, width, length),
        false => image.crop_imm(start, 0, length, height),
    };
    let mut pieces: Vec<_> = starts.into_iter().map(piece).map(finished).collect();
    if swaps_ends(orientation, is_tall) {
        pieces.reverse();
    }
    pieces
}

/// The length of the pieces, and where each starts.
fn plan(long: u32, short: u32, max: u32, max_tiles: u32) -> (u32, Vec<u32>) {
    // A piece need not be shorter than it is wide, nor than may be sent.
    let wanted = (f64::from(long) / f64::from(short.max(max)) - OVERLAP) / (1.0 - OVERLAP);
    let count = (wanted.ceil() as u32).min(max_tiles);
    if count <= 1 || long / MIN_ASPECT < short {
        return (long, vec![0]);
    }
    let length = f64::from(long) / (f64::from(count) * (1.0 - OVERLAP) + OVERLAP);
    let length = (length.ceil() as u32).min(long);
    let start = |at: u32| (u64::from(long - length) * u64::from(at) / u64::from(count - 1)) as u32;
    (length, (0..count).map(start).collect())
}

/// Whether what is stored first along the longer side is shown last.
fn swaps_ends(orientation: Orientation, is_tall: bool) -> bool {
    let (width, height) = if is_tall { (1, 2) } else { (2, 1) };
    let mut probe =
        DynamicImage::from(GrayImage::from_fn(width, height, |x, y| [(x + y) as u8].into()));
    probe.apply_orientation(orientation);
    probe.as_bytes() == [1, 0]
}

fn shrink(mut image: DynamicImage, max: u32) -> DynamicImage {
    let longest = |image: &DynamicImage| image.width().max(image.height());
    // The fine filter keeps 16 bytes a pixel, so plain averaging does the bulk of the work.
    let twice = max.saturating_mul(2);
    if longest(&image) > twice {
        image = image.thumbnail(twice, twice);
    }
    if longest(&image) > max {
        image = image.resize(max, max, FilterType::CatmullRom);
    }
    image
}
