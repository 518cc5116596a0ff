//! Replacing one occurrence of some text, or all of them.

use super::endings::{RawCursor, to_lf, with_endings_of};
use super::nearest::nearest_lines;
use crate::extensions::workspace::encoding::MAX_FILE_BYTES;
use crate::extensions::workspace::refusal::{Refusal, refuse};
use crate::extensions::workspace::text::BOM;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;

const LISTED_MATCHES: usize = 20;

/// One edit of a file.
#[derive(serde::Deserialize)]
pub(crate) struct Replacement {
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) replace_all: Option<bool>,
}

// By hand, so that users need not build schemars' derive.
impl JsonSchema for Replacement {
    fn schema_name() -> Cow<'static, str> {
        "Replacement".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "old": { "type": "string", "description": "The text to replace." },
                "new": { "type": "string", "description": "Its replacement." },
                "replace_all": { "type": "boolean", "description": "Replace every occurrence." },
            },
            "required": ["old", "new"],
        })
    }
}

impl Replacement {
    /// `raw` with the edit made, whatever the line endings of the three texts.
    pub(super) fn apply(&self, name: &str, raw: &str) -> Result<String, Refusal> {
        let (text, old) = (to_lf(raw), to_lf(self.old.trim_start_matches(BOM)));
        let new = to_lf(&self.new);
        let (mut cursor, mut edited) = (RawCursor::new(raw), String::with_capacity(raw.len()));
        for at in self.find(name, &text, &old)? {
            edited.push_str(cursor.advance(at));
            let ending = cursor.ending();
            let new = if at == 0 { new.trim_start_matches(BOM) } else { &new };
            edited.push_str(&with_endings_of(cursor.advance(at + old.len()), new, ending));
            // No encoding takes less than a third of UTF-8's room, so this can only end too large.
            if edited.len() as u64 > 3 * MAX_FILE_BYTES {
                refuse!("`{name}` would grow past the limit of {} MiB.", MAX_FILE_BYTES >> 20);
            }
        }
        edited.push_str(cursor.advance(text.len()));
        Ok(edited)
    }

    fn find(&self, name: &str, text: &str, old: &str) -> Result<Vec<usize>, Refusal> {
        if old.is_empty() {
            refuse!(
                "`old` is empty. Give the text to replace; to insert, give a neighbouring line and \
                 repeat it in `new`."
            );
        }
        let is_for_all = self.replace_all == Some(true);
        let found: Vec<usize> = match is_for_all {
            true => text.match_indices(old).map(|(at, _)| at).collect(),
            false => occurrences(text, old).take(LISTED_MATCHES + 1).collect(),
        };
        match found.len() {
            0 => refuse!("`old` does not occur in `{name}`. {}", nearest_lines(text, old)),
            2.. if !is_for_all => refuse!(
                "`old` occurs more than once in `{name}`, at lines {}. Add text around it until it \
                 is unique, or set replace_all.",
                line_numbers(text, &found)
            ),
            _ => Ok(found),
        }
    }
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
