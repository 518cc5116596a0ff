//! From a model's reply to what goes back, in one call.

use super::{CallIds, Ending, Provider, Stop, ToolCall};
use crate::bot::view::View;
use crate::value::attachment::Attachment;
use crate::value::error::Error;
use crate::value::reply::Reply;
use serde_json::Value;

pub(crate) const AFTER_THE_END: &str = "An earlier call ended the turn, so this one was not run.";

/// What came of a model's reply. See [`Provider::answer`].
#[derive(Clone, Debug)]
pub struct Answer {
    messages: Vec<Value>,
    text: String,
    calls: Vec<(ToolCall, Result<Reply, Error>)>,
    files: Vec<Attachment>,
    ending: Ending,
}

impl Provider {
    /// Runs the tool calls in a model's reply, one after another. `reply` is the whole body of the
    /// response, or just the model's message (for OpenAI Responses, the `output` list), which
    /// cannot say whether it was cut off.
    ///
    /// A call that is unknown, refused, malformed or failed gets an error result, which the model
    /// can act on. So does each call of a reply that was not finished, and each after one that
    /// ended the turn; those do not run.
    ///
    /// This fails, with the provider's reason, if the generation failed or `reply` holds no message.
    pub async fn answer(self, view: &View, reply: &Value) -> Result<Answer, Error> {
        let said = self.read(reply, &mut CallIds::default(), false)?.unless_void()?;
        let (mut calls, mut objection) = (Vec::new(), said.ending.objection());
        for call in said.calls {
            let outcome = match objection {
                None => view.call(call.name(), call.arguments()).await,
                Some(objection) => Err(Error::invalid(objection)),
            };
            if outcome.as_ref().is_ok_and(Reply::ends_turn) {
                objection = Some(AFTER_THE_END);
            }
            calls.push((call, outcome));
        }
        let replies = calls.iter().filter_map(|(_, outcome)| outcome.as_ref().ok());
        Ok(Answer {
            messages: said.messages.into_iter().chain(self.results(&calls)).collect(),
            text: said.text,
            files: replies.flat_map(Reply::files).cloned().collect(),
            ending: said.ending,
            calls,
        })
    }
}

impl Answer {
    /// What to append to the conversation: the model's own message, then the results of its calls.
    ///
    /// The model's reasoning and signatures are untouched. Missing or repeated IDs and malformed
    /// arguments are replaced, as servers would refuse them. A tool that returns nothing answers
    /// `Done.`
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

    /// Whether to stop asking the model: it called no tool and did not pause, or a tool ended the turn.
    pub fn is_final(&self) -> bool {
        (self.calls.is_empty() && self.ending != Ending::Paused) || self.ends_turn()
    }

    /// Why the model stopped; `None` if it expects to be asked again.
    pub fn stop(&self) -> Option<Stop> {
        match self.ending {
            Ending::CutOff => Some(Stop::CutOff),
            Ending::Filtered => Some(Stop::Filtered),
            _ if self.ends_turn() => Some(Stop::EndedByTool),
            _ => self.is_final().then_some(Stop::Done),
        }
    }
}
