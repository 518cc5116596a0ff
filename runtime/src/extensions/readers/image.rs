//! Images: turned upright, scaled down and encoded again without their metadata.

use std::io::Cursor;

use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::unreadable::Unreadable;
use super::{encode, jpeg};
use crate::{Attachment, Builder, Part};

/// Enough for a phone's 50-megapixel photograph.
const MAX_PIXELS: u64 = 52_000_000;
/// The pixels, and the decoder's own copies of them.
const MAX_DECODED_BYTES: u64 = 256 << 20;
/// Decoders keep whole rows, so a picture one pixel high is no bargain.
const MAX_SIDE: u32 = 65_535;
/// For what a decoder unpacks on the side, such as a colour profile.
const MAX_WORKING_BYTES: u64 = 64 << 20;

impl Builder {
    /// Lets the bot open PNG, JPEG, GIF and WebP images. Each is turned upright, scaled down to
    /// `attachments.image.max_dimension` pixels (1568) on its longer side, and encoded again
    /// without its metadata.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().open_images().build()?;
    /// assert!(bot.view(&selfknow::Caller::in_dm("ada")).about().contains("1568 pixels"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn open_images(self) -> Self {
        super::with_reader(self, crate::module!())
    }
}

/// PNG, JPEG, GIF and WebP images (scaled down to at most {max_dimension} pixels a side; of an
/// animation, the first frame)
#[selfknow::attachment(
    mime(
        "image/png",
        "image/apng",
        "image/jpeg",
        "image/jpg",
        "image/pjpeg",
        "image/gif",
        "image/webp"
    ),
    extensions("png", "apng", "jpg", "jpeg", "jfif", "gif", "webp")
)]
fn image(
    file: &Attachment,
    /// The longer side, in pixels. Smaller images keep their size.
    #[default(1568)]
    #[range(min = 1)]
    max_dimension: u32,
) -> Result<Part, Unreadable> {
    use ImageFormat::{Gif, Jpeg, Png, WebP};

    let bytes = file.bytes();
    let Ok(format @ (Png | Jpeg | Gif | WebP)) = image::guess_format(bytes) else {
        return Err(Unreadable::not_a("a PNG, JPEG, GIF or WebP image", bytes));
    };
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_WORKING_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    // Bytes a pixel that the decoder needs beside the picture.
    let overhead = match format {
        Jpeg => jpeg::overhead(bytes).ok_or_else(damaged)?,
        WebP if largest_vp8_frame(bytes) > pixels => return Err(damaged()),
        // An animation has a canvas and a frame.
        WebP => 8,
        _ => 0,
    };
    if pixels > MAX_PIXELS
        || width.max(height) > MAX_SIDE
        || decoder.total_bytes() + pixels * overhead > MAX_DECODED_BYTES
    {
        return Err(Unreadable::new(format!(
            "at {width}x{height} pixels the image is too large to decode; send a smaller copy"
        )));
    }

    // Broken EXIF is no reason to lose the picture.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    let mut image = shrink(image, max_dimension);
    image.apply_orientation(orientation);
    match format {
        Jpeg => encode::photo(&image),
        _ => encode::sharp(&image),
    }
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
            Unreadable::new("the image is damaged, or uses a rare feature of its format")
        }
        _ => damaged(),
    }
}

fn damaged() -> Unreadable {
    Unreadable::new("the image is damaged or cut short")
}
