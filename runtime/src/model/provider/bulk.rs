//! Where the long texts of calls and results stand in each format.

use serde_json::Value;

/// Calls `visit` with each result's text and each text among a call's arguments, in order. What it
/// gives takes that text's place.
pub(crate) fn visit_bulk(message: &mut Value, visit: &mut dyn FnMut(&str) -> Option<String>) {
    if message["role"] == "tool" {
        return in_result(message.get_mut("content"), visit);
    } else if message["type"] == "function_call_output" {
        return in_result(message.get_mut("output"), visit);
    } else if message["type"] == "function_call" {
        return in_written(message.get_mut("arguments"), visit);
    }
    let lists = message.as_object_mut().into_iter().flat_map(|fields| fields.values_mut());
    for block in lists.filter_map(Value::as_array_mut).flatten() {
        if block["type"] == "tool_result" {
            in_result(block.get_mut("content"), visit);
        } else if block["type"] == "tool_use" {
            in_texts(block.get_mut("input"), visit);
        } else if block.get("thoughtSignature").is_none() && block.get("extra_content").is_none() {
            // A call that Gemini has signed must go back as it came.
            in_written(block.pointer_mut("/function/arguments"), visit);
            in_texts(block.pointer_mut("/functionCall/args"), visit);
            in_texts(block.pointer_mut("/functionResponse/response"), visit);
        }
    }
}

fn in_result(content: Option<&mut Value>, visit: &mut dyn FnMut(&str) -> Option<String>) {
    match content {
        Some(Value::Array(blocks)) => {
            for block in blocks {
                in_texts(block.get_mut("text"), visit);
            }
        }
        text => _ = in_texts(text, visit),
    }
}

/// In JSON that is itself a text.
fn in_written(written: Option<&mut Value>, visit: &mut dyn FnMut(&str) -> Option<String>) {
    let Some(Value::String(written)) = written else { return };
    let mut arguments = written.parse::<Value>().unwrap_or_default();
    if in_texts(Some(&mut arguments), visit) {
        *written = arguments.to_string();
    }
}

/// Says whether any was replaced.
fn in_texts(value: Option<&mut Value>, visit: &mut dyn FnMut(&str) -> Option<String>) -> bool {
    let inner: Vec<&mut Value> = match value {
        Some(Value::String(text)) => return visit(text).map(|shorter| *text = shorter).is_some(),
        Some(Value::Array(items)) => items.iter_mut().collect(),
        Some(Value::Object(fields)) => fields.values_mut().collect(),
        _ => return false,
    };
    inner.into_iter().fold(false, |was_replaced, value| was_replaced | in_texts(Some(value), visit))
}
