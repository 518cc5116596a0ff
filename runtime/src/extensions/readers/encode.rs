//! Pixels as an image part, in a format that every model provider takes.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageError, ImageFormat, RgbImage};

use super::unreadable::Unreadable;
use crate::Part;

/// A PNG larger than this is a photograph in all but name. Providers refuse images of 5 MB.
const MAX_PNG_BYTES: usize = 1 << 20;
const JPEG_QUALITY: u8 = 85;

/// PNG, which keeps small print sharp, unless that comes out large.
pub(super) fn sharp(image: &RgbImage) -> Result<Part, Unreadable> {
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png).map_err(failed)?;
    if bytes.len() > MAX_PNG_BYTES {
        return photo(image);
    }
    Ok(Part::image("image/png", bytes))
}

pub(super) fn photo(image: &RgbImage) -> Result<Part, Unreadable> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(image).map_err(failed)?;
    Ok(Part::image("image/jpeg", bytes))
}

fn failed(error: ImageError) -> Unreadable {
    Unreadable::new(format!("the picture could not be encoded ({error})"))
}
