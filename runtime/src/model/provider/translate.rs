//! One provider's messages in another's format. Reasoning and signatures are left behind, as they
//! hold only for the model that wrote them.

use super::said::list;
use super::tags::without_thought;
use super::{CallIds, Provider, ToolCall};
use crate::access::Route;
use crate::value::attachment::Attachment;
use crate::value::error::Error;
use crate::value::reply::{Part, Reply};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use std::collections::VecDeque;

/// Gemini refuses a call of the present turn that has no signature, and documents this stand-in.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

const LOADED: &str = "Some tools were loaded. Search again if you lack one.";

enum Item {
    Theirs(Part),
    Words(String),
    /// The name and the arguments.
    Call(Value, Value),
    Outcome(Vec<Part>),
}

impl Item {
    fn side(&self) -> u8 {
        match self {
            Self::Theirs(_) => 0,
            Self::Words(_) | Self::Call(..) => 1,
            Self::Outcome(_) => 2,
        }
    }
}

impl Provider {
    /// These messages, of any provider, in this one's format. `search` names the search for tools.
    pub(crate) fn translate(self, messages: &[Value], route: &Route, search: &str) -> Vec<Value> {
        let items = Vec::from_iter(messages.iter().flat_map(|message| items(message, search)));
        // Results stand in the order of their calls.
        let (mut written, mut open, mut ids) = (Vec::new(), VecDeque::new(), CallIds::default());
        for run in items.chunk_by(|one, next| one.side() == next.side()) {
            let (mut parts, mut words, mut calls, mut results) = (vec![], vec![], vec![], vec![]);
            for item in run {
                match item {
                    Item::Theirs(part) => parts.push(part.clone()),
                    Item::Words(text) => words.push(without_thought(text).trim()),
                    Item::Call(name, arguments) => {
                        let id = (self != Self::Gemini).then(|| ids.settle(&mut Value::Null));
                        calls.push(ToolCall::new(id, name, arguments));
                    }
                    Item::Outcome(parts) => results.extend(
                        open.pop_front().map(|call| self.write(&call, &outcome(parts), route)),
                    ),
                }
            }
            written.extend((!parts.is_empty()).then(|| self.user_message_on(route, &parts)));
            written.extend(self.own_calls(words.join("\n").trim(), &calls, Some(NO_SIGNATURE)));
            written.extend(self.bundle(results));
            open.extend(calls);
        }
        written
    }
}

fn outcome(parts: &[Part]) -> Result<Reply, Error> {
    if let [Part::Text(text)] = parts
        && let Some(message) = text.strip_prefix("Error: ")
    {
        return Err(Error::failed(message));
    }
    Ok(parts.iter().cloned().fold(Reply::default(), Reply::with_part))
}

fn items(message: &Value, search: &str) -> Vec<Item> {
    let call = |name: &Value, arguments: &Value| Item::Call(name.clone(), arguments.clone());
    let is_own = message["role"] == "assistant" || message["role"] == "model";
    let spoken = |part| match part {
        Part::Text(text) if is_own => Some(Item::Words(text)),
        part => (!is_own).then_some(Item::Theirs(part)),
    };
    let of_block = |block: &Value| {
        let (called, answered) = (&block["functionCall"], &block["functionResponse"]["response"]);
        match block["type"].as_str() {
            Some("tool_use") => Some(call(&block["name"], &block["input"])),
            Some("tool_result") => Some(Item::Outcome(parts(&block["content"]))),
            _ if called.is_object() => Some(call(&called["name"], &called["args"])),
            _ if answered.is_object() => {
                Some(Item::Outcome(parts(answered.get("output").unwrap_or(&answered["error"]))))
            }
            _ => spoken(part(block)?),
        }
    };
    match message["type"].as_str() {
        Some("function_call") => vec![call(&message["name"], &message["arguments"])],
        Some("function_call_output") => vec![Item::Outcome(parts(&message["output"]))],
        Some("tool_search_call" | "tool_search_output") if message["execution"] == "server" => {
            vec![]
        }
        Some("tool_search_call") => vec![call(&search.into(), &message["arguments"])],
        Some("tool_search_output") => vec![Item::Outcome(vec![Part::text(LOADED)])],
        Some(kind) if kind != "message" => vec![],
        _ if message["role"] == "tool" => vec![Item::Outcome(parts(&message["content"]))],
        _ => {
            let content = message.get("parts").unwrap_or(&message["content"]);
            let calls = list(&message["tool_calls"]).iter().map(|it| &it["function"]);
            let whole = content.as_str().map(Part::text).and_then(spoken);
            let blocks = list(content).iter().filter_map(of_block);
            whole
                .into_iter()
                .chain(blocks)
                .chain(calls.map(|it| call(&it["name"], &it["arguments"])))
                .collect()
        }
    }
}

fn parts(content: &Value) -> Vec<Part> {
    let whole = content.as_str().map(Part::text);
    whole.into_iter().chain(list(content).iter().filter_map(part)).collect()
}

/// Reads back what `content.rs` writes.
fn part(block: &Value) -> Option<Part> {
    let at = |places: &[&str]| places.iter().find_map(|place| block.pointer(place)?.as_str());
    if let Some(text) = at(&["/text", "/refusal"]) {
        return (block["thought"] != true).then(|| Part::text(text));
    } else if block["type"] == "tool_reference" {
        return Some(Part::text(LOADED));
    }
    let url = at(&[
        "/image_url/url",
        "/video_url/url",
        "/file/file_data",
        "/image_url",
        "/audio_url",
        "/file_data",
    ]);
    let (mime, data) = match url {
        Some(url) => {
            let (mime, data) = url.strip_prefix("data:")?.split_once(";base64,")?;
            (mime.to_owned(), data)
        }
        None => {
            let mime = at(&["/source/media_type", "/inlineData/mimeType"]).map(str::to_owned);
            let mime = mime.or_else(|| Some(format!("audio/{}", at(&["/input_audio/format"])?)))?;
            (mime, at(&["/source/data", "/inlineData/data", "/input_audio/data"])?)
        }
    };
    let (bytes, name) = (BASE64_STANDARD.decode(data).ok()?, at(&["/file/filename", "/filename"]));
    Some(match mime.starts_with("image/") {
        true => Part::image(mime, bytes),
        false => Part::File(Attachment::new(name.unwrap_or("file"), bytes).with_mime(mime)),
    })
}
