//! Pixels as an image part, in a format that every model provider takes.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageError, ImageFormat, Rgb, RgbImage};

use super::unreadable::Unreadable;
use crate::Part;

/// A PNG larger than this is a photograph in all but name. Providers refuse images of 5 MB.
const MAX_PNG_BYTES: usize = 1 << 20;
const JPEG_QUALITY: u8 = 85;

/// PNG, which keeps small print sharp, unless that comes out large.
pub(super) fn sharp(image: &DynamicImage) -> Result<Part, Unreadable> {
    let mut bytes = Vec::new();
    DynamicImage::from(on_backdrop(image))
        .write_to(Cursor::new(&mut bytes), ImageFormat::Png)
        .map_err(failed)?;
    if bytes.len() > MAX_PNG_BYTES {
        return photo(image);
    }
    Ok(Part::image("image/png", bytes))
}

pub(super) fn photo(image: &DynamicImage) -> Result<Part, Unreadable> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
        .encode_image(&on_backdrop(image))
        .map_err(failed)?;
    Ok(Part::image("image/jpeg", bytes))
}

/// Fills in transparency, which providers treat each in their own way. The backdrop is white,
/// or black where the picture is itself near white and would vanish.
fn on_backdrop(image: &DynamicImage) -> RgbImage {
    if !image.has_alpha() {
        return image.to_rgb8();
    }
    let image = image.to_rgba8();
    let mut visible = image.pixels().filter(|pixel| pixel[3] > 0).peekable();
    let pale =
        visible.peek().is_some() && visible.all(|pixel| pixel.0[..3].iter().all(|&c| c > 200));
    let backdrop = if pale { 0 } else { 255 };
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [r, g, b, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([r, g, b].map(|c| ((c * alpha + backdrop * (255 - alpha)) / 255) as u8))
    })
}

fn failed(error: ImageError) -> Unreadable {
    Unreadable::new(format!("the picture could not be encoded ({error})"))
}
