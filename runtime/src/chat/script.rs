//! A model that does as it is told, for tests.

use crate::dispatch::lock;
use crate::model::chat_model::ChatModel;
use crate::model::provider::Provider;
use crate::model::turn::Model;
use crate::value::error::Error;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

/// A model for tests, which answers each request with its next step. Clones share the steps and
/// what was asked. It also serves a [`Turn`](crate::Turn) for [`Provider::OpenAiChat`], by reference.
///
/// ```
/// use selfknow::{Bot, Caller, Chat, Script};
/// use serde_json::json;
///
/// /// Find the person's latest order.
/// #[selfknow::tool(read_only)]
/// fn find_order() -> &'static str { "A-99812" }
///
/// # pollster::block_on(async {
/// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
/// let script = Script::new().calls("find_order", json!({})).says("It has shipped.").says("A-99812.");
/// let chat = Chat::new(script.clone());
///
/// assert_eq!(chat.answer(&view, "Where is my order?").await?.text(), "It has shipped.");
/// chat.answer(&view, "What is its number?").await?;
/// assert!(script.requests()[2].contains("tool: A-99812"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Script(Arc<Mutex<Play>>);

#[derive(Debug, Default)]
struct Play {
    steps: VecDeque<Result<Value, Error>>,
    requests: Vec<String>,
}

impl Script {
    /// A script with no steps. A request past its last step fails.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a step in which the model answers.
    pub fn says(self, text: impl Into<String>) -> Self {
        self.then(Ok(json!({ "content": text.into() })))
    }

    /// Adds a step in which it calls a tool. `arguments` is a JSON object, or the text of one.
    pub fn calls(self, tool: &str, arguments: impl Into<Value>) -> Self {
        let call = json!({ "function": { "name": tool, "arguments": arguments.into() } });
        self.then(Ok(json!({ "tool_calls": [call] })))
    }

    /// Adds a step in which the request fails with this message.
    pub fn fails(self, message: &str) -> Self {
        self.then(Err(Error::failed(message)))
    }

    /// Each request so far, as text. A message starts a line with `system:`, `user:`, `assistant:`
    /// or `tool:`, and a call reads as `name(arguments)`.
    pub fn requests(&self) -> Vec<String> {
        lock(&self.0).requests.clone()
    }

    fn then(self, step: Result<Value, Error>) -> Self {
        lock(&self.0).steps.push_back(step);
        self
    }
}

impl ChatModel for Script {
    fn provider(&self) -> Provider {
        Provider::OpenAiChat
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        let mut play = lock(&self.0);
        play.requests.push(Vec::from_iter(list(&request["messages"]).map(as_text)).join("\n"));
        let number = play.requests.len();
        let message = play.steps.pop_front().unwrap_or_else(|| {
            Err(Error::failed(format!("The script has no step for request {number}; add one.")))
        })?;
        Ok(json!({ "choices": [{ "message": message }] }))
    }
}

impl Model for &Script {
    async fn respond(&mut self, request: Value) -> Result<Value, Error> {
        self.send(request).await
    }
}

fn as_text(message: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let block =
        |it: &Value| it.get("text").map_or_else(|| format!("[{}]", text(&it["type"])), text);
    let call = |it: &Value| {
        format!("{}({})", text(&it["function"]["name"]), text(&it["function"]["arguments"]))
    };
    let whole = Some(text(&message["content"])).filter(|it| !it.is_empty());
    let lines = whole.into_iter().chain(list(&message["content"]).map(block));
    let lines = Vec::from_iter(lines.chain(list(&message["tool_calls"]).map(call)));
    format!("{}: {}", text(&message["role"]), lines.join("\n"))
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
