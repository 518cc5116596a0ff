//! Whether what is drawn on a page says something that its text does not.
//!
//! Lengths are in pixels of the page as it would be drawn, about two to the point.

use hayro::kurbo::{BezPath, ParamCurve, Rect, Shape};

use super::size::SIDE;
use super::words::Word;

/// The share of the page that pictures, or drawings, may cover and still be taken for a logo.
const MAX_PICTURE_SHARE: f64 = 0.1;
const MAX_DRAWING_SHARE: f64 = 0.025;
/// A smaller picture is a bullet or a piece of a border.
const MIN_PICTURE_SIDE: f64 = 14.0;
/// A path no thicker than this is a line.
const RULE: f64 = 4.0;
/// The sides of a box to tick.
const BOX: std::ops::Range<f64> = 10.0..45.0;
/// So many shapes of one sort are a drawing, whatever they are.
const MAX_SHAPES: usize = 3000;

#[derive(Default)]
pub(super) struct Graphics {
    picture_area: f64,
    pub(super) pictures: usize,
    /// Curves and slanted lines.
    drawings: Grid,
    /// Filled rectangles: bars, or the shading behind text.
    blocks: Vec<Rect>,
    rules: Vec<Rect>,
    /// All that is small enough to be a box or a tick.
    small: Vec<Rect>,
}

impl Graphics {
    pub(super) fn add_picture(&mut self, area: Rect) {
        self.picture_area += area.area();
        self.pictures += usize::from(area.size().min_side() >= MIN_PICTURE_SIDE);
    }

    pub(super) fn add_path(&mut self, path: &BezPath, is_filled: bool) {
        let area = path.bounding_box();
        let (mut slanted, mut length) = (0.0, 0.0);
        for step in path.segments().map(|segment| segment.end() - segment.start()) {
            length += step.length();
            if step.x.abs().min(step.y.abs()) > 0.1 {
                slanted += step.length();
            }
        }
        // A frame with round corners is not a drawing.
        let is_drawing = slanted > 0.35 * length;
        if is_drawing {
            self.drawings.add(area);
        }
        let list = match area.size() {
            size if size.height <= RULE => &mut self.rules,
            size if size.width <= RULE => return,
            size if size.max_side() < BOX.end => &mut self.small,
            _ if is_filled && !is_drawing => &mut self.blocks,
            _ => return,
        };
        if list.len() < MAX_SHAPES {
            list.push(area);
        }
    }

    pub(super) fn say_more_than(&self, words: &[Word], page_area: f64) -> bool {
        self.picture_area > MAX_PICTURE_SHARE * page_area
            || self.small.len() == MAX_SHAPES
            || self.drawn_area(words) > MAX_DRAWING_SHARE * page_area
            || self.has_ticked_box()
            || self.strike_out(words)
    }

    fn drawn_area(&self, words: &[Word]) -> f64 {
        let mut text = Grid::default();
        for word in words.iter().filter(|word| word.angle == 0) {
            let y = word.y - 0.3 * word.em;
            text.add(Rect::new(word.middle(), y, word.middle(), y));
        }
        let mut drawn = self.drawings;
        self.blocks.iter().filter(|it| !text.touches(**it)).for_each(|it| drawn.add(*it));
        drawn.area()
    }

    /// A form that was printed to a file has its ticks as shapes.
    fn has_ticked_box(&self) -> bool {
        let is_box =
            |it: &&Rect| BOX.contains(&it.width()) && (it.width() - it.height()).abs() < 2.0;
        self.small.iter().filter(is_box).any(|frame| {
            let is_inside =
                |it: &Rect| frame.contains(it.center()) && it.area() < 0.75 * frame.area();
            self.small.iter().any(is_inside)
        })
    }

    fn strike_out(&self, words: &[Word]) -> bool {
        words
            .iter()
            .filter(|word| word.angle == 0 && word.text.contains(char::is_alphanumeric))
            .any(|word| {
                let heights = word.y - 0.5 * word.em..word.y - 0.15 * word.em;
                let crosses = |rule: &Rect| {
                    heights.contains(&rule.center().y)
                        && (rule.x0..rule.x1).contains(&word.middle())
                };
                self.rules.iter().any(crosses)
            })
    }
}

/// Which squares of the page something touches. A number is a row of them.
#[derive(Clone, Copy)]
struct Grid([u128; 128]);

impl Default for Grid {
    fn default() -> Self {
        Self([0; 128])
    }
}

impl Grid {
    const SQUARE: f64 = SIDE as f64 / 128.0;

    /// The rows of an area, and its columns as bits.
    fn squares(area: Rect) -> (std::ops::RangeInclusive<usize>, u128) {
        let Rect { x0, y0, x1, y1 } = area;
        let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|at| ((at / Self::SQUARE) as usize).min(127));
        (y0..=y1, (u128::MAX << x0) & (u128::MAX >> (127 - x1)))
    }

    fn add(&mut self, area: Rect) {
        let (rows, columns) = Self::squares(area);
        rows.for_each(|row| self.0[row] |= columns);
    }

    fn touches(&self, area: Rect) -> bool {
        let (mut rows, columns) = Self::squares(area);
        rows.any(|row| self.0[row] & columns != 0)
    }

    fn area(&self) -> f64 {
        f64::from(self.0.iter().map(|row| row.count_ones()).sum::<u32>()) * Self::SQUARE.powi(2)
    }
}
