//! Reads what a model sent.

use super::{Provider, sorted};
use crate::text::one_line;
use crate::value::error::Error;
use serde_json::{Value, json};

/// How much of a provider's own error message is repeated.
const MAX_REPEATED: usize = 500;

/// One call that a model asked for. Run it with [`View::call`](crate::View::call).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolCall {
    id: Option<String>,
    name: String,
    arguments: String,
}

impl ToolCall {
    fn new(id: &Value, name: &Value, arguments: &Value) -> Self {
        Self {
            id: id.as_str().filter(|id| !id.is_empty()).map(str::to_owned),
            name: name.as_str().unwrap_or_default().to_owned(),
            arguments: match arguments {
                Value::Null => "{}".to_owned(),
                Value::String(text) => text.clone(),
                other => sorted(other.clone()).to_string(),
            },
        }
    }

    /// What ties the result to the call. Gemini may give none.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// The tool's name, which the model may have made up.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as the model wrote them, which may not be valid JSON.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }
}

/// The model's side of one exchange.
#[derive(Default)]
pub(super) struct Said {
    /// As the next request must repeat them, with reasoning and its signatures untouched.
    pub(super) messages: Vec<Value>,
    pub(super) text: String,
    pub(super) calls: Vec<ToolCall>,
    /// Whether the last call was cut off, though its arguments look whole.
    pub(super) cut_off: bool,
}

impl Provider {
    /// The tool calls in a reply, for a host that runs them its own way: at the same time, or after
    /// asking the person. [`results`](Self::results) writes the outcomes.
    ///
    /// It takes and refuses the same replies as [`answer`](Self::answer).
    pub fn calls(self, reply: &Value) -> Result<Vec<ToolCall>, Error> {
        self.read(reply).map(|said| said.calls)
    }

    pub(super) fn read(self, reply: &Value) -> Result<Said, Error> {
        let said = match self {
            _ if !reply["error"].is_null() => None,
            Self::OpenAiChat => chat(reply.pointer("/choices/0/message").unwrap_or(reply)),
            Self::OpenAiResponses => responses(reply.get("output").unwrap_or(reply)),
            Self::Anthropic => anthropic(reply),
            Self::Gemini => gemini(reply.pointer("/candidates/0/content").unwrap_or(reply)),
        };
        said.ok_or_else(|| self.unreadable(reply))
    }

    fn unreadable(self, reply: &Value) -> Error {
        let places = [
            "/error/message",
            "/error",
            "/promptFeedback/blockReason",
            "/candidates/0/finishReason",
        ];
        if let Some(reason) = places.iter().find_map(|place| reply.pointer(place)?.as_str()) {
            let reason: String = reason.chars().take(MAX_REPEATED).collect();
            return Error::failed(format_args!("The model gave no reply: {}", one_line(&reason)));
        }
        let expected = match self {
            Self::OpenAiChat => "`choices[0].message`",
            Self::OpenAiResponses => "`output` list",
            Self::Anthropic => "`content` list",
            Self::Gemini => "`candidates[0].content.parts`",
        };
        Error::invalid(format!("That is not a reply from {self}: it has no {expected}."))
    }
}

fn chat(message: &Value) -> Option<Said> {
    let mut fields = message.as_object()?.clone();
    let calls = fields.remove("tool_calls");
    let is_other_api = message["type"] == "message";
    if is_other_api
        || (calls.is_none() && !fields.contains_key("content") && message["role"] != "assistant")
    {
        return None;
    }
    let content = &message["content"];
    let text = content.as_str().or(message["refusal"].as_str()).map(str::to_owned);
    let text = text.unwrap_or_else(|| joined(list(content).iter().map(|part| &part["text"])));
    let mut said = Said { text, ..Said::default() };

    // Compatible servers leave out IDs and send arguments as objects, and then refuse both.
    let mut repeated = Vec::new();
    for (at, given) in calls.iter().flat_map(list).filter(|call| call.is_object()).enumerate() {
        let function = given.get("function").unwrap_or(&given["custom"]);
        let mut call = ToolCall::new(&given["id"], &function["name"], &function["arguments"]);
        let mut given = given.clone();
        given["id"] = call.id.get_or_insert_with(|| format!("call_{at}")).as_str().into();
        if given["type"] != "custom" {
            given["type"] = "function".into();
            given["function"] = json!({ "name": call.name, "arguments": call.arguments });
        }
        repeated.push(given);
        said.calls.push(call);
    }
    // An empty list of calls is refused in a request, and so is a message with nothing in it.
    if !repeated.is_empty() {
        fields.insert("tool_calls".into(), repeated.into());
    } else if said.text.is_empty() {
        return Some(said);
    } else if content.is_null() {
        fields.insert("content".into(), said.text.as_str().into());
    }
    fields.insert("role".into(), "assistant".into());
    said.messages.push(fields.into());
    Some(said)
}

fn responses(output: &Value) -> Option<Said> {
    let items = output.as_array()?;
    let parts = of_type(items, "message").flat_map(|message| list(&message["content"]));
    let call = |item: &Value| ToolCall::new(&item["call_id"], &item["name"], &item["arguments"]);
    Some(Said {
        messages: items.clone(),
        text: joined(parts.map(|part| part.get("text").unwrap_or(&part["refusal"]))),
        calls: of_type(items, "function_call").map(call).collect(),
        cut_off: false,
    })
}

fn anthropic(reply: &Value) -> Option<Said> {
    let blocks = reply["content"].as_array()?;
    let message = (!blocks.is_empty()).then(|| json!({ "role": "assistant", "content": blocks }));
    let call = |block: &Value| ToolCall::new(&block["id"], &block["name"], &block["input"]);
    Some(Said {
        messages: message.into_iter().collect(),
        text: joined(of_type(blocks, "text").map(|block| &block["text"])),
        calls: of_type(blocks, "tool_use").map(call).collect(),
        cut_off: reply["stop_reason"] == "max_tokens"
            && blocks.last().is_some_and(|block| block["type"] == "tool_use"),
    })
}

fn gemini(content: &Value) -> Option<Said> {
    // With nothing to add after a tool's result, Gemini sends a role and no parts.
    let parts = content["parts"].as_array().map(Vec::as_slice);
    let parts = parts.or((content["role"] == "model").then_some(&[]))?;
    let message = (!parts.is_empty()).then(|| json!({ "role": "model", "parts": parts }));
    let call = |call: &Value| ToolCall::new(&call["id"], &call["name"], &call["args"]);
    let calls = parts.iter().map(|part| &part["functionCall"]).filter(|call| call.is_object());
    Some(Said {
        messages: message.into_iter().collect(),
        text: joined(parts.iter().filter(|part| part["thought"] != true).map(|part| &part["text"])),
        calls: calls.map(call).collect(),
        cut_off: false,
    })
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn of_type<'a>(items: &'a [Value], name: &'a str) -> impl Iterator<Item = &'a Value> {
    items.iter().filter(move |item| item["type"] == name)
}

fn joined<'a>(texts: impl Iterator<Item = &'a Value>) -> String {
    texts.filter_map(Value::as_str).collect()
}
