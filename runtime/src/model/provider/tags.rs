//! What open models write into their text, where their server does not take it out.

use super::ToolCall;
use crate::text::markdown::{FENCE, code_spans, span_around};
use serde_json::Value;

const THOUGHTS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]")];

/// What opens a call and what closes it, for Qwen, Llama and Mistral.
const CALLS: [(&str, Option<&str>); 4] = [
    ("<tool_call>", Some("</tool_call>")),
    ("<function=", Some("</function>")),
    ("<|python_tag|>", None),
    ("[TOOL_CALLS]", None),
];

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
        let goes_on = answer
            .trim_start_matches(' ')
            .starts_with(|c: char| c.is_lowercase() || ".,".contains(c));
        let is_spoken_of = before.contains(opening)
            || (before.ends_with(' ') && goes_on)
            || span_around(&code_spans(text), before.len()).is_some();
        if !is_spoken_of {
            return answer.trim_start();
        }
    }
    text
}

/// What the start of a text that is still being written says about a thought.
pub(crate) enum Thought {
    None,
    /// It may yet become an opening tag.
    Unsure,
    Until(&'static str),
}

impl Thought {
    pub(crate) const MAX_TAG: usize = 11;

    pub(crate) fn at_start_of(text: &str) -> Self {
        match THOUGHTS.iter().find(|(opening, _)| text.starts_with(opening)) {
            Some((_, closing)) => Self::Until(closing),
            None if THOUGHTS.iter().any(|(opening, _)| opening.starts_with(text)) => Self::Unsure,
            None => Self::None,
        }
    }

    /// Where the first closing tag ends.
    pub(crate) fn end_in(text: &str) -> Option<usize> {
        THOUGHTS.iter().filter_map(|(_, closing)| Some(text.find(closing)? + closing.len())).min()
    }

    pub(crate) fn opens_in(text: &str) -> bool {
        THOUGHTS.iter().any(|(opening, _)| text.contains(opening))
    }
}

/// Whether this piece of a line may be where [`written_calls`] finds one.
pub(crate) fn may_start_call(piece: &str) -> bool {
    let start = piece.trim_start();
    let in_list = start.strip_prefix('[').map(str::trim_start);
    start.starts_with('{')
        || in_list.is_some_and(|rest| rest.is_empty() || rest.starts_with('{'))
        || CALLS.iter().any(|(opening, _)| piece.contains(opening))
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
        let (found, end) = match CALLS.iter().find(|(opening, _)| bare[at..].starts_with(opening)) {
            Some((opening, closing)) => tagged(bare, at + opening.len(), *closing, &is_tool),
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
    let rest = if calls.is_empty() {
        text.to_owned()
    } else {
        (rest + &bare[from..]).replace("</tool_call>", "")
    };
    (calls, rest)
}

/// The calls in a tag whose inside begins at `start`, and where it ends. Models have many forms, so
/// of any but JSON only the tool's name is read.
fn tagged(
    text: &str,
    start: usize,
    closing: Option<&str>,
    is_tool: impl Fn(&str) -> bool,
) -> (Vec<ToolCall>, usize) {
    let closed = closing.and_then(|it| Some((text[start..].split_once(it)?.0, it.len())));
    let (inside, closing) = closed.unwrap_or((&text[start..], 0));
    let (mut calls, _) = in_json(inside);
    let mut words = inside.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    let is_call = inside.trim_start().starts_with(['{', '<', '['])
        || words.clone().find(|it| !it.is_empty()).is_some_and(&is_tool)
        || inside.contains("<arg_key>")
        || (closed.is_some() && !inside.starts_with(' '));
    if calls.is_empty() && is_call {
        let name = words.find(|it| !it.is_empty() && is_tool(it));
        calls.push(ToolCall::new(None, &name.into(), &inside.into()));
    }
    let length = if calls.is_empty() { 0 } else { inside.len() + closing };
    (calls, start + length)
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
