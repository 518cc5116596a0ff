//! One page of a long list of results.

use crate::extensions::workspace::text::RESULT_BYTES;
use std::ops::ControlFlow;

const MAX_ROWS: usize = 200;

pub(super) struct Page {
    offset: usize,
    seen: usize,
    text: String,
    has_more: bool,
}

impl Page {
    pub(super) fn new(offset: usize) -> Self {
        Self { offset, seen: 0, text: String::new(), has_more: false }
    }

    /// Takes the next result, and breaks if it belongs to a later page.
    pub(super) fn push(&mut self, row: impl FnOnce() -> String) -> ControlFlow<()> {
        if self.seen >= self.offset {
            let row = row();
            let is_full =
                self.seen - self.offset == MAX_ROWS || self.text.len() + row.len() > RESULT_BYTES;
            if is_full && !self.text.is_empty() {
                self.has_more = true;
                return ControlFlow::Break(());
            }
            self.text.push_str(&row);
            self.text.push('\n');
        }
        self.seen += 1;
        ControlFlow::Continue(())
    }

    /// Adds a line to the last result.
    pub(super) fn append(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// Whether the next result would be shown, were there room.
    pub(super) fn has_begun(&self) -> bool {
        self.seen >= self.offset
    }

    pub(super) fn has_rows(&self) -> bool {
        !self.text.is_empty()
    }

    pub(super) fn has_results(&self) -> bool {
        self.seen > 0
    }

    /// The rows, or `nothing` if there are no results at all, and then each note in brackets.
    pub(super) fn finish(self, nothing: &str, notes: &[String]) -> String {
        let Self { offset, seen, mut text, has_more } = self;
        if seen == 0 {
            text = format!("{nothing}\n");
        } else if text.is_empty() {
            text = format!("Nothing is left at offset {offset}: there are {seen} in all.\n");
        } else if has_more {
            text.push_str(&format!("[There are more. To go on, call again with offset {seen}.]\n"));
        }
        for note in notes {
            text.push_str(&format!("[{note}]\n"));
        }
        text.pop();
        text
    }
}
