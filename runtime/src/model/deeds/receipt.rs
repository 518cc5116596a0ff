//! The line that lists what was done, and what keeps a model from writing one itself.

use super::words::{in_full, name};
use super::{Deed, Fate};
use crate::access::Scene;
use crate::text::DIFF_FENCE;
use crate::text::language::say;
use crate::text::markdown::{FENCE, code_spans, span_around};

pub(crate) const MARK: char = '✓';

/// A phone shows about this much in three lines.
const MAX_CHARS: usize = 120;

/// `None` if nothing that may be listed was done. `scene` is the person's.
pub(crate) fn receipt(deeds: &[Deed], scene: &Scene) -> Option<String> {
    let is_listed = |deed: &&Deed| {
        deed.fate == Fate::Done && scene.catalog.tool(&deed.tool).is_some_and(|it| it.has_receipt())
    };
    let tallied = |words: fn(&Deed, &Scene) -> Option<String>| {
        let mut tally: Vec<(String, usize)> = Vec::new();
        for words in deeds.iter().filter(is_listed).filter_map(|deed| words(deed, scene)) {
            match tally.iter_mut().find(|(known, _)| *known == words) {
                Some((_, count)) => *count += 1,
                None => tally.push((words, 1)),
            }
        }
        tally
    };
    let line = |tally: &[(String, usize)], shown: usize| {
        let item = |(words, count): &(String, usize)| {
            if *count == 1 { words.clone() } else { format!("{words} ×{count}") }
        };
        let count: usize = tally[shown..].iter().map(|(_, count)| count).sum();
        let more = (count > 0).then(|| say!(scene.catalog.language, "{count} more", count));
        format!(
            "{MARK} {}",
            Vec::from_iter(tally[..shown].iter().map(item).chain(more)).join(" · ")
        )
    };
    // The arguments give way first, and then the last names.
    let (whole, names) = (tallied(in_full), tallied(name));
    let shorter = (1..=names.len()).rev().map(|shown| line(&names, shown));
    let mut lines = [line(&whole, whole.len())].into_iter().chain(shorter);
    names.first()?;
    Some(lines.find(|line| line.chars().count() <= MAX_CHARS).unwrap_or_else(|| line(&names, 1)))
}

/// What follows the mark, if the line has it first, under any formatting.
fn after_mark(line: &str) -> Option<&str> {
    line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != MARK).strip_prefix(MARK)
}

/// One of the bot's messages as its words and its receipt.
pub(crate) fn split(message: &str) -> (&str, Option<&str>) {
    let (words, last) = message.rsplit_once('\n').unwrap_or(("", message));
    match after_mark(last).filter(|_| !last.ends_with(FENCE)) {
        Some(receipt) => {
            let diffs = words.rfind(DIFF_FENCE).filter(|_| words.ends_with(FENCE));
            (diffs.map_or(words, |start| words[..start].trim_end()), Some(receipt.trim()))
        }
        None => (message, None),
    }
}

/// A model's text, in which no line outside a code block looks like a receipt.
pub(crate) fn without_imitations(text: &str) -> String {
    let (code, mut at) = (code_spans(text), 0);
    let disarmed = |line: &str| {
        let start = at;
        at += line.len();
        let Some(rest) = after_mark(line) else { return line.to_owned() };
        let before = &line[..line.len() - rest.len() - MARK.len_utf8()];
        match span_around(&code, start).is_some_and(|span| text[span.clone()].starts_with(FENCE)) {
            true => line.to_owned(),
            false => format!("{}•{rest}", before.replace("-# ", "")),
        }
    };
    text.split_inclusive('\n').map(disarmed).collect()
}
