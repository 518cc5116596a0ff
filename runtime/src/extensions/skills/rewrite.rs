//! Changes one value in a skill file, and no other byte.

use std::ops::Range;

use super::conditions::{Key, Vocabulary};
use super::invisible;
use selfknow_common::skills::front_matter::FrontMatter;
use selfknow_common::skills::yaml::{Entry, LineFault, Node, Value};

pub(super) fn set_description(source: &str, description: &str) -> Result<String, LineFault> {
    let file = File::parse(source)?;
    let edited = match file.front_matter.get("description") {
        Some(entry) => file.replace_value(entry, &scalar(description)),
        None => file.append(&[format!("description: {}", scalar(description))]),
    };
    file.verify(edited, "description", |after| after.description().ok() == Some(description))
}

/// Sets an auto-load key under whichever prefix the file uses. An empty value removes the key.
pub(super) fn set_key(
    source: &str,
    key: Key,
    value: &str,
    vocabulary: &Vocabulary,
) -> Result<String, LineFault> {
    let is_key =
        |entry: &&Entry| entry.key.text().and_then(|name| vocabulary.key(name)) == Some(key);
    let file = File::parse(source)?;
    let metadata = file.front_matter.get("metadata");
    let entries = metadata_entries(&file.front_matter);
    // Between braces, a comma would end a value that has no quotes.
    let braces = metadata.is_some_and(|metadata| !metadata.value.bare);
    let written = if braces { quoted_scalar(value) } else { scalar(value) };
    let line = format!("{}: {written}", vocabulary.name(key));

    let edited = match (metadata, &entries.iter().filter(is_key).collect::<Vec<_>>()[..]) {
        (_, [_, second, ..]) => {
            return Err(LineFault::new(
                second.key.line,
                "this auto-load key is given twice; remove one first",
            ));
        }
        (_, []) if value.is_empty() => return Ok(source.to_owned()),
        (None, _) => file.append(&["metadata:".into(), format!("  {line}")]),
        (Some(metadata), []) => file.insert(metadata, &line)?,
        (Some(_), [entry]) if !value.is_empty() => file.replace_value(entry, &written),
        (Some(metadata), [_]) if entries.len() == 1 => file.remove_lines(metadata),
        (Some(_), [entry]) if braces => file.remove_between_braces(entry),
        (Some(_), [entry]) => file.remove_lines(entry),
    };
    file.verify(edited, "metadata", |after| {
        let now = metadata_entries(after);
        let others = |entries| <[Entry]>::iter(entries).filter(|entry| !is_key(entry));
        now.iter().find(is_key).map_or(Some(""), |entry| entry.value.text()) == Some(value)
            && same_entries(others(entries), others(now))
    })
}

pub(super) fn set_body(source: &str, body: &str) -> Result<String, LineFault> {
    let file = File::parse(source)?;
    let head = source[..file.front_matter.closing_line.end].trim_end_matches(['\r', '\n']);
    let lines: Vec<_> = [head, ""].into_iter().chain(body.trim_end().lines()).chain([""]).collect();
    Ok(lines.join(file.newline))
}

/// The text as a scalar that every YAML reader takes for this same string.
pub(super) fn scalar(text: &str) -> String {
    const NOT_TEXT: [&str; 9] = ["true", "false", "yes", "no", "on", "off", "y", "n", "null"];
    let harmless = |c: char| c.is_alphanumeric() || " ,.-_/()'+;?!".contains(c);
    if text.starts_with(char::is_alphabetic)
        && text.chars().all(harmless)
        && !NOT_TEXT.iter().any(|word| text.eq_ignore_ascii_case(word))
    {
        return text.to_owned();
    }
    quoted_scalar(text)
}

fn quoted_scalar(text: &str) -> String {
    let escape = |c: char| format!("\\U{:08X}", u32::from(c));
    let json = invisible::replace(&serde_json::Value::from(text).to_string(), escape);
    // YAML takes the first two for line breaks, and forbids the others.
    ['\u{2028}', '\u{2029}', '\u{fffe}', '\u{ffff}']
        .into_iter()
        .fold(json, |json, c| json.replace(c, &escape(c)))
}

struct File<'a> {
    source: &'a str,
    front_matter: FrontMatter,
    newline: &'static str,
}

impl<'a> File<'a> {
    fn parse(source: &'a str) -> Result<Self, LineFault> {
        let front_matter = FrontMatter::parse(source)?;
        let crlf = source[..front_matter.closing_line.start].ends_with("\r\n");
        Ok(Self { source, front_matter, newline: if crlf { "\r\n" } else { "\n" } })
    }

    fn splice(&self, range: Range<usize>, text: &str) -> String {
        [&self.source[..range.start], text, &self.source[range.end..]].concat()
    }

