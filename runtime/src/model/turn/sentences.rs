//! Finds where sentences end in a text that is still being written. Each character is read once.

use crate::text::markdown::FENCE;

const STOPS: &str = ".!?…।؟";
/// No space follows these.
const WIDE_STOPS: &str = "。！？";
const CLOSERS: &str = "\"')]*_”’»";

#[derive(Default)]
pub(super) struct Sentences {
    read: usize,
    /// The backticks that were read last, and those that opened the code that this is in.
    marks: usize,
    inline: Option<usize>,
    /// Where the open code block starts.
    pub(super) block: Option<usize>,
    has_letters: bool,
    is_after_stop: bool,
}

impl Sentences {
    pub(super) fn from(start: usize) -> Self {
        Self { read: start, ..Self::default() }
    }

    /// The end of the next sentence or line. In code, only lines end.
    pub(super) fn next_end(&mut self, text: &str) -> Option<usize> {
        for c in text[self.read..].chars() {
            let at = self.read;
            self.read += c.len_utf8();
            if c == '`' {
                (self.marks, self.is_after_stop) = (self.marks + 1, false);
                continue;
            }
            self.close_marks(at);
            let end = match c {
                '\n' => Some(at),
                _ if self.is_in_code() => None,
                _ if c.is_whitespace() && self.is_after_stop => Some(at),
                _ => WIDE_STOPS.contains(c).then_some(self.read),
            };
            if end.is_some() {
                (self.has_letters, self.is_after_stop, self.inline) = (false, false, None);
                return end;
            }
            // The stop in "1." ends nothing.
            self.has_letters |= c.is_alphabetic();
            self.is_after_stop = (self.has_letters && STOPS.contains(c))
                || (self.is_after_stop && CLOSERS.contains(c));
        }
        None
    }

    /// Whether the text ends as a sentence does, after a plain word. The space that would settle it
    /// comes only with the next sentence, which may be long in coming.
    pub(super) fn seems_ended(&self, text: &str) -> bool {
        if !self.is_after_stop || self.is_in_code() {
            return false;
        }
        let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(80))..];
        let word = tail.rsplit(char::is_whitespace).next().unwrap_or_default();
        let word = word.trim_end_matches(|c| STOPS.contains(c) || CLOSERS.contains(c));
        let word = word.trim_start_matches(|c: char| !c.is_alphanumeric());
        // In a script with no case and no spaces, a `!` may well start a command.
        word.len() > 1
            && word.chars().all(|c| c.is_lowercase() || c.is_uppercase() || "'’-".contains(c))
    }

    fn is_in_code(&self) -> bool {
        self.block.is_some() || self.inline.is_some()
    }

    fn close_marks(&mut self, at: usize) {
        match std::mem::take(&mut self.marks) {
            0 => {}
            marks if marks >= FENCE.len() && self.inline.is_none() => {
                self.block = self.block.is_none().then_some(at - marks);
            }
            _ if self.block.is_some() => {}
            marks if self.inline == Some(marks) => self.inline = None,
            marks => self.inline = self.inline.or(Some(marks)),
        }
    }
}
