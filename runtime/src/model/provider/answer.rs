//! From a model's reply to what goes back, in one call.

use super::{Provider, ToolCall, sorted};
use crate::bot::view::View;
use crate::value::attachment::Attachment;
use crate::value::error::Error;
use crate::value::reply::Reply;
use serde_json::Value;

/// What came of a model's reply. See [`Provider::answer`].
#[derive(Clone, Debug)]
pub struct Answer {
    messages: Vec<Value>,
    text: String,
    calls: Vec<(ToolCall, Result<Reply, Error>)>,
    files: Vec<Attachment>,
}

impl Provider {
    /// Runs the tool calls in a model's reply, one after another. `reply` is the whole body of the
    /// response, or just the model's message (for OpenAI Responses, the `output` list).
    ///
    /// A call that is unknown, refused, malformed or failed gets an error result, which the model
    /// can act on. This fails only if `reply` holds no message, as when it is the provider's error.
    pub async fn answer(self, view: &View, reply: &Value) -> Result<Answer, Error> {
        let said = self.read(reply)?;
        let whole = said.calls.len() - usize::from(said.cut_off);
        let mut calls = Vec::new();
        for (at, call) in said.calls.into_iter().enumerate() {
            let outcome = match at < whole {
                true => view.call(call.name(), call.arguments()).await,
                false => Err(Error::invalid(
                    "The reply reached its length limit inside this call, so it was not run; send \
                     less at a time.",
                )),
            };
            calls.push((call, outcome));
        }
        let replies = calls.iter().filter_map(|(_, outcome)| outcome.as_ref().ok());
        Ok(Answer {
            messages: said.messages.into_iter().map(sorted).chain(self.results(&calls)).collect(),
            text: said.text,
            files: replies.flat_map(Reply::files).cloned().collect(),
            calls,
        })
    }
}

impl Answer {
    /// What to append to the conversation: the model's own message, then the results of its calls.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }

    /// What the model said to the person, without its reasoning. It may be empty.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The files that tools made for the person.
    pub fn files(&self) -> &[Attachment] {
        &self.files
    }

    /// Each call with its outcome.
    pub fn calls(&self) -> &[(ToolCall, Result<Reply, Error>)] {
        &self.calls
    }

    /// Whether a tool [ended the turn](Reply::end_turn).
    pub fn ends_turn(&self) -> bool {
        self.calls.iter().any(|(_, outcome)| outcome.as_ref().is_ok_and(Reply::ends_turn))
    }

    /// Whether to stop asking the model: it called no tool, or a tool ended the turn.
    pub fn is_final(&self) -> bool {
        self.calls.is_empty() || self.ends_turn()
    }
}
