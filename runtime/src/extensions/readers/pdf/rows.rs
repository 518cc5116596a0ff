//! Words on one baseline as a row, cut into cells where there is a wide gap.

use super::bidi;
use super::words::{Role, WORD_GAP, Word};

/// In ems. A space between words is narrower, and that between columns is wider.
const CELL_GAP: f64 = 0.8;
/// In ems. A box is ticked for the nearer label within this distance.
const LABEL_GAP: f64 = 1.6;

pub(super) struct Row {
    pub(super) cells: Vec<Cell>,
    pub(super) y: f64,
    pub(super) em: f64,
    /// Words are printed over each other.
    pub(super) is_tangled: bool,
}

pub(super) struct Cell {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    role: Role,
}

pub(super) fn of(mut words: Vec<Word>) -> Vec<Row> {
    words.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut lines: Vec<Vec<Word>> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if word.y - line[0].y < 0.5 * word.em.min(line[0].em) => line.push(word),
            _ => lines.push(vec![word]),
        }
    }
    lines.into_iter().map(Row::new).collect()
}

impl Row {
    fn new(mut words: Vec<Word>) -> Self {
        let (y, em) = (words[0].y, words[0].em);
        words.sort_by(|a, b| a.left.total_cmp(&b.left));
        words.dedup_by(|b, a| a.text == b.text && b.left - a.left < 0.2 * (a.right - a.left));
        // The line that a value is written on says nothing.
        words.dedup_by(|b, a| {
            let is_written_on = a.gap_to(b) < -0.3 * a.em && (is_rule(a) || is_rule(b));
            if is_written_on && is_rule(a) {
                std::mem::swap(a, b);
                a.after_space = true;
            }
            is_written_on
        });
        let is_tangled = words
            .windows(2)
            .any(|it| is_text(&it[0]) && is_text(&it[1]) && it[0].gap_to(&it[1]) < -1.5 * em);
        let in_one_cell = |a: &Word, b: &Word| {
            is_text(a) && is_text(b) && b.left - a.right < CELL_GAP * a.em.max(b.em)
        };
        Self { cells: words.chunk_by(in_one_cell).map(Cell::new).collect(), y, em, is_tangled }
    }

    /// Puts the text in the order of reading. From the right, the cells change places too.
    pub(super) fn orient(&mut self, from_right: bool) {
        for cell in &mut self.cells {
            if cell.role == Role::Plain {
                let from_right = from_right || bidi::lean(&cell.text) > 0;
                cell.text = bidi::reading_order(std::mem::take(&mut cell.text), from_right);
            }
            if from_right {
                (cell.left, cell.right) = (-cell.right, -cell.left);
            }
        }
        if from_right {
            self.cells.reverse();
        }
        self.join_ticks_to_labels();
    }

    fn join_ticks_to_labels(&mut self) {
        let cells = std::mem::take(&mut self.cells);
        let gap = |at: usize| match cells.get(at.wrapping_sub(1)).zip(cells.get(at)) {
            Some((a, b)) if (a.role == Role::Tick) != (b.role == Role::Tick) => b.left - a.right,
            _ => f64::MAX,
        };
        let joins = |at: usize| {
            let other_side = if cells[at].role == Role::Tick { at + 1 } else { at.wrapping_sub(1) };
            gap(at) < LABEL_GAP * self.em && gap(at) < gap(other_side)
        };
        let joins: Vec<bool> = (0..cells.len()).map(joins).collect();
        for (cell, joins) in cells.into_iter().zip(joins) {
            match self.cells.last_mut() {
                Some(last) if joins => {
                    last.text.extend([" ", &cell.text]);
                    last.right = cell.right;
                }
                _ => self.cells.push(cell),
            }
        }
    }
}

impl Cell {
    fn new(words: &[Word]) -> Self {
        let (first, mut text) = (&words[0], String::new());
        let mut before: Option<&Word> = None;
        for word in words {
            if before.is_some_and(|before| stand_apart(before, word)) {
                text.push(' ');
            }
            if before.is_none_or(|before| before.role != word.role) {
                text.push_str(sign(word, &text));
            }
            text.push_str(&word.text);
            before = Some(word);
        }
        let right = words.iter().map(|word| word.right).fold(first.right, f64::max);
        let role = if is_text(first) { Role::Plain } else { first.role };
        Self { text, left: first.left, right, role }
    }
}

/// What keeps a mark from being read as one more digit.
fn sign(word: &Word, before: &str) -> &'static str {
    let is_ordinal = matches!(&*word.text, "st" | "nd" | "rd" | "th");
    match word.role {
        Role::Raised if !is_ordinal && word.text.contains(char::is_alphanumeric) => "^",
        Role::Lowered if before.ends_with(char::is_numeric) => "_",
        _ => "",
    }
}

fn stand_apart(a: &Word, b: &Word) -> bool {
    let gap = (b.left - a.right) / a.em.max(b.em);
    let ends_mark = match (a.role, b.role) {
        (Role::Raised, Role::Plain) => b.text.starts_with(char::is_alphanumeric),
        (Role::Lowered, Role::Plain) => b.text.starts_with(char::is_numeric),
        _ => false,
    };
    // A mark that the file draws out of turn has not been recognised as one.
    let is_off_the_line = (a.y - b.y).abs() > 0.15 * a.em;
    ends_mark
        || is_off_the_line
        || !(-0.6..=WORD_GAP).contains(&gap)
        || (b.after_space && gap > 0.03)
}

fn is_text(word: &Word) -> bool {
    !matches!(word.role, Role::Field | Role::Tick)
}

fn is_rule(word: &Word) -> bool {
    word.text.len() > 2 && word.text.chars().all(|c| matches!(c, '_' | '.' | '…'))
}
