//! What is read of a file, within its limit of characters.

use crate::text::counted;
use crate::{Part, Reply};

/// Slides or sheets read, so that empty ones cannot make notes without end.
pub(super) const MAX_SECTIONS: usize = 1000;

pub(super) struct Excerpt {
    reply: Reply,
    /// The lines since the last note.
    text: String,
    max_chars: usize,
    pub(super) max_rows: usize,
    room: usize,
    is_cut: bool,
}

impl Excerpt {
    pub(super) fn new(max_chars: usize, max_rows: usize) -> Self {
        let (reply, text) = Default::default();
        Self { reply, text, max_chars, max_rows, room: max_chars, is_cut: false }
    }

    /// The characters that still fit.
    pub(super) fn room(&self) -> usize {
        self.room
    }

    pub(super) fn has_text(&self) -> bool {
        self.room < self.max_chars
    }

    pub(super) fn is_cut(&self) -> bool {
        self.is_cut
    }

    pub(super) fn line(&mut self, line: &str) {
        let line = line.trim_end();
        if self.is_cut || line.is_empty() {
            return;
        }
        match line.char_indices().nth(self.room) {
            None => {
                self.text.extend([line, "\n"]);
                self.room = self.room.saturating_sub(line.chars().count() + 1);
            }
            Some((end, _)) => {
                // Without the ellipsis, half of a number would pass for the number.
                self.text.extend([&line[..end], "…"]);
                let read = counted(self.max_chars, "character");
                self.note(&format!("Stopped after {read}; the file goes on."));
                self.is_cut = true;
            }
        }
    }

    /// Sets a table apart from what is around it.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(super) fn note(&mut self, note: &str) {
        self.flush();
        self.reply = std::mem::take(&mut self.reply).with_note(note);
    }

    pub(super) fn finish(mut self) -> Reply {
        self.flush();
        match self.reply.parts() {
            [] => self.reply.with_note("The file has no text."),
            _ => self.reply,
        }
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        if !text.is_empty() {
            self.reply = std::mem::take(&mut self.reply).with_part(Part::text(text.trim_end()));
        }
    }
}
