//! The pixels of an image, if its header shows that they fit in memory.

use std::io::Cursor;
use std::panic::AssertUnwindSafe;

use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::tiff::Palette;
use crate::extensions::readers::jpeg;
use crate::extensions::readers::unreadable::Unreadable;
use crate::value::file_type;

/// Pixels, and the bytes that they take with the decoder's own copies.
const MOST: (u64, u64) = (52_000_000, 256 << 20);
/// The same for a photograph. Phones take them with up to 108 million pixels.
const MOST_FROM_A_CAMERA: (u64, u64) = (110_000_000, 420 << 20);
/// Decoders keep whole rows, so a picture one pixel high is no bargain.
const MAX_SIDE: u32 = 65_535;
/// For what a decoder unpacks on the side, such as a colour profile.
const MAX_WORKING_BYTES: u64 = 64 << 20;

pub(super) fn format(bytes: &[u8]) -> Result<ImageFormat, Unreadable> {
    if let Ok(format @ (Png | Jpeg | Gif | WebP | Bmp | Tiff)) = image::guess_format(bytes) {
        return Ok(format);
    }
    Err(match infer::get(bytes).map(|found| found.mime_type()) {
        Some(mime) if file_type::is_rare_photo(mime) => {
            Unreadable::new(format!("its content is {mime}; {}", file_type::SEND_INSTEAD))
        }
        _ => Unreadable::not_a("a PNG, JPEG, GIF, WebP, BMP or TIFF image", bytes),
    })
}

/// The bytes that opening it may take, by its header. It is quick, so it can run on the executor.
pub(in crate::extensions::readers) fn memory(bytes: &[u8]) -> u64 {
    /// The picture at 16 bits with transparency, and a flattened copy.
    const BYTES_A_PIXEL: u64 = 12;
    let Ok(format) = format(bytes) else { return 0 };
    let mut limits = Limits::default();
    limits.max_alloc = Some(2 << 20);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let size = std::panic::catch_unwind(AssertUnwindSafe(|| reader.into_dimensions().ok()));
    let pixels = size.ok().flatten().map(|(width, height)| u64::from(width) * u64::from(height));
    pixels.unwrap_or(u64::MAX).saturating_mul(BYTES_A_PIXEL)
}

pub(super) fn pixels(
    bytes: &[u8],
    format: ImageFormat,
) -> Result<(DynamicImage, Orientation), Unreadable> {
    if format == Tiff
        && let Some((palette, grey)) = Palette::split(bytes)
    {
        let (indices, orientation) = decoded(&grey, format)?;
        return Ok((palette.apply(indices), orientation));
    }
    decoded(bytes, format)
}

fn decoded(bytes: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation), Unreadable> {
    let mut limits = Limits::default();
    // TIFF's decoder counts the picture itself against this.
    limits.max_alloc = Some(if format == Tiff { MOST.1 } else { MAX_WORKING_BYTES });
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    // Bytes that the decoder needs beside the picture.
    let (overhead, (max_pixels, max_bytes)) = match format {
        Jpeg => {
            let frame = jpeg::Frame::of(bytes).ok_or_else(damaged)?;
            let most = if frame.is_cmyk { MOST } else { MOST_FROM_A_CAMERA };
            ((pixels as f64 * frame.overhead) as u64, most)
        }
        WebP if largest_vp8_frame(bytes) > pixels => return Err(damaged()),
        // An animation has a canvas and a frame.
        WebP => (pixels.saturating_mul(8), MOST),
        Tiff => (decoder.total_bytes(), MOST),
        _ => (0, MOST),
    };
    if pixels > max_pixels
        || width.max(height) > MAX_SIDE
        || decoder.total_bytes() + overhead > max_bytes
    {
        return Err(Unreadable::new(format!(
            "at {width}x{height} pixels the image is too large to decode; send a smaller copy"
        )));
    }
    // Broken EXIF is no reason to lose the picture.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(explain)?, orientation))
}

/// In pixels. The decoder compares a frame with the canvas only after it has unpacked the frame.
fn largest_vp8_frame(bytes: &[u8]) -> u64 {
    let side = |low, high| u64::from(u16::from_le_bytes([low, high]) & 0x3FFF);
    let frames = bytes.windows(18).filter_map(|header| match *header {
        [b'V', b'P', b'8', b' ', .., 0x9D, 0x01, 0x2A, a, b, c, d] => Some(side(a, b) * side(c, d)),
        _ => None,
    });
    frames.max().unwrap_or(0)
}

fn explain(error: ImageError) -> Unreadable {
    match error {
        ImageError::Limits(_) => {
            Unreadable::new("the image is too large to decode; send a smaller copy")
        }
        ImageError::Unsupported(_) => {
            let cause = "the image is damaged, or uses a rare feature of its format";
            Unreadable::new(format!("{cause}; {}", file_type::SEND_INSTEAD))
        }
        _ => damaged(),
    }
}

fn damaged() -> Unreadable {
    Unreadable::new("the image is damaged or cut short")
}
