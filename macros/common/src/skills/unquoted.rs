//! Reads values that needed quotes, such as `paths: **/*.rs` or `description: Use when: it rains`,
//! as the text that their author meant.

use std::collections::HashSet;

use super::yaml::{Entry, LineFault, Node, Start, Value};

const COLON: &[char] = &[':'];

/// Front matter with such values' punctuation masked byte for byte, so that all positions stay true.
pub(super) struct Masked<'a> {
    written: &'a str,
    text: String,
    origin: Start,
}

/// A value that may go on in the lines below.
struct Open {
    /// That of its key.
    indent: usize,
    /// `None` until its first line is seen.
    mask: Option<&'static [char]>,
}

impl<'a> Masked<'a> {
    /// `None` if there is no such value.
    pub(super) fn of(written: &'a str, origin: Start) -> Option<Self> {
        let anchors =
            written.split_whitespace().filter_map(|word| word.strip_prefix('&')).collect();
        let mut text = String::with_capacity(written.len());
        let mut open: Option<Open> = None;
        for line in written.split_inclusive('\n') {
            let mut value = line.trim_start_matches([' ', '\t']);
            if value.trim().is_empty() || value.starts_with('#') {
                text.push_str(line);
                continue;
            }
            let mut key = "";
            if open.as_ref().is_none_or(|open| line.len() - value.len() <= open.indent) {
                (key, value, open) = begin(line);
            }
            text.push_str(&line[..line.len() - value.len()]);
            let Some(open) = open.as_mut().filter(|_| !value.trim().is_empty()) else {
                text.push_str(value);
                continue;
            };
            if open.mask.is_none() && starts_as_prose(value.trim_end(), &anchors) {
                text.push('_');
                (value, open.mask) = (&value[1..], Some(COLON));
            }
            let mask = *open.mask.get_or_insert_with(|| punctuation_to_mask(key, value, &anchors));
            text.push_str(&value.replace(mask, "_"));
        }
        (text != written).then_some(Self { written, text, origin })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Gives the entries that were read from [`Self::text`] their own punctuation back.
    pub(super) fn restore(
        &self,
        mut entries: Vec<Entry>,
        warnings: &mut Vec<LineFault>,
    ) -> Vec<Entry> {
        for Entry { key, value } in &mut entries {
            self.restore_node(key, key.line, value, warnings);
        }
        entries
    }

    fn restore_node(
        &self,
        key: &Node,
        line: usize,
        node: &mut Node,
        warnings: &mut Vec<LineFault>,
    ) {
        let inside = node.span.start - self.origin.offset..node.span.end - self.origin.offset;
        let written = self.written.get(inside.clone()).unwrap_or_default();
        match &mut node.value {
            Value::Map(entries) => *entries = self.restore(std::mem::take(entries), warnings),
            Value::List(items) => {
                items.iter_mut().for_each(|item| self.restore_node(key, item.line, item, warnings));
            }
            Value::Text(text) if self.text.get(inside).is_some_and(|masked| masked != written) => {
                let was_start_masked = text.starts_with('_') && !written.starts_with('_');
                *text = written.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
                let key = key.text().unwrap_or_default();
                let what = match text.chars().next() {
                    _ if text.contains(": ") || text.ends_with(':') => "colon in".to_owned(),
                    Some('[') if key == "argument-hint" => return,
                    Some(first) if was_start_masked => format!("`{first}` at the start of"),
                    _ => return,
                };
                let message = format!(
                    "unquoted {what} {key}; put the value in quotes, or other tools will reject \
                     the file"
                );
                warnings.push(LineFault::new(line, message));
            }
            Value::Text(_) => {}
        }
    }
}

/// The key of a line that starts an entry or a list item, the rest of the line, and its value.
fn begin(line: &str) -> (&str, &str, Option<Open>) {
    let mut rest = line.trim_start_matches(' ');
    let mut item = None;
    while let Some(after) = rest.strip_prefix("- ") {
        item = Some(Open { indent: line.len() - rest.len(), mask: None });
        rest = after.trim_start_matches(' ');
    }
    let is_in_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let entry = rest.split_once(':').filter(|(key, value)| {
        key.chars().all(is_in_key) && value.starts_with(char::is_whitespace)
    });
    let Some((key, value)) = entry else { return ("", rest, item) };
    let value = value.trim_start_matches([' ', '\t']);
    // Below any other key that has no value, or only an anchor, come a map's or a list's own lines.
    let has_text = !value.trim().is_empty() && !value.starts_with('#') && !is_anchor(value.trim());
    let is_description = rest.len() == line.len() && key.eq_ignore_ascii_case("description");
    let open = Open { indent: line.len() - rest.len(), mask: None };
    (key, value, (has_text || is_description).then_some(open))
}

fn is_anchor(value: &str) -> bool {
    value.starts_with('&') && !value.contains(' ')
}

/// Whether `value` starts with a character that YAML gives a meaning which cannot be meant here.
fn starts_as_prose(value: &str, anchors: &HashSet<&str>) -> bool {
    let goes_on_after = |closing: char| {
        value[1..].split_once(closing).is_some_and(|(inside, after)| {
            !inside.contains(['\\', '['])
                && after.starts_with(' ')
                && !after.trim().starts_with('#')
        })
    };
    match value.chars().next() {
        Some('@' | '`' | '%' | ',') => true,
        // `>=3.10`, as against the head of a block such as `>-`.
        Some('>' | '|') => {
            let rest =
                value[1..].trim_start_matches(|c: char| c.is_ascii_digit() || "+-".contains(c));
            !rest.is_empty() && !rest.trim_start().starts_with('#')
        }
        Some('*') => !anchors.contains(value[1..].split(' ').next().unwrap_or_default()),
        Some(quote @ ('"' | '\'')) => goes_on_after(quote),
        Some('[') => goes_on_after(']'),
        Some('{') => goes_on_after('}') && !value[1..].contains('{'),
        _ => false,
    }
}

fn punctuation_to_mask(key: &str, value: &str, anchors: &HashSet<&str>) -> &'static [char] {
    match value.chars().next() {
        // Conventionally written as a usage line: `[file|folder]...`.
        Some('[') if key == "argument-hint" => &[':', '[', ']'],
        // A list of globs or of people, on one line and with no alias or quoted item to spoil.
        Some('[')
            if anchors.is_empty()
                && value.trim_end().ends_with(']')
                && !value.contains(['"', '\'']) =>
        {
            &['*', '@']
        }
        Some('"' | '\'' | '[' | '{' | '|' | '>' | '&' | '*' | '!' | '#') => &[],
        _ if value.starts_with("- ") => &[],
        _ => COLON,
    }
}
