//! One run through a page, which collects its glyphs and graphics, and sizes up what drawing it
//! would take.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, RenderContent, SoftMask, interpret_page,
};
use hayro::hayro_syntax::object::{self, Dict};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, ParamCurveExtrema, Point, Rect};

use super::graphics::Graphics;
use super::size::{SIDE, bounds, to_pixels};
use super::string;
use super::words::{EM, Glyphs, Word};

/// A font may claim that one glyph stands for any amount of text.
const MAX_CHARS_PER_GLYPH: usize = 8;

/// All lengths are in pixels of the page as it would be drawn.
#[derive(Default)]
pub(super) struct Scan {
    pub(super) glyphs: Glyphs,
    pub(super) graphics: Graphics,
    /// Glyphs whose font does, and does not, say which character they are.
    pub(super) known: usize,
    pub(super) unknown: usize,
    /// The start and length of the last run, which outlined text repeats.
    last_run: Option<(Point, usize)>,
    ink: f64,
    /// Once the annotations are being drawn: the places of fields, whose values are read apart.
    fields: Option<Vec<Rect>>,
    depth: usize,
    stated: Option<Stated>,
}

/// Glyphs for which the file states the text outright.
struct Stated {
    depth: usize,
    text: String,
    glyphs: Vec<Word>,
}

impl Scan {
    pub(super) fn of<'a>(page: &'a Page<'a>, fields: Vec<Rect>) -> Self {
        let (cache, mut scan) = (InterpreterCache::new(), Self::default());
        let run = |render_content, scan: &mut Self| {
            let settings = InterpreterSettings { render_content, ..Default::default() };
            let mut context =
                Context::new(to_pixels(page), bounds(page), &cache, page.xref(), settings);
            interpret_page(page, &mut context, scan);
            // The file may have left it open.
            scan.end_stated();
        };
        run(RenderContent::PAGE, &mut scan);
        scan.fields = Some(fields);
        run(RenderContent::ANNOTATIONS, &mut scan);
        scan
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

    fn keep(&mut self, glyph: Word) {
        if glyph.text.chars().any(is_meaningless) {
            self.unknown += 1;
        } else if !glyph.text.trim().is_empty() {
            self.known += 1;
        }
        self.glyphs.push(glyph);
    }

    fn end_stated(&mut self) {
        let Some(Stated { text, glyphs, .. }) = self.stated.take() else { return };
        let text = text.chars().take(MAX_CHARS_PER_GLYPH * glyphs.len()).collect();
        let whole =
            glyphs.into_iter().reduce(|whole, next| match (whole.y - next.y).abs() < whole.em {
                true => Word {
                    left: whole.left.min(next.left),
                    right: whole.right.max(next.right),
                    ..whole
                },
                false => whole,
            });
        if let Some(whole) = whole {
            self.keep(Word { text, ..whole });
        }
    }
}

impl Device<'_> for Scan {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        let glyphs = run.glyphs();
        let Some(start) = glyphs.first().map(|g| props.transform * g.transform() * Point::ZERO)
        else {
            return;
        };
        if self.last_run.replace((start, glyphs.len())) == Some((start, glyphs.len())) {
            return;
        }
        let is_value = self.fields.iter().flatten().any(|it| it.inflate(2.0, 2.0).contains(start));
        for glyph in glyphs {
            let place = props.transform * glyph.transform();
            self.ink += (4.0 * EM * place.determinant().abs().sqrt()).min(4.0 * f64::from(SIDE));
            let text = match glyph.as_unicode() {
                // Word's bullets, in the fonts Symbol and Wingdings.
                Some(BfString::Char('\u{F0B7}' | '\u{F0A7}')) => '•'.to_string(),
                Some(BfString::Char(c)) => c.to_string(),
                Some(BfString::String(text)) => text.chars().take(MAX_CHARS_PER_GLYPH).collect(),
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            let width = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            let (place, width) = match run.writing_mode() {
                WritingMode::Horizontal => (place, width.map_or(EM / 2.0, f64::from)),
                WritingMode::Vertical => (place * Affine::rotate(-std::f64::consts::FRAC_PI_2), EM),
            };
            match (Word::of_glyph(&text, place, width).filter(|_| !is_value), &mut self.stated) {
                (Some(glyph), Some(stated)) => stated.glyphs.push(glyph),
                (Some(glyph), None) => self.keep(glyph),
                (None, _) => {}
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
        if self.fields.is_none() {
            let is_pale = matches!(&props.paint, Paint::Color(it) if it.to_rgba().to_rgba8()[..3].iter().all(|c| *c > 220));
            let is_filled = !is_pale && !matches!(mode, DrawMode::Stroke(_));
            self.graphics.add_path(&(props.transform * path), is_filled);
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.trace(&clip.path, Affine::IDENTITY, None);
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        let pixels = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        self.graphics.add_picture(props.transform.transform_rect_bbox(pixels));
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        self.depth += 1;
        if self.stated.is_none()
            && let Some(text) = properties.and_then(|it| it.get::<object::String<'_>>("ActualText"))
        {
            let text = string::decode(text.as_bytes());
            self.stated = Some(Stated { depth: self.depth, text, glyphs: Vec::new() });
        }
    }

    fn end_marked_content(&mut self) {
        if self.stated.as_ref().is_some_and(|stated| stated.depth == self.depth) {
            self.end_stated();
        }
        self.depth = self.depth.saturating_sub(1);
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode) {}

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}

/// What fonts without a character map leave behind.
fn is_meaningless(c: char) -> bool {
    (c.is_control() && !c.is_whitespace()) || matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{FFFD}')
}
