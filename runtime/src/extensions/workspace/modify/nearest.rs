//! What the model most likely meant by text that is not in the file.

use crate::extensions::workspace::lookalike::{differences, plain_form};
use crate::extensions::workspace::text::{clip, excerpt};

const SHOWN_LINES: usize = 12;
const SHOWN_LINE_BYTES: usize = 200;
/// Below this likeness, from 0 to 1, a line is no help as a hint.
const LEAST_LIKENESS: f64 = 0.4;

pub(super) fn nearest_lines(text: &str, old: &str) -> String {
    let Some(first) = first_line(&plain_form(text), &plain_form(old)) else {
        return "No line is like it: read the file again.".to_owned();
    };
    let lines: Vec<&str> = text.lines().skip(first).take(old.lines().count()).collect();
    let odd = differences(("The file", &lines.concat()), ("`old`", old));
    let rows: String = (first + 1..)
        .zip(lines.iter().take(SHOWN_LINES))
        .map(|(number, line)| format!("\n{number}\t{}", excerpt(line, SHOWN_LINE_BYTES)))
        .collect();
    format!(
        "It must match exactly, spaces too, without line numbers.{odd} The nearest lines are:{rows}"
    )
}

/// The index of the line where `old` would start: exactly, or else by its longest line.
fn first_line(text: &str, old: &str) -> Option<usize> {
    if let Some(at) = text.find(old).filter(|_| !old.is_empty()) {
        return Some(text[..at].matches('\n').count());
    }
    let key = |line| clip(str::trim(line), SHOWN_LINE_BYTES);
    let (position, probe) = old.lines().map(key).enumerate().max_by_key(|(_, line)| line.len())?;
    let mut best = None;
    let mut best_likeness = LEAST_LIKENESS;
    for (index, line) in text.lines().enumerate() {
        let likeness = strsim::sorensen_dice(probe, key(line));
        if likeness > best_likeness {
            (best, best_likeness) = (Some(index), likeness);
        }
    }
    best.map(|best| best.saturating_sub(position))
}
