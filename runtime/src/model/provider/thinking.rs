//! Anthropic's blocks of thinking, which hold only while all that came before them is unchanged.

use super::said::list;
use crate::value::error::Error;
use serde_json::Value;

fn is_thinking(block: &Value) -> bool {
    block["type"] == "thinking" || block["type"] == "redacted_thinking"
}

pub(crate) fn has_thinking(messages: &[Value]) -> bool {
    messages.iter().flat_map(|message| list(&message["content"])).any(is_thinking)
}

/// No message is removed, so each keeps its place.
pub(crate) fn strip_thinking(messages: &mut [Value]) {
    let contents = messages.iter_mut().filter_map(|it| it.get_mut("content")?.as_array_mut());
    for blocks in contents.filter(|blocks| blocks.iter().any(is_thinking)) {
        blocks.retain(|block| !is_thinking(block));
        if blocks.is_empty() {
            blocks.push(serde_json::json!({ "type": "text", "text": "[No answer followed.]" }));
        }
    }
}

/// Anthropic has no code for this, only these wordings.
pub(crate) fn is_stale_thinking(error: &Error) -> bool {
    let text = error.to_string().to_lowercase();
    ["bound to a different conversation", "`thinking`"].iter().any(|words| text.contains(words))
}
