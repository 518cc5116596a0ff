//! The rows of one file's matches, with the lines around them, as grep prints them.

use super::page::Page;
use std::collections::VecDeque;
use std::ops::ControlFlow;

/// How much of a long line is shown on each side of the start of its match.
const CONTEXT_BYTES: usize = 150;

pub(super) struct Rows<'a> {
    name: &'a str,
    context: usize,
    /// The last lines that have not been shown.
    before: VecDeque<String>,
    last_shown: Option<u64>,
    /// How many more lines follow the last match.
    after: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(name: &'a str, context: usize) -> Self {
        Self { name, context, before: VecDeque::new(), last_shown: None, after: 0 }
    }

    /// Takes the next line, and where its match starts if it has one.
    pub(super) fn take(
        &mut self,
        page: &mut Page,
        number: u64,
        line: &[u8],
        found: Option<usize>,
    ) -> ControlFlow<()> {
        let row = |mark: char| {
            format!("{}{mark}{number}{mark} {}", self.name, around(line, found.unwrap_or(0)))
        };
        if found.is_some() && page.has_begun() {
            let first = number - self.before.len() as u64;
            let is_apart = self.context > 0 && self.last_shown != Some(first - 1);
            let gap = (is_apart && page.has_rows()).then(|| "--".to_owned());
            let rows: Vec<_> =
                gap.into_iter().chain(self.before.drain(..)).chain([row(':')]).collect();
            (self.last_shown, self.after) = (Some(number), self.context);
            return page.push(|| rows.join("\n"));
        }
        if self.after > 0 {
            page.append(&row('-'));
            (self.last_shown, self.after) = (Some(number), self.after - 1);
        } else if self.context > 0 {
            if self.before.len() == self.context {
                self.before.pop_front();
            }
            self.before.push_back(row(if found.is_some() { ':' } else { '-' }));
        }
        // A match that belongs to an earlier page is only counted.
        found.map_or(ControlFlow::Continue(()), |_| page.push(String::new))
    }
}

/// The part of `line` near the byte `at`.
fn around(line: &[u8], at: usize) -> String {
    let starts_character = |index: &usize| line.get(*index).is_none_or(|byte| byte & 0xc0 != 0x80);
    let boundary =
        |index: usize| (index..index + 4).find(starts_character).unwrap_or(index).min(line.len());
    let start = if line.len() <= 2 * CONTEXT_BYTES {
        0
    } else {
        boundary(at.saturating_sub(CONTEXT_BYTES))
    };
    let end = boundary(start + 2 * CONTEXT_BYTES);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        ellipsis(start > 0),
        String::from_utf8_lossy(&line[start..end]),
        ellipsis(end < line.len())
    )
}
