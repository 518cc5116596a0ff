//! Reads what a model sent, and makes it fit to be sent back.

use super::calls::{CallIds, ToolCall};
use super::ending::Ending;
use super::tags::{Thought, without_thought};
use super::{Provider, sorted};
use crate::text::{clipped, one_line};
use crate::value::error::Error;
use serde_json::{Value, json};

/// How much of a provider's own error message is repeated.
const MAX_REPEATED: usize = 500;

/// The model's side of one exchange.
#[derive(Default)]
pub(crate) struct Said {
    /// As the next request must repeat them, with reasoning and its signatures untouched.
    pub(crate) messages: Vec<Value>,
    pub(crate) text: String,
    pub(crate) calls: Vec<ToolCall>,
    pub(crate) ending: Ending,
    /// The provider's word for the ending.
    pub(crate) reason: String,
    /// Whether it began with a thought that had no opening tag.
    pub(crate) had_bare_thought: bool,
}

impl Said {
    /// Fails for a reply that stopped before it held anything, which would pass for silence.
    pub(super) fn unless_void(self) -> Result<Self, Error> {
        let is_void = self.calls.is_empty() && self.text.trim().is_empty();
        match self.ending {
            Ending::CutOff | Ending::Filtered if is_void => Err(no_reply(&self.reason)),
            _ => Ok(self),
        }
    }
}

impl Provider {
    /// `search` is the name of our search, if the request had it in the provider's own form.
    pub(crate) fn read(
        self,
        reply: &Value,
        ids: &mut CallIds,
        search: Option<&str>,
    ) -> Result<Said, Error> {
        let at = |place| reply.pointer(place).unwrap_or(reply);
        let said = match self {
            _ if !reply["error"].is_null() => return Err(self.unreadable(reply)),
            Self::OpenAiChat => chat(at("/choices/0/message"), ids),
            Self::OpenAiResponses => responses(at("/output"), ids, search),
            Self::Anthropic => anthropic(reply, ids),
            Self::Gemini => gemini(at("/candidates/0/content"), ids),
        };
        let has_calls = said.as_ref().is_some_and(|said| !said.calls.is_empty());
        let (ending, reason) = self.ending(reply, has_calls);
        let said = match (said, ending) {
            (_, Ending::Failed) | (None, Ending::Whole) => return Err(self.unreadable(reply)),
            (said, _) => said.unwrap_or_default(),
        };
        let messages = said.messages.into_iter().map(sorted).collect();
        let text = without_thought(&said.text).to_owned();
        let is_unmarked =
            !matches!(Thought::at_start_of(said.text.trim_start()), Thought::Until(_));
        Ok(Said {
            had_bare_thought: is_unmarked && text.len() < said.text.len(),
            messages,
            text,
            ending,
            reason: clipped(&one_line(reason), MAX_REPEATED),
            ..said
        })
    }

    fn unreadable(self, reply: &Value) -> Error {
        let places = ["/error/message", "/error", "/choices/0/error/message"];
        let message = places.iter().find_map(|place| reply.pointer(place)?.as_str());
        let expected = match (message, self.ending(reply, false), self) {
            (Some(reason), ..) | (_, (Ending::Failed, reason), _) => return no_reply(reason),
            (.., Self::OpenAiChat) => "`choices[0].message`",
            (.., Self::OpenAiResponses) => "`output` list",
            (.., Self::Anthropic) => "`content` list",
            (_, (_, ""), Self::Gemini) => "`candidates[0].content.parts`",
            (_, (_, reason), Self::Gemini) => return no_reply(reason),
        };
        Error::invalid(format!("That is not a reply from {self}: it has no {expected}."))
    }
}

pub(super) fn no_reply(reason: &str) -> Error {
    let reason = one_line(&clipped(reason, MAX_REPEATED));
    Error::failed(format_args!("The model gave no reply: {reason}"))
}

