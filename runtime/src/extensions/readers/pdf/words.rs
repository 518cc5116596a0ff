//! Words from placed glyphs. A PDF need hold no spaces or line ends, only positions.

use hayro::kurbo::{Affine, Point};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::bidi;

/// The size of the font, in the units of a glyph.
pub(super) const EM: f64 = 1000.0;
/// In ems. Kerning stays below this, and the tightest space between words is above it.
pub(super) const WORD_GAP: f64 = 0.15;

/// Positions are measured along and across the direction of writing, so that `y` grows from one
/// line to the next however the text is turned.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// In the order of the page, even for a script that is read from the right. A field's is in
    /// the order of reading.
    pub(super) text: String,
    /// The direction of writing, in degrees.
    pub(super) angle: i16,
    pub(super) left: f64,
    pub(super) right: f64,
    /// Of the line: a raised mark has the baseline and the size of the text that it belongs to.
    pub(super) y: f64,
    pub(super) em: f64,
    pub(super) role: Role,
    /// Whether the file has a space before it.
    pub(super) after_space: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Plain,
    Raised,
    Lowered,
    Field,
    Tick,
}

impl Word {
    /// `place` takes the glyph's own space, in which writing runs along x, to the page. `None` for
    /// a glyph of no size.
    pub(super) fn of_glyph(text: &str, place: Affine, width: f64) -> Option<Self> {
        let origin = place * Point::ZERO;
        let em = (place * Point::new(0.0, EM) - origin).length();
        let degrees = (place * Point::new(EM, 0.0) - origin).atan2().to_degrees();
        // The text behind a scan leans a little, each line in its own way.
        let square = (degrees / 90.0).round() * 90.0;
        let degrees = if (degrees - square).abs() < 10.0 { square } else { degrees.round() };
        let angle = (degrees as i16).rem_euclid(360);
        let (start, end) = (turn(angle) * origin, turn(angle) * place * Point::new(width, 0.0));
        (em.is_normal() && start.is_finite() && end.is_finite()).then(|| Self {
            text: text.to_owned(),
            angle,
            left: start.x.min(end.x),
            right: start.x.max(end.x),
            y: start.y,
            em,
            role: Role::Plain,
            after_space: false,
        })
    }

    pub(super) fn middle(&self) -> f64 {
        (self.left + self.right) / 2.0
    }

    /// The space between the two along the line, on whichever side.
    pub(super) fn gap_to(&self, other: &Self) -> f64 {
        (other.left - self.right).max(self.left - other.right)
    }

    /// What this is to `base`, if it is a mark that stands right beside it.
    fn role_beside(&self, base: &Self) -> Option<Role> {
        let rise = (base.y - self.y) / base.em;
        let is_smaller = self.em < 0.9 * base.em;
        let is_beside = self.angle == base.angle
            && (-0.6..if is_smaller { 0.4 } else { WORD_GAP })
                .contains(&(self.gap_to(base) / base.em));
        match rise {
            _ if !is_beside || self.em > 1.01 * base.em => None,
            0.18..0.75 => Some(Role::Raised),
            -0.5..-0.08 if is_smaller => Some(Role::Lowered),
            _ => None,
        }
    }

    fn attach(&mut self, role: Role, base: &Self) {
        (self.role, self.y, self.em) = (role, base.y, base.em);
    }
}

/// From the page to the frame of text that runs at this angle.
pub(super) fn turn(angle: i16) -> Affine {
    Affine::rotate(-f64::from(angle).to_radians())
}

/// The glyphs of a page, in the order of the file.
#[derive(Default)]
pub(super) struct Glyphs {
    glyphs: Vec<Word>,
    after_space: bool,
}

impl Glyphs {
    pub(super) fn push(&mut self, mut glyph: Word) {
        if !glyph.text.is_empty() && glyph.text.trim().is_empty() {
            self.after_space = true;
            return;
        }
        glyph.text = spelled_out(&glyph.text);
        // Some programs make bold type by printing each glyph twice.
        let is_repeated = self.glyphs.last().is_some_and(|last| {
            let shift = (glyph.left - last.left).abs() + (glyph.y - last.y).abs();
            last.text == glyph.text && shift < 0.3 * (last.right - last.left)
        });
        if !glyph.text.is_empty() && !is_repeated {
            glyph.after_space = std::mem::take(&mut self.after_space);
            self.glyphs.push(glyph);
        }
    }

    pub(super) fn into_words(self) -> Vec<Word> {
        let mut words: Vec<Word> = Vec::new();
        let mut last_y = 0.0;
        for mut glyph in with_accents(self.glyphs) {
            glyph.text = bidi::page_order(glyph.text);
            let step = (glyph.y - std::mem::replace(&mut last_y, glyph.y)).abs();
            match words.last_mut() {
                Some(word) if step < 0.08 * glyph.em && continues(word, &glyph) => {
                    word.text.push_str(&glyph.text);
                    word.right = word.right.max(glyph.right);
                }
                _ => words.push(glyph),
            }
        }
        for at in 1..words.len() {
            let [before, word] = &mut words[at - 1..=at] else { continue };
            if let Some(role) = word.role_beside(before) {
                word.attach(role, before);
            } else if before.role == Role::Plain && before.role_beside(word) == Some(Role::Raised) {
                before.attach(Role::Raised, word);
            }
        }
        words
    }
}

fn continues(word: &Word, glyph: &Word) -> bool {
    // A value may be typed over a line of underscores, which then has to be a word of its own.
    word.text.ends_with('_') == glyph.text.starts_with('_')
        && !glyph.after_space
        && word.angle == glyph.angle
        && (0.75..1.34).contains(&(glyph.em / word.em))
        && glyph.left >= word.left
        && (-0.5..=WORD_GAP).contains(&((glyph.left - word.right) / glyph.em))
}

/// Puts each accent after its letter. In scripts that run from the right, it may come before it.
fn with_accents(glyphs: Vec<Word>) -> Vec<Word> {
    let mut letters: Vec<Word> = Vec::with_capacity(glyphs.len());
    let mut accents: Vec<Word> = Vec::new();
    for mut glyph in glyphs {
        if glyph.text.chars().all(is_combining_mark) && glyph.right - glyph.left < 0.1 * glyph.em {
            accents.push(glyph);
            continue;
        }
        for accent in accents.drain(..) {
            let distance = |to: &Word| to.gap_to(&accent) + (to.y - accent.y).abs();
            let may_lead = bidi::has_right_to_left(&glyph.text);
            match letters.last_mut() {
                Some(last) if !may_lead || distance(last) + 0.01 * last.em < distance(&glyph) => {
                    last.text.push_str(&accent.text);
                }
                _ => glyph.text.push_str(&accent.text),
            }
        }
        letters.push(glyph);
    }
    if let Some(last) = letters.last_mut() {
        last.text.extend(accents.iter().map(|accent| accent.text.as_str()));
    }
    letters
}

/// Ligatures and the shaped forms of Arabic letters become the letters themselves.
fn spelled_out(text: &str) -> String {
    let mut letters = String::new();
    for c in text.chars() {
        match c {
            '\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' => letters.extend(c.nfkc()),
            _ if c.is_whitespace() => letters.push(' '),
            _ if c.is_control() => {}
            _ => letters.push(c),
        }
    }
    letters
}
