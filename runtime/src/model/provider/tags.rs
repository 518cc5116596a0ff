//! What open models write into their text, where their server does not take it out.

use super::ToolCall;
use crate::text::markdown::{FENCE, code_spans, span_around};
use serde_json::Value;
use std::ops::Range;

const THOUGHTS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];
const CALL: (&str, &str) = ("<tool_call>", "</tool_call>");

/// Each place where a call could start may be read to the end of the text.
const MAX_STARTS: usize = 500;

/// The text after the thought that it starts with. Some chat templates write the opening tag themselves.
pub(super) fn without_thought(text: &str) -> &str {
    let start = text.trim_start();
    for (opening, closing) in THOUGHTS {
        if start.starts_with(opening) {
            return start.split_once(closing).map_or("", |(_, answer)| answer.trim_start());
        }
        let Some((before, answer)) = text.split_once(closing) else { continue };
        let is_spoken_of = before.contains(opening)
            || (before.ends_with(' ') && answer.starts_with([' ', '.', ',']))
            || span_around(&code_spans(text), before.len()).is_some();
        if !is_spoken_of {
            return answer.trim_start();
        }
    }
    text
}

/// The calls that a text spells out, and the text without them. Bare JSON counts only if it names a
/// tool. Code in the midst of other words is an example.
pub(crate) fn written_calls(text: &str, is_tool: impl Fn(&str) -> bool) -> (Vec<ToolCall>, String) {
    let whole = text.trim();
    let block = whole
        .strip_prefix(FENCE)
        .and_then(|it| it.strip_suffix(FENCE))
        .filter(|it| !it.contains(FENCE));
    let bare = block.map_or(text, |it| it.trim_start_matches(char::is_alphanumeric));
    let code = code_spans(bare);
    let (mut calls, mut rest, mut from, mut read) = (Vec::new(), String::new(), 0, 0);
    for (at, _) in bare.match_indices(['<', '{', '[']).take(MAX_STARTS) {
        if at < read || span_around(&code, at).is_some() {
            continue;
        }
        let (found, end) = match bare[at..].strip_prefix(CALL.0) {
            Some(_) => tagged(bare, at),
            None if bare[..at].trim_end_matches(' ').ends_with('\n')
                || bare[..at].trim_end().is_empty() =>
            {
                let (mut found, end) = in_json(&bare[at..]);
                found.retain(|call| is_tool(call.name()));
                (found, at + end)
            }
            None => continue,
        };
        read = end;
        if !found.is_empty() {
            rest += &bare[from..at];
            from = end;
            calls.extend(found);
        }
    }
    let rest = if calls.is_empty() { text.to_owned() } else { rest + &bare[from..] };
    (calls, rest)
}

/// A tag that holds anything at all is a call, whatever its form. With where it ends.
fn tagged(text: &str, at: usize) -> (Vec<ToolCall>, usize) {
    let start = at + CALL.0.len();
    let closed: Option<Range<usize>> =
        text[start..].find(CALL.1).map(|length| start..start + length);
    let inside = &text[closed.clone().unwrap_or(start..text.len())];
    let (mut calls, _) = in_json(inside);
    if calls.is_empty() && (closed.is_some() || inside.trim_start().starts_with(['{', '<'])) {
        calls.push(ToolCall::new(None, &Value::Null, &Value::Null));
    }
    (calls, closed.map_or(text.len(), |it| it.end + CALL.1.len()))
}

/// The calls in the JSON value that the text starts with, and how far it was read.
fn in_json(text: &str) -> (Vec<ToolCall>, usize) {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let Some(Ok(value)) = values.next() else { return (Vec::new(), 0) };
    let value = value.get("tool_calls").unwrap_or(&value);
    let call = |item: &Value| {
        let item = item.get("function").filter(|it| it.is_object()).unwrap_or(item);
        let name = ["name", "tool", "function"]
            .iter()
            .find_map(|key| item.get(key).filter(|it| it.is_string()))?;
        let arguments =
            ["arguments", "parameters", "args", "input"].iter().find_map(|key| item.get(key));
        // Data may have a name too.
        let is_call =
            arguments.is_some() || item.as_object().is_some_and(|fields| fields.len() == 1);
        is_call.then(|| ToolCall::new(None, name, arguments.unwrap_or(&Value::Null)))
    };
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    (items.iter().filter_map(call).collect(), values.byte_offset())
}
