//! One message as parts, laid out so that its words cannot pass for ours.

use crate::text::counted;
use crate::value::reply::Part;
use selfknow_common::rules::LINE_BREAKS;

#[derive(Clone, Default)]
pub(super) struct Transcript(Vec<Part>);

impl Transcript {
    pub(super) fn line(&mut self, line: &str) {
        match self.0.last_mut() {
            Some(Part::Text(text)) => text.extend(["\n", line]),
            _ => self.0.push(Part::text(line)),
        }
    }

    pub(super) fn note(&mut self, note: &str) {
        self.line(&format!("[{note}]"));
    }

    /// The placeholder for what the settings leave out.
    pub(super) fn withheld(&mut self, count: usize, noun: &str) {
        if count > 0 {
            self.note(&format!("{}, not shown", counted(count, noun)));
        }
    }

    /// Someone's words, with a mark before every line.
    pub(super) fn quote(&mut self, text: &str) {
        for line in text.trim_end().replace("\r\n", "\n").split_terminator(LINE_BREAKS) {
            self.line(format!("> {line}").trim_end());
        }
    }

    /// What [`View::open`](crate::View::open) gave, which is framed already.
    pub(super) fn extend(&mut self, parts: Vec<Part>) {
        for part in parts {
            match part {
                Part::Text(text) => self.line(&text),
                other => self.0.push(other),
            }
        }
    }

    pub(super) fn into_parts(self) -> Vec<Part> {
        self.0
    }
}
