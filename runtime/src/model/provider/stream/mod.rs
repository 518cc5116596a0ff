//! Puts a streamed response together, so that calls and stops are read in one way only.

mod anthropic;
mod chat;
mod gathered;
mod gemini;
mod responses;

use super::Provider;
use super::said::{list, no_reply};
use crate::value::error::Error;
use gathered::{Gathered, MAX_BYTES, MAX_VALUES, values_in};
use serde_json::{Value, json};
use std::fmt;

/// Puts the events of a streamed response together into the body that the provider would have sent
/// whole. It is for a client of your own; an `Endpoint` does this itself.
///
/// ```
/// use selfknow::Provider;
///
/// let mut request = serde_json::json!({ "messages": [] });
/// let mut stream = Provider::OpenAiChat.stream(&mut request);
/// assert_eq!(request["stream"], true);
///
/// assert_eq!(stream.push(r#"{"choices": [{"delta": {"content": "Hel"}}]}"#)?, "Hel");
/// stream.push(r#"{"choices": [{"delta": {"content": "lo."}, "finish_reason": "stop"}]}"#)?;
/// assert_eq!(stream.finish()?["choices"][0]["message"]["content"], "Hello.");
/// # Ok::<(), selfknow::Error>(())
/// ```
pub struct ResponseStream {
    format: Box<dyn Format>,
    gathered: Gathered,
    failure: Option<Error>,
}

trait Format: Send + Sync {
    fn add(&mut self, event: Value, gathered: &mut Gathered);

    /// `None` if the response has not ended.
    fn into_body(self: Box<Self>, gathered: &Gathered) -> Option<Value>;
}

impl Provider {
    /// Makes the request ask for a stream, and gives what reads it. Gemini is asked by the address:
    /// post to `MODEL:streamGenerateContent?alt=sse`.
    pub fn stream(self, request: &mut Value) -> ResponseStream {
        if let Some(fields) = request.as_object_mut().filter(|_| self != Self::Gemini) {
            fields.insert("stream".into(), true.into());
            if self == Self::OpenAiChat {
                fields.entry("stream_options").or_insert_with(|| json!({ "include_usage": true }));
            }
        }
        let format: Box<dyn Format> = match self {
            Self::OpenAiChat => Box::new(chat::Completion::default()),
            Self::OpenAiResponses => Box::new(responses::Response::default()),
            Self::Anthropic => Box::new(anthropic::Message::default()),
            Self::Gemini => Box::new(gemini::Generation::default()),
        };
        ResponseStream { format, gathered: Gathered::default(), failure: None }
    }
}

impl ResponseStream {
    /// Takes the `data` of one server-sent event, and gives the words that it adds to the answer.
    /// They have not been checked, so hand them to [`Turn::follow`](crate::Turn::follow).
    ///
    /// It fails for good if the event tells of a failure or is not JSON, or once the response is
    /// over 8 MiB or 200,000 values.
    pub fn push(&mut self, data: &str) -> Result<&str, Error> {
        self.gathered.words.clear();
        if self.failure.is_none() && !self.gathered.is_over {
            self.failure = self.read(data.trim()).err();
        }
        self.failure.clone().map_or(Ok(&self.gathered.words), Err)
    }

    /// Whether the event that ends the stream has come. Gemini has none.
    pub fn is_over(&self) -> bool {
        self.gathered.is_over
    }

    /// The bytes of words, reasoning and calls so far. A stream in which this does not grow has stalled.
    pub fn size(&self) -> usize {
        self.gathered.bytes
    }

    /// The whole response. It fails if the stream broke off, so no call of half a reply can run.
    pub fn finish(self) -> Result<Value, Error> {
        self.failure.map_or(Ok(()), Err)?;
        let body = self.format.into_body(&self.gathered);
        body.ok_or_else(|| Error::failed("The model's stream ended before its reply did."))
    }

    fn read(&mut self, data: &str) -> Result<(), Error> {
        if data.is_empty() || data == "[DONE]" {
            self.gathered.is_over = !data.is_empty();
            return Ok(());
        }
        within_limits(data.len(), values_in(data))?;
        let event: Value = data.parse().map_err(|cause| {
            Error::failed(format!("The model's stream has an event that is not JSON: {cause}."))
        })?;
        if let Some(reason) = failure_in(&event) {
            return Err(no_reply(&reason));
        }
        self.format.add(event, &mut self.gathered);
        within_limits(self.gathered.bytes, self.gathered.values)
    }
}

fn within_limits(bytes: usize, values: usize) -> Result<(), Error> {
    if bytes <= MAX_BYTES && values <= MAX_VALUES {
        return Ok(());
    }
    let limit = MAX_BYTES >> 20;
    Err(Error::failed(format!("The model's answer is over {limit} MiB or {MAX_VALUES} values.")))
}

fn failure_in(event: &Value) -> Option<String> {
    let parts = list(&event["candidates"][0]["content"]["parts"]);
    if parts.iter().any(|part| part["functionCall"]["willContinue"] == true) {
        return Some("A call came in pieces; do not set `streamFunctionCallArguments`.".to_owned());
    }
    let nested = [&event["error"], &event["response"]["error"], &event["choices"][0]["error"]];
    let error = nested.into_iter().find(|error| !error.is_null());
    let error = error.or((event["type"] == "error").then_some(event))?;
    let message = error["message"].as_str().or(error.as_str());
    Some(message.map_or_else(|| error.to_string(), str::to_owned))
}

impl fmt::Debug for ResponseStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("ResponseStream");
        debug.field("size", &self.size()).field("is_over", &self.is_over()).finish_non_exhaustive()
    }
}
