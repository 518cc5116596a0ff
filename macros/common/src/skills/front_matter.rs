//! Splits a skill file into front matter and body, and decides whether it has a description.

use std::ops::Range;

use super::unquoted::Masked;
use super::yaml::{self, Entry, LineFault, Start, Value};

pub struct FrontMatter {
    pub entries: Vec<Entry>,
    /// From the start of the closing `---` to the start of the body.
    pub closing_line: Range<usize>,
    pub warnings: Vec<LineFault>,
}

impl FrontMatter {
    pub fn parse(source: &str) -> Result<Self, LineFault> {
        let (origin, closing_line) = find_fences(source)?;
        let text = &source[origin.offset..closing_line.start];
        let mut warnings = Vec::new();
        let mut entries = entries(text, origin);
        if entries.as_deref().ok().is_none_or(is_description_a_map)
            && let Some(masked) = Masked::of(text, origin)
            && let Ok(found) = self::entries(masked.text(), origin)
        {
            entries = Ok(masked.restore(found, &mut warnings));
        }
        match (entries, no_break_space(text, origin)) {
            (Err(fault), cause) => Err(cause.unwrap_or(fault)),
            (Ok(entries), doubt) => {
                warnings.extend(doubt);
                Ok(Self { entries, closing_line, warnings })
            }
        }
    }

    /// A key that is given twice has its last value, as in most YAML readers.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.is(key))
    }

    pub fn description(&self) -> Result<&str, LineFault> {
        const MEND: &str = "say what the skill holds and when to load it";
        let Some(Entry { key, value }) = self.get("description") else {
            let message = format!("missing description; add a `description:` line and {MEND}");
            return Err(LineFault::new(1, message));
        };
        let Some(text) = value.text() else {
            let message = "the description is a YAML list or map, not text; put it in quotes";
            return Err(LineFault::new(key.line, message));
        };
        if (value.bare && matches!(text, "~" | "null")) || !text.contains(char::is_alphanumeric) {
            let message = format!("missing description; {MEND} (in quotes if it starts with `#`)");
            return Err(LineFault::new(key.line, message));
        }
        Ok(text)
    }
}

/// Each line with its line ending, and the offset at which it starts.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some((start, line))
    })
}

/// Text pasted from a web page has these where YAML needs spaces, and nobody can see them.
fn no_break_space(text: &str, origin: Start) -> Option<LineFault> {
    let index = text.lines().position(|line| {
        let after_key = line.split_once(':').map_or("", |(_, rest)| rest);
        line.starts_with('\u{a0}') || after_key.starts_with('\u{a0}')
    })?;
    let message = "YAML does not take a no-break space (U+00A0) for a space; type a plain one";
    Some(LineFault::new(origin.lines_before + index + 1, message))
}

fn find_fences(source: &str) -> Result<(Start, Range<usize>), LineFault> {
    if source.contains('\r') && !source.contains('\n') {
        return Err(LineFault::new(1, "the lines end in CR alone; save the file with LF or CRLF"));
    }
    let content = |line| str::trim_start_matches(line, '\u{feff}').trim();
    let mut lines = lines(source).enumerate();
    let first = lines.find(|(_, (_, line))| !content(line).is_empty());
    let Some((index, (start, opening))) = first.filter(|(_, (_, line))| content(line) == "---")
    else {
        let message = "no front matter; start the file with `---`, a `name:` line, \
                       a `description:` line and `---` again, each on a line of its own";
        return Err(LineFault::new(1, message));
    };
    let Some((_, (end, closing))) = lines.find(|(_, (_, line))| line.trim_end() == "---") else {
        let message = "the front matter never ends; close it with a line that holds only `---`";
        return Err(LineFault::new(index + 1, message));
    };
    let origin = Start { offset: start + opening.len(), lines_before: index + 1 };
    Ok((origin, end..end + closing.len()))
}

fn entries(text: &str, origin: Start) -> Result<Vec<Entry>, LineFault> {
    let Some(root) = yaml::parse(text, origin)? else {
        return Ok(Vec::new());
    };
    match root.value {
        Value::Map(entries) => Ok(entries),
        _ => Err(LineFault::new(
            root.line,
            "invalid YAML: the front matter must be `key: value` lines, with a space after the \
             colon",
        )),
    }
}

/// `Use when: it rains`, on the line below its key, is valid YAML but never meant as a map.
fn is_description_a_map(entries: &[Entry]) -> bool {
    entries.iter().any(|it| it.is("description") && matches!(it.value.value, Value::Map(_)))
}
