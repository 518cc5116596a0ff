//! Images: turned upright, scaled down and encoded again without their metadata.

mod backdrop;
mod decode;
mod tiff;
mod tiles;

pub(super) use decode::memory;
use image::ImageFormat;

use super::encode;
use super::unreadable::Unreadable;
use crate::{Attachment, Builder, Reply};

impl Builder {
    /// Lets the bot open PNG, JPEG, GIF, WebP, BMP and TIFF images. Each is turned upright, scaled
    /// down to `attachments.image.max_dimension` pixels (1568) on its longer side, and encoded
    /// again without its metadata. A long one, such as a screenshot of a whole page, is first cut
    /// into at most `attachments.image.max_tiles` pieces (8).
    ///
    /// An image counts as long if it is three times as long as it is wide. Of an animation, the
    /// model gets the first frame. An image under another image format's name is opened, and for
    /// HEIC or AVIF the note asks for JPEG or PNG.
    ///
    /// These are refused before they are decoded:
    ///
    /// - An image of over 65,535 pixels a side.
    /// - A JPEG of over 110 million pixels, or that takes over 420 MiB to decode.
    /// - Any other image, or a CMYK JPEG, of over 52 million pixels or 256 MiB.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().open_images().build()?;
    /// assert!(bot.view(&selfknow::Caller::in_dm("ada")).guide("").contains("1568 pixels"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn open_images(self) -> Self {
        super::with_reader(self, crate::module!())
    }
}

/// PNG, JPEG, GIF, WebP, BMP and TIFF images (scaled down to at most {max_dimension} pixels a side;
/// a long one, in up to {max_tiles} pieces; of an animation, the first frame)
#[selfknow::attachment(
    mime(
        "image/png",
        "image/apng",
        "image/jpeg",
        "image/jpg",
        "image/pjpeg",
        "image/gif",
        "image/webp",
        "image/bmp",
        "image/x-bmp",
        "image/x-ms-bmp",
        "image/tiff",
        "image/x-tiff",
    ),
    extensions("png", "apng", "jpg", "jpeg", "jfif", "gif", "webp", "bmp", "tif", "tiff")
)]
fn image(
    file: &Attachment,
    /// The longer side, in pixels. Smaller images keep their size.
    #[default(1568)]
    #[range(min = 1)]
    max_dimension: u32,
    /// The most pieces that an image is cut into, if it is three times as long as it is wide.
    #[default(8)]
    #[range(min = 1)]
    max_tiles: u32,
) -> Result<Reply, Unreadable> {
    let format = decode::format(file.bytes())?;
    let (image, orientation) = decode::pixels(file.bytes(), format)?;
    let pieces = tiles::cut(backdrop::fill(image), orientation, max_dimension, max_tiles);

    let mut reply = Reply::default();
    if pieces.len() > 1 {
        let count = pieces.len();
        reply = reply.with_note(&format!(
            "One long image, in {count} pieces that overlap a little, from its top or its left."
        ));
    }
    let encode = if format == ImageFormat::Jpeg { encode::photo } else { encode::sharp };
    for piece in &pieces {
        reply = reply.with_part(encode(piece)?);
    }
    if format == ImageFormat::Tiff && tiff::has_second_page(file.bytes()) {
        reply = reply.with_note("The file has more pages, which are not shown; send it as a PDF.");
    }
    Ok(reply)
}
