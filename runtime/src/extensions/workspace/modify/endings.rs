//! Line endings. The model sees and writes LF; the file keeps what it had.

use similar::{Algorithm, DiffTag, capture_diff_slices};

pub(super) fn to_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// The offset in `raw` of the offset `lf_offset` in `to_lf(raw)`. It never splits a CRLF.
pub(super) fn raw_offset(raw: &str, lf_offset: usize) -> usize {
    let mut offset = lf_offset;
    for (at, _) in raw.match_indices("\r\n") {
        if at >= offset {
            break;
        }
        offset += 1;
    }
    offset
}

/// The ending of the line that holds the byte `at` or, on a last line with none, of the one before.
pub(super) fn ending_near(raw: &str, at: usize) -> &'static str {
    let newline = raw[at..].find('\n').map(|after| at + after).or_else(|| raw.rfind('\n'));
    newline.and_then(|end| ending(&raw[..=end])).unwrap_or("\n")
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
