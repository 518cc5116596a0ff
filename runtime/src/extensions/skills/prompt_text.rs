//! Keeps what a skill says from passing for the structure around it.

use super::invisible;

const EXCERPT_CHARS: usize = 100;

/// The visible text, on one line.
pub(super) fn visible_line(text: &str) -> String {
    let visible = invisible::replace(text, |c| if c.is_whitespace() { " " } else { "" }.into());
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// One line that can neither open a tag nor close one.
pub(super) fn inline(text: &str) -> String {
    visible_line(text).replace('<', "&lt;")
}

/// A name or path in quotes, as a JSON string, which is also how a model will send it back.
pub(super) fn json_string(name: &str) -> String {
    let json = serde_json::Value::from(name).to_string();
    json.replace('<', "\\u003c")
        .replace('>', "\\u003e")
        .replace('\u{2028}', "\\u2028")
        .replace('\u{2029}', "\\u2029")
}

/// A name or path, in quotes unless it is one plain word.
pub(super) fn label(name: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '/');
    if name.chars().all(plain) { name.to_owned() } else { json_string(name) }
}

/// At most `limit` characters of the text, cut at a word if one is near, with `…` to show a cut.
pub(super) fn shorten(text: &str, limit: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(limit) else {
        return text.to_owned();
    };
    let word_end = text[..end].rfind(' ').filter(|space| end - space < 16);
    format!("{}…", &text[..word_end.unwrap_or(end)])
}

/// A value from a file, fit to be quoted in a message.
pub(super) fn excerpt(text: &str) -> String {
    shorten(&visible_line(text), EXCERPT_CHARS)
}

/// The text unchanged, except that it cannot open or close a `<skill>` element.
pub(super) fn inside_skill_element(text: &str) -> String {
    let mut pieces = text.split('<');
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        result.push_str(if names_skill_element(piece) { "&lt;" } else { "<" });
        result.push_str(piece);
    }
    result
}

/// Other names, as in the placeholder `<skill-name>`, are left alone.
fn names_skill_element(after_bracket: &str) -> bool {
    let tag = after_bracket.split('>').next().unwrap_or_default();
    let tag = invisible::replace(tag, |_| String::new());
    let name = tag.trim_start_matches(|c: char| c == '/' || c.is_whitespace());
    let name = name.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').next();
    name.is_some_and(|name| name.eq_ignore_ascii_case("skill"))
}