    fn line_start(&self, offset: usize) -> usize {
        self.source[..offset].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn next_line(&self, offset: usize) -> usize {
        self.source[offset..].find('\n').map_or(self.source.len(), |newline| offset + newline + 1)
    }

    fn end_of(&self, entry: &Entry) -> usize {
        if !entry.value.span.is_empty() {
            return entry.value.span.end.max(entry.key.span.end);
        }
        // There is no value, so the entry ends after its colon, and any block indicator.
        let rest = &self.source[entry.key.span.end..];
        let blank = rest.trim_start_matches([' ', ':', '|', '>', '-', '+']);
        entry.key.span.end + rest[..rest.len() - blank.len()].trim_end().len()
    }

    fn indent_of(&self, entry: &Entry) -> String {
        " ".repeat(entry.key.span.start - self.line_start(entry.key.span.start))
    }

    fn replace_value(&self, entry: &Entry, value: &str) -> String {
        self.splice(entry.key.span.end..self.end_of(entry), &format!(": {value}"))
    }

    /// Adds top-level lines at the end of the front matter.
    fn append(&self, lines: &[String]) -> String {
        let indent = self
            .front_matter
            .entries
            .first()
            .map(|first| self.indent_of(first))
            .unwrap_or_default();
        let text: String =
            lines.iter().map(|line| format!("{indent}{line}{}", self.newline)).collect();
        let end = self.front_matter.closing_line.start;
        self.splice(end..end, &text)
    }

    fn insert(&self, metadata: &Entry, line: &str) -> Result<String, LineFault> {
        let (last, indent) = match &metadata.value.value {
            Value::Map(entries) if !metadata.value.bare => {
                let comma = if entries.is_empty() { "" } else { ", " };
                let at = self.source.ceil_char_boundary(metadata.value.span.start + 1);
                return Ok(self.splice(at..at, &format!("{line}{comma}")));
            }
            Value::Map(entries) if let Some(last) = entries.last() => (last, self.indent_of(last)),
            Value::Text(text) if text.is_empty() => (metadata, self.indent_of(metadata) + "  "),
            _ => {
                let message =
                    "metadata is not a map, so no key can be added; write it as `key: value` lines";
                return Err(LineFault::new(metadata.key.line, message));
            }
        };
        let at = self.next_line(self.end_of(last));
        Ok(self.splice(at..at, &format!("{indent}{line}{}", self.newline)))
    }

    fn remove_lines(&self, entry: &Entry) -> String {
        self.splice(self.line_start(entry.key.span.start)..self.next_line(self.end_of(entry)), "")
    }

    fn remove_between_braces(&self, entry: &Entry) -> String {
        let (before, after) =
            (&self.source[..entry.key.span.start], &self.source[self.end_of(entry)..]);
        match after.trim_start().strip_prefix(',') {
            Some(rest) => [before, rest.trim_start()].concat(),
            None => [before.trim_end().trim_end_matches(','), after].concat(),
        }
    }

    /// YAML has more forms than an editor can foresee, so the result is read back: the edit must have
    /// `worked`, and every key but `edited_key` must mean what it did.
    fn verify(
        &self,
        edited: String,
        edited_key: &str,
        worked: impl Fn(&FrontMatter) -> bool,
    ) -> Result<String, LineFault> {
        let others = |entries| <[Entry]>::iter(entries).filter(|entry| !entry.is(edited_key));
        let after = FrontMatter::parse(&edited).ok();
        let sound = after.as_ref().is_some_and(|after| {
            worked(after)
                && same_entries(others(&self.front_matter.entries), others(&after.entries))
        });
        if !sound {
            let line = self.front_matter.get(edited_key).map_or(1, |entry| entry.key.line);
            let message = format!(
                "cannot change the {edited_key} without disturbing other keys; edit the file by \
                 hand"
            );
            return Err(LineFault::new(line, message));
        }
        Ok(edited)
    }
}

fn metadata_entries(front_matter: &FrontMatter) -> &[Entry] {
    match front_matter.get("metadata").map(|entry| &entry.value.value) {
        Some(Value::Map(entries)) => entries,
        _ => &[],
    }
}

fn same_entries<'a, 'b>(
    a: impl Iterator<Item = &'a Entry>,
    mut b: impl Iterator<Item = &'b Entry>,
) -> bool {
    let same = |a: &Entry, b: &Entry| same_node(&a.key, &b.key) && same_node(&a.value, &b.value);
    a.into_iter().all(|a| b.next().is_some_and(|b| same(a, b))) && b.next().is_none()
}

fn same_node(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Text(_), Value::Text(_)) => a.text() == b.text(),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_node(a, b))
        }
        (Value::Map(a), Value::Map(b)) => same_entries(a.iter(), b.iter()),
        _ => false,
    }
}
