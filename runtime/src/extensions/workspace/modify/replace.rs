//! Replacing the one occurrence of some text.

use super::endings::{ending_near, raw_offset, to_lf, with_endings_of};
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::{BOM, clip, excerpt};

const LISTED_MATCHES: usize = 20;
const SHOWN_LINES: usize = 12;
const SHOWN_LINE_BYTES: usize = 200;
/// Below this likeness, from 0 to 1, a line is no help as a hint.
const LEAST_LIKENESS: f64 = 0.4;

/// `raw` with `old` replaced by `new`, whatever the line endings of the three.
pub(super) fn replace_once(name: &str, raw: &str, old: &str, new: &str) -> Result<String, Refusal> {
    let (text, old) = (to_lf(raw), to_lf(old.trim_start_matches(BOM)));
    if old.is_empty() {
        refuse!(
            "`old` is empty. Give the text to replace; to insert, give a neighbouring line and \
             repeat it in `new`."
        );
    }
    let found: Vec<usize> = occurrences(&text, &old).take(LISTED_MATCHES + 1).collect();
    let at = match found[..] {
        [at] => at,
        [] => refuse!("`old` does not occur in `{name}`. {}", nearest_lines(&text, &old)),
        _ => refuse!(
            "`old` occurs more than once in `{name}`, at lines {}. Add text around it until it is \
             unique.",
            line_numbers(&text, &found)
        ),
    };
    let (start, end) = (raw_offset(raw, at), raw_offset(raw, at + old.len()));
    let new = if start == 0 { new.trim_start_matches(BOM) } else { new };
    let new = with_endings_of(&raw[start..end], &to_lf(new), ending_near(raw, start));
    Ok([&raw[..start], &new, &raw[end..]].concat())
}

/// Unlike `match_indices`, finds overlapping ones: `aa` occurs twice in `aaa`.
fn occurrences<'a>(text: &'a str, old: &'a str) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(text.find(old), move |at| {
        let next = text.ceil_char_boundary(at + 1);
        text[next..].find(old).map(|further| next + further)
    })
}

fn line_numbers(text: &str, offsets: &[usize]) -> String {
    let number = |at: &usize| (text[..*at].matches('\n').count() + 1).to_string();
    let list = offsets.iter().take(LISTED_MATCHES).map(number).collect::<Vec<_>>().join(", ");
    if offsets.len() > LISTED_MATCHES { list + " and more" } else { list }
}

/// The lines that the model most likely meant, found by the longest line of `old`.
fn nearest_lines(text: &str, old: &str) -> String {
    let key = |line| clip(str::trim(line), SHOWN_LINE_BYTES);
    let longest = old.lines().map(key).enumerate().max_by_key(|(_, line)| line.len());
    let (position, probe) = longest.unwrap_or_default();
    let mut best = None;
    let mut best_likeness = LEAST_LIKENESS;
    for (index, line) in text.lines().enumerate() {
        let likeness = strsim::sorensen_dice(probe, key(line));
        if likeness > best_likeness {
            (best, best_likeness) = (Some(index), likeness);
        }
    }
    let Some(best) = best else {
        return "No line is like it: read the file again.".to_owned();
    };
    let lines = text.lines().enumerate().skip(best.saturating_sub(position));
    let rows = lines.take(old.lines().count().min(SHOWN_LINES));
    let rows: String = rows
        .map(|(index, line)| format!("\n{}\t{}", index + 1, excerpt(line, SHOWN_LINE_BYTES)))
        .collect();
    format!("It must match exactly, spaces too, without line numbers. The nearest lines are:{rows}")
}
