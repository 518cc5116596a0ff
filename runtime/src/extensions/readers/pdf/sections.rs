//! Cuts a page where one column of prose ends and the next begins.
//!
//! All else is read across the page, so that a value stays beside its label whichever the file
//! draws first. Prose would be garbled by that, and files hold it in the order of reading.

use super::words::Word;

/// In ems. A line that is shorter could be a label or a cell.
const MIN_PROSE_WIDTH: f64 = 10.0;
/// In ems. Formulas and the cells of a row jump back up by less.
const MIN_JUMP: f64 = 5.0;
/// Lines of prose that must stand side by side: in the column that ends, and in the next.
const MIN_LINES: [usize; 2] = [5, 2];
/// How many lines are looked at on each side of a jump.
const REACH: usize = 300;

/// Words that follow each other in the file and on one baseline.
struct Line {
    words: usize,
    left: f64,
    right: f64,
    y: f64,
    em: f64,
    /// It has neither the gaps of a table's row nor the ending of a label.
    is_prose: bool,
}

impl Line {
    fn of(words: &[Word]) -> Option<Self> {
        let (first, last) = (words.first()?, words.last()?);
        let left = words.iter().map(|word| word.left).fold(f64::MAX, f64::min);
        let right = words.iter().map(|word| word.right).fold(f64::MIN, f64::max);
        let is_prose = right - left > MIN_PROSE_WIDTH * first.em
            && words.windows(2).all(|pair| pair[0].gap_to(&pair[1]) < 2.0 * first.em)
            && !last.text.ends_with([':', '?', '：', '？', '_']);
        Some(Self { words: words.len(), left, right, y: first.y, em: first.em, is_prose })
    }

    /// Whether the text was wrapped here: the next line is close below, and not much longer.
    fn runs_on_to(&self, next: &Self) -> bool {
        self.is_prose
            && next.is_prose
            && (0.0..1.9 * self.em).contains(&(next.y - self.y))
            && self.right - self.left > 0.8 * (next.right - next.left)
    }
}

pub(super) fn split(words: Vec<Word>) -> Vec<Vec<Word>> {
    let on_one_line = |a: &Word, b: &Word| (a.y - b.y).abs() < 0.5 * a.em;
    let lines: Vec<Line> = words.chunk_by(on_one_line).filter_map(Line::of).collect();
    let (mut words, mut sections) = (words.into_iter(), Vec::new());
    let (mut section, mut start) = (Vec::new(), 0);
    for (at, line) in lines.iter().enumerate() {
        let before = &lines[start.max(at.saturating_sub(REACH))..at];
        if begins_column(before, &lines[at..lines.len().min(at + REACH)]) {
            sections.push(std::mem::take(&mut section));
            start = at;
        }
        section.extend(words.by_ref().take(line.words));
    }
    sections.push(section);
    sections
}

fn begins_column(before: &[Line], after: &[Line]) -> bool {
    let (Some(foot), Some(head)) = (before.last(), after.first()) else { return false };
    if foot.y - head.y < MIN_JUMP * foot.em {
        return false;
    }
    let wrapped = |lines: &[Line], is_beside: &dyn Fn(&Line) -> bool| {
        lines.windows(2).filter(|pair| is_beside(&pair[0]) && pair[0].runs_on_to(&pair[1])).count()
    };
    let is_clear_of = |a: &Line, b: &Line| a.right < b.left || b.right < a.left;
    wrapped(before, &|line| line.y > head.y - line.em && is_clear_of(line, head)) >= MIN_LINES[0]
        && wrapped(after, &|line| line.y < foot.y) >= MIN_LINES[1]
}
