//! What a turn's tools have changed in files, for its receipt.

use crate::text::diff_block;
use crate::text::language::{Language, say};
use serde::{Deserialize, Serialize};

/// Of each diff, so that one large file hides no other; and of all together.
const MAX_EACH: usize = 64 << 10;
const MAX_BYTES: usize = 1 << 20;

/// A saved turn holds this: each diff's start, and the number of its lines that were left out.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Diffs(Vec<(String, usize)>);

impl Diffs {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, diff: &str) {
        let held: usize = self.0.iter().map(|(start, _)| start.len()).sum();
        // Its first lines name the file.
        let room = MAX_BYTES.saturating_sub(held).clamp(1 << 10, MAX_EACH);
        let end = diff[..diff.floor_char_boundary(room)].rfind('\n').map_or(0, |at| at + 1);
        self.0.extend(
            (!diff.is_empty()).then(|| (diff[..end].to_owned(), diff[end..].lines().count())),
        );
    }

    pub(crate) fn before(&self, line: String, language: &Language) -> String {
        let shown = |(start, count): &(String, usize)| match count {
            0 => start.clone(),
            count => format!(
                "{start}[{}]\n",
                say!(language, "Lines that are not shown: {count}.", count)
            ),
        };
        match self.is_empty() {
            true => line,
            false => {
                format!("{}\n{line}", diff_block(&String::from_iter(self.0.iter().map(shown))))
            }
        }
    }
}
