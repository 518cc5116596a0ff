//! One run through a page, which collects its text and sizes up what drawing it would take.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::util::TransformExt;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, interpret_page,
};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, ParamCurveExtrema, Point, Rect};

use super::layout::{EM, Lines};
use super::size::{SIDE, scale};

/// Text no longer than this, over a picture that fills the page, is a scanner's stamp.
const MAX_STAMP_CHARS: usize = 200;

/// All lengths are in pixels of the page as it would be drawn.
#[derive(Default)]
pub(super) struct Scan {
    lines: Lines,
    /// Glyphs whose font does, and does not, say which character they are.
    known: usize,
    unknown: usize,
    /// The start and length of the last run, which outlined text repeats.
    last_run: Option<(Point, usize)>,
    ink: f64,
    page_area: f64,
    image_area: f64,
}

impl Scan {
    pub(super) fn of<'a>(page: &'a Page<'a>) -> Self {
        let (width, height) = page.render_dimensions();
        let (x, y) = scale(page);
        let bounds = Rect::new(0.0, 0.0, (width * x).into(), (height * y).into());
        let transform =
            Affine::scale_non_uniform(x.into(), y.into()) * page.initial_transform(true).to_kurbo();
        let cache = InterpreterCache::new();
        let settings = InterpreterSettings::default();
        let mut context = Context::new(transform, bounds, &cache, page.xref(), settings);
        let mut scan = Self { page_area: bounds.area(), ..Self::default() };
        interpret_page(page, &mut context, &mut scan);
        scan
    }

    /// `None` if the page has no text, or mostly text that cannot be read.
    pub(super) fn text(&self) -> Option<&str> {
        let text = self.lines.text();
        (!text.is_empty() && self.known > self.unknown).then_some(text)
    }

    pub(super) fn is_stamped_picture(&self) -> bool {
        self.known <= MAX_STAMP_CHARS && self.image_area > self.page_area / 2.0
    }

    /// The length of all outlines, to which the rasteriser's memory is proportional.
    pub(super) fn ink(&self) -> usize {
        self.ink as usize
    }

    /// `dash` is the length after which the pattern of a dashed line repeats.
    fn trace(&mut self, path: &BezPath, transform: Affine, dash: Option<f64>) {
        for segment in path.segments() {
            let size = (transform * segment).bounding_box().size();
            self.ink += (size.width + size.height).min(2.0 * f64::from(SIDE));
            if let Some(dash) = dash {
                let size = segment.bounding_box().size();
                self.ink += 16.0 * (size.width + size.height) / dash;
            }
        }
    }
}

impl Device<'_> for Scan {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        let glyphs = run.glyphs();
        let start = glyphs.first().map(|g| props.transform * g.transform() * Point::ZERO);
        let this_run = start.map(|start| (start, glyphs.len()));
        if std::mem::replace(&mut self.last_run, this_run) == this_run {
            return;
        }
        for glyph in glyphs {
            let place = props.transform * glyph.transform();
            self.ink += (4.0 * EM * place.determinant().abs().sqrt()).min(4.0 * f64::from(SIDE));
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) => c.to_string(),
                Some(BfString::String(text)) => text,
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            if text.chars().any(is_meaningless) {
                self.unknown += 1;
            } else if !text.trim().is_empty() {
                self.known += 1;
            }
            let width = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            match run.writing_mode() {
                WritingMode::Horizontal => self.lines.push(&text, place, width.map(f64::from)),
                WritingMode::Vertical => {
                    let downwards = Affine::rotate(-std::f64::consts::FRAC_PI_2);
                    self.lines.push(&text, place * downwards, Some(EM));
                }
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, mode: &DrawMode) {
        let dash = match mode {
            DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke) => {
                Some(f64::from(stroke.dash_array.iter().sum::<f32>())).filter(|&dash| dash > 0.0)
            }
            _ => None,
        };
        self.trace(path, props.transform, dash);
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.trace(&clip.path, Affine::IDENTITY, None);
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        let pixels = f64::from(image.width()) * f64::from(image.height());
        self.image_area += pixels * props.transform.determinant().abs();
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode) {}

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}

/// What fonts without a character map leave behind.
fn is_meaningless(c: char) -> bool {
    (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{FFFD}')
}
