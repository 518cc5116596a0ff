//! Words and lines from placed glyphs. A PDF need hold no spaces or line ends, only positions.

use hayro::kurbo::{Affine, Point, Vec2};

/// The size of the font, in the units of a glyph.
pub(super) const EM: f64 = 1000.0;
/// In ems. Kerning stays below this, and the tightest space between words is above it.
const WORD_GAP: f64 = 0.15;
/// In ems. Superscripts stay below this.
const LINE_GAP: f64 = 0.6;
/// A font may claim that one glyph stands for any amount of text.
const MAX_CHARS_PER_GLYPH: usize = 8;

#[derive(Default)]
pub(super) struct Lines {
    text: String,
    pen: Option<Pen>,
}

/// Where the last glyph left off.
struct Pen {
    at: Point,
    direction: Vec2,
    em: f64,
}

impl Lines {
    pub(super) fn text(&self) -> &str {
        self.text.trim()
    }

    /// `place` takes the glyph's own space, in which writing runs along x, to the page.
    pub(super) fn push(&mut self, text: &str, place: Affine, width: Option<f64>) {
        let origin = place * Point::ZERO;
        let em = (place * Point::new(0.0, EM) - origin).length();
        if let Some(pen) = &self.pen {
            let jump = (origin - pen.at) / em.max(pen.em);
            let along = pen.direction.dot(jump);
            if pen.direction.cross(jump).abs() > LINE_GAP {
                self.text.truncate(self.text.trim_end().len());
                self.text.push('\n');
            } else if !(-2.0..=WORD_GAP).contains(&along) {
                self.space();
            }
        }
        for c in text.chars().take(MAX_CHARS_PER_GLYPH) {
            match c {
                '\u{FB00}'..='\u{FB04}' => {
                    let ligatures = ["ff", "fi", "fl", "ffi", "ffl"];
                    self.text.push_str(ligatures[c as usize - 0xFB00]);
                }
                _ if c.is_whitespace() => self.space(),
                _ if c.is_control() => {}
                _ => self.text.push(c),
            }
        }
        self.pen = Some(Pen {
            at: place * Point::new(width.unwrap_or(EM / 2.0), 0.0),
            direction: (place * Point::new(EM, 0.0) - origin).normalize(),
            em,
        });
    }

    fn space(&mut self) {
        if !self.text.ends_with([' ', '\n']) {
            self.text.push(' ');
        }
    }
}
