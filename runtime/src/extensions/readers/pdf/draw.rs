//! A page as a picture.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::page::Page;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::{DynamicImage, RgbaImage};

use super::cost::Cost;
use super::damage::damaged;
use super::limit;
use super::size::{SIDE, decoded_size, scale};
use crate::Part;
use crate::extensions::readers::encode;
use crate::extensions::readers::unreadable::Unreadable;

pub(super) fn page<'a>(
    page: &'a Page<'a>,
    cost: &Cost<'_>,
    ink: usize,
) -> Result<Part, Unreadable> {
    limit::INK.check(ink)?;
    let mut bytes = 0;
    let masks = cost.soft_masks.saturating_mul(usize::from(SIDE).pow(2));
    limit::PIXELS.spend(&mut bytes, masks)?;
    for image in &cost.images {
        limit::PIXELS.spend(&mut bytes, decoded_size(image)?)?;
    }

    let (x_scale, y_scale) = scale(page);
    let pixels = hayro::render(
        page,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &RenderSettings::default(),
        &PixmapSettings { x_scale, y_scale, bg_color: WHITE },
    );
    let (width, height) = (pixels.width().into(), pixels.height().into());
    let image = RgbaImage::from_raw(width, height, pixels.data_as_u8_slice().to_vec());
    encode::sharp(&DynamicImage::from(image.ok_or_else(damaged)?).into_rgb8())
}
