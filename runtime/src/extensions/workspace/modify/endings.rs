//! Line endings. The model sees and writes LF; the file keeps what it had.

use similar::{Algorithm, DiffTag, capture_diff_slices};

pub(super) fn to_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// Walks forward through a text, to find in it the places that were found in its LF form.
pub(super) struct RawCursor<'a> {
    raw: &'a str,
    raw_offset: usize,
    lf_offset: usize,
    /// The line that [`Self::ending`] last looked at: where it ends, and how.
    line: Option<(usize, &'static str)>,
}

impl<'a> RawCursor<'a> {
    pub(super) fn new(raw: &'a str) -> Self {
        Self { raw, raw_offset: 0, lf_offset: 0, line: None }
    }

    /// Moves to an offset of `to_lf(raw)`, and gives the text passed. It never splits a CRLF.
    pub(super) fn advance(&mut self, lf_offset: usize) -> &'a str {
        let start = self.raw_offset;
        for _ in self.lf_offset..lf_offset {
            let is_crlf = self.raw.as_bytes()[self.raw_offset..].starts_with(b"\r\n");
            self.raw_offset += 1 + usize::from(is_crlf);
        }
        self.lf_offset = lf_offset;
        &self.raw[start..self.raw_offset]
    }

    /// The ending of the current line or, on a last line with none, of the one before.
    pub(super) fn ending(&mut self) -> &'static str {
        let (raw, at) = (self.raw, self.raw_offset);
        self.line.take_if(|(end, _)| *end < at);
        let look = || {
            let next = raw[at..].find('\n').map(|after| at + after);
            let found = next.or_else(|| raw.rfind('\n')).and_then(|end| ending(&raw[..=end]));
            (next.unwrap_or(raw.len()), found.unwrap_or("\n"))
        };
        self.line.get_or_insert_with(look).1
    }
}

fn ending(line: &str) -> Option<&'static str> {
    ["\r\n", "\n"].into_iter().find(|ending| line.ends_with(ending))
}

/// `new_lf` with the endings of `old_raw`: a line that stays keeps its own, and a new line takes
/// that of the line that it replaces or follows, or else `fallback`.
pub(super) fn with_endings_of(old_raw: &str, new_lf: &str, fallback: &'static str) -> String {
    let endings: Vec<&str> = old_raw.split_inclusive('\n').filter_map(ending).collect();
    let first = endings.first().copied().unwrap_or(fallback);
    if endings.iter().all(|ending| *ending == first) {
        return new_lf.replace('\n', first);
    }

    let old_lf = to_lf(old_raw);
    let [old, new] = [&*old_lf, new_lf].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut text = String::with_capacity(new_lf.len());
    let mut current = first;
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, mut replaced, lines) = step.as_tag_tuple();
        if tag == DiffTag::Delete {
            continue;
        }
        for line in &new[lines] {
            current = replaced.next().and_then(|index| endings.get(index)).unwrap_or(&current);
            text.push_str(&line.replace('\n', current));
        }
    }
    text
}
