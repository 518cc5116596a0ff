//! How large a drawn page is, and the images on it once they are decoded.

use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Name, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, Rect};
use memchr::memmem;

use super::{limit, stream};
use crate::extensions::readers::jpeg;
use crate::extensions::readers::unreadable::Unreadable;

/// The longer side of a drawn page, in pixels: about 135 to the inch on A4.
pub(super) const SIDE: u16 = 1568;

/// Pixels to the point, across and down. Neither side comes out empty.
pub(super) fn scale(page: &Page<'_>) -> (f32, f32) {
    let (width, height) = page.render_dimensions();
    // hayro rounds the size down.
    let scale = (f32::from(SIDE) + 0.01) / width.max(height);
    (scale.max(1.01 / width), scale.max(1.01 / height))
}

/// From the file's coordinates to pixels of the drawn page.
pub(super) fn to_pixels(page: &Page<'_>) -> Affine {
    let (x, y) = scale(page);
    Affine::scale_non_uniform(x.into(), y.into()) * page.initial_transform(true).to_kurbo()
}

pub(super) fn bounds(page: &Page<'_>) -> Rect {
    let ((width, height), (x, y)) = (page.render_dimensions(), scale(page));
    Rect::new(0.0, 0.0, (width * x).into(), (height * y).into())
}

/// The bytes that an image takes once decoded, by the largest size that it claims anywhere.
pub(super) fn decoded_size(image: &Stream<'_>) -> Result<usize, Unreadable> {
    let dict = image.dict();
    let number = |keys: [&str; 2]| keys.map(|key| dict.get::<f64>(key).unwrap_or(0.0));
    let largest = |[long, short]: [f64; 2]| long.max(short);
    let columns = stream::parameter(image, "Columns").unwrap_or(0) as f64;
    let pixels = largest(number(["Width", "W"])).max(columns) * largest(number(["Height", "H"]));
    let grey = ["ImageMask", "IM"].iter().any(|key| dict.get(key) == Some(true))
        || dict.get::<Name<'_>>("ColorSpace").is_some_and(|name| name.as_str() == "DeviceGray");
    let declared = pixels * if grey { 1.0 } else { 4.0 };

    let mut data = Vec::new();
    stream::unpack(image, &image.raw_data(), limit::PIXELS, &mut data)?;
    let coded = match image.filters().last() {
        // Of one that is cut short, assume the worst.
        Some(Filter::DctDecode) => {
            Some(declared + pixels * jpeg::Frame::of(&data).map_or(16.0, |frame| frame.overhead))
        }
        Some(Filter::JpxDecode) => jpeg2000_size(&data),
        Some(Filter::Jbig2Decode) => jbig2_size(&data),
        _ => None,
    };
    Ok(data.len().max(declared.max(coded.unwrap_or(0.0)) as usize))
}

fn number_at(data: &[u8], at: usize) -> Option<f64> {
    Some(u32::from_be_bytes(*data.get(at..)?.first_chunk()?).into())
}

/// From the SIZ segment. The decoder keeps four bytes a sample.
fn jpeg2000_size(data: &[u8]) -> Option<f64> {
    let size = &data[memmem::find(data, b"\xFF\x4F\xFF\x51")?..];
    let components = u16::from_be_bytes(*size.get(40..)?.first_chunk()?);
    Some(number_at(size, 8)? * number_at(size, 12)? * f64::from(components) * 4.0)
}

/// From the page information segment, which comes first.
fn jbig2_size(data: &[u8]) -> Option<f64> {
    let at = match data.get(4)? {
        0x30 => 11,
        0x70 => 14,
        _ => return None,
    };
    let height = number_at(data, at + 4).filter(|&height| height != f64::from(u32::MAX))?;
    Some(number_at(data, at)? * height)
}