fn chat(message: &Value, ids: &mut CallIds) -> Option<Said> {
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
    for given in calls.iter().flat_map(list).filter(|call| call.is_object()) {
        let function = given.get("function").unwrap_or(&given["custom"]);
        let mut given = given.clone();
        let id = ids.settle(&mut given["id"]);
        let call = ToolCall::new(Some(id), &function["name"], &function["arguments"]);
        if given["type"] != "custom" {
            given["type"] = "function".into();
            given["function"] = json!({ "name": call.name(), "arguments": call.repeatable() });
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

fn responses(output: &Value, ids: &mut CallIds, search: Option<&str>) -> Option<Said> {
    let mut items = output.as_array()?.clone();
    let call = |item: &mut Value| {
        let id = ids.settle(&mut item["call_id"]);
        if item["type"] != "function_call" {
            return ToolCall::new(Some(id), &search.into(), &item["arguments"]);
        }
        let call = ToolCall::new(Some(id), &item["name"], &item["arguments"]);
        item["arguments"] = call.repeatable().into();
        call
    };
    let is_call = |item: &&mut Value| {
        item["type"] == "function_call"
            || (search.is_some()
                && item["type"] == "tool_search_call"
                && item["execution"] != "server")
    };
    let calls = items.iter_mut().filter(is_call).map(call).collect();
    let text = |message: &mut Value| {
        let parts = list(&message["content"]).iter();
        joined(parts.map(|part| part.get("text").unwrap_or(&part["refusal"])))
    };
    let texts = of_type(&mut items, "message").map(text).filter(|text| !text.is_empty());
    let text = texts.collect::<Vec<_>>().join("\n\n");
    // Reasoning that nothing follows is refused in a request.
    while items.pop_if(|item| item["type"] == "reasoning").is_some() {}
    Some(Said { messages: items, text, calls, ..Said::default() })
}

fn anthropic(reply: &Value, ids: &mut CallIds) -> Option<Said> {
    let mut blocks = reply["content"].as_array()?.clone();
    let call = |block: &mut Value| {
        let id = ids.settle(&mut block["id"]);
        let call = ToolCall::new(Some(id), &block["name"], &block["input"]);
        if !block["input"].is_object() {
            block["input"] = call.repeatable().parse().unwrap_or_default();
        }
        call
    };
    let calls = of_type(&mut blocks, "tool_use").map(call).collect();
    let text = joined(of_type(&mut blocks, "text").map(|block| &(*block)["text"]));
    let message = (!blocks.is_empty()).then(|| json!({ "role": "assistant", "content": blocks }));
    Some(Said { messages: message.into_iter().collect(), text, calls, ..Said::default() })
}

fn gemini(content: &Value, ids: &mut CallIds) -> Option<Said> {
    // With nothing to add after a tool's result, Gemini sends a role and no parts.
    let parts = content["parts"].as_array().cloned();
    let mut parts = parts.or((content["role"] == "model").then(Vec::new))?;
    let call = |given: &mut Value| {
        // Calls with no ID are matched to their results by their order.
        let id = given.get_mut("id").filter(|id| id.as_str().is_some_and(|id| !id.is_empty()));
        let call = ToolCall::new(id.map(|id| ids.settle(id)), &given["name"], &given["args"]);
        if let Some(arguments) = given.get_mut("args").filter(|it| !it.is_object()) {
            *arguments = call.repeatable().parse().unwrap_or_default();
        }
        call
    };
    let given = parts.iter_mut().filter_map(|part| part.get_mut("functionCall"));
    let calls = given.filter(|call| call.is_object()).map(call).collect();
    let text = joined(parts.iter().filter(|it| it["thought"] != true).map(|it| &it["text"]));
    let message = (!parts.is_empty()).then(|| json!({ "role": "model", "parts": parts }));
    Some(Said { messages: message.into_iter().collect(), text, calls, ..Said::default() })
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn of_type<'a>(items: &'a mut [Value], name: &'a str) -> impl Iterator<Item = &'a mut Value> {
    items.iter_mut().filter(move |item| item["type"] == name)
}

fn joined<'a>(texts: impl Iterator<Item = &'a Value>) -> String {
    texts.filter_map(Value::as_str).collect()
}
