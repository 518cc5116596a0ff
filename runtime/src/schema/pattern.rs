//! A schema's regular expressions. They are JavaScript's, which differ a little from regex-lite's.

use regex_lite::Regex;
use serde_json::{Map, Value};

/// What JavaScript counts as white space.
const SPACES: &str = r"\t-\r \xA0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF";

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    source: String,
    /// Each expression, and whether it must match or must not.
    parts: Vec<(Regex, bool)>,
}

impl Pattern {
    /// `None` for one that cannot be enforced.
    pub(super) fn new(written: &str) -> Option<Self> {
        let (source, mut parts) = (respelled(written), Vec::new());
        let mut rest = source.as_str();
        // Look-aheads at the start, as in zod's pattern for addresses, are conditions of their own.
        if let Some(mut ahead) = source.strip_prefix('^') {
            while let Some(mark @ ("(?=" | "(?!")) = ahead.get(..3) {
                let end = group_end(ahead)?;
                parts.push((Regex::new(&format!("^(?:{})", &ahead[3..end])).ok()?, mark == "(?="));
                ahead = &ahead[end + 1..];
            }
            if !parts.is_empty() {
                rest = ahead;
            }
        }
        let last = if parts.is_empty() { rest.to_owned() } else { format!("^(?:{rest})") };
        parts.push((Regex::new(&last).ok()?, true));
        Some(Self { source: written.to_owned(), parts })
    }

    pub(super) fn as_str(&self) -> &str {
        &self.source
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        self.parts.iter().all(|(regex, must)| regex.is_match(text) == *must)
    }
}

/// Names a pattern of this one schema that cannot be enforced, and says how to mend it.
pub(crate) fn unreadable_pattern(schema: &Map<String, Value>) -> Option<String> {
    let of_keys = schema.get("patternProperties").and_then(Value::as_object);
    let of_keys = of_keys.into_iter().flat_map(Map::keys).map(String::as_str);
    let mut all = schema.get("pattern").and_then(Value::as_str).into_iter().chain(of_keys);
    let pattern = all.find(|pattern| Pattern::new(pattern).is_none())?;
    Some(format!(
        "the pattern {pattern:?}; use no back-reference, Unicode class or look-behind, and look \
         ahead only at the start"
    ))
}

/// In the result, a parenthesis that is not escaped belongs to a group.
fn respelled(source: &str) -> String {
    let (mut text, mut chars, mut in_class) = (String::new(), source.chars(), false);
    while let Some(c) = chars.next() {
        match (c, in_class) {
            ('\\', _) => match (chars.next(), in_class) {
                (Some('s'), true) => text += SPACES,
                (Some('s'), false) => text += &format!("[{SPACES}]"),
                (Some('S'), false) => text += &format!("[^{SPACES}]"),
                // To regex-lite these would be the ends of a word.
                (Some(plain @ ('<' | '>')), _) => text.push(plain),
                (next, _) => text.extend([c].into_iter().chain(next)),
            },
            ('.', false) => text += r"[^\n\r\u2028\u2029]",
            ('[' | '(' | ')' | '&' | '~', true) => text.extend(['\\', c]),
            ('[', false) | (']', true) => {
                in_class = !in_class;
                text.push(c);
            }
            _ => text.push(c),
        }
    }
    text
}

/// Where the group that starts the text closes.
fn group_end(text: &str) -> Option<usize> {
    let (mut depth, mut is_escaped) = (0, false);
    text.bytes().position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'(' => depth += 1,
            b')' => depth -= 1,
            _ => {}
        }
        depth == 0
    })
}
