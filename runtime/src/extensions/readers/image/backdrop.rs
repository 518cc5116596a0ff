//! Fills in transparency, which providers treat each in their own way.

use image::{DynamicImage, Rgba, RgbaImage};

/// A pixel that is less opaque than this counts as clear.
const CLEAR: u8 = 16;
/// One in so many of the pixels at an edge must be pale, or dark, for the backdrop to mind them.
const ONE_IN: usize = 50;

/// Done before scaling, which would mix in the unseen colours of clear pixels.
pub(super) fn fill(image: DynamicImage) -> DynamicImage {
    if !image.has_alpha() {
        return image;
    }
    let mut image = image.into_rgba8();
    let backdrop = shade(&image);
    for pixel in image.pixels_mut().filter(|pixel| pixel[3] < 255) {
        let [r, g, b, alpha] = pixel.0.map(u32::from);
        let [r, g, b] = [r, g, b].map(|c| ((c * alpha + backdrop * (255 - alpha)) / 255) as u8);
        *pixel = Rgba([r, g, b, 255]);
    }
    image.into()
}

/// White; or black, if pale things border on the clear parts; or grey, if dark ones do too.
fn shade(image: &RgbaImage) -> u32 {
    let (mut edges, mut pale, mut dark) = (0, 0, 0);
    for (a, b) in image.pixels().zip(image.pixels().skip(1)) {
        if (a[3] < CLEAR) != (b[3] < CLEAR) {
            let [r, g, b, _] = if a[3] > b[3] { a } else { b }.0.map(u32::from);
            let brightness = (3 * r + 6 * g + b) / 10;
            edges += 1;
            pale += usize::from(brightness > 180);
            dark += usize::from(brightness < 70);
        }
    }
    match [pale, dark].map(|count| count * ONE_IN > edges) {
        [false, _] => 255,
        [true, false] => 0,
        [true, true] => 128,
    }
}
