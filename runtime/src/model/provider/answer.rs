//! From a model's reply to what goes back, in one call.

use super::{CallIds, Ending, Provider, Stop, ToolCall};
use crate::bot::view::View;
use crate::bot::view_guards::Consent;
use crate::model::running::{AFTER_THE_END, Batch};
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
    ending: Ending,
}

impl Provider {
    /// Runs the tool calls in a model's reply, in order, except that neighbouring read-only calls run
    /// side by side. `reply` is the whole body of the response, or just the model's message (for
    /// OpenAI Responses, the `output` list), which cannot say whether it was cut off.
    ///
    /// A call that is unknown, refused, malformed or failed gets an error result, which the model
    /// can act on. So does each call of a reply that was not finished, and each after one that
    /// ended the turn or past the [most calls](crate::Builder::max_calls); those do not run.
    ///
    /// A call that needs approval, as a `destructive` one does, has not run either. Its outcome
    /// among [`Answer::calls`] has the [question](Error::confirmation) to put to the person.
    ///
    /// This fails, with the provider's reason, if the generation failed or `reply` holds no message.
    pub async fn answer(self, view: &View, reply: &Value) -> Result<Answer, Error> {
        let said = self.read(reply, &mut CallIds::default(), None)?.unless_void()?;
        let (mut outcomes, mut objection) =
            (Vec::new(), said.ending.objection().map(str::to_owned));
        while objection.is_none() && outcomes.len() < said.calls.len() {
            match Batch::first_of(view, &said.calls[outcomes.len()..], outcomes.len()) {
                Ok(batch) => {
                    let ran = batch.run(Consent::ToAsk).await;
                    let has_ended = ran.iter().flatten().any(Reply::ends_turn);
                    objection = has_ended.then(|| AFTER_THE_END.to_owned());
                    outcomes.extend(ran);
                }
                Err(too_many) => objection = Some(too_many),
            }
        }
        outcomes.resize(said.calls.len(), Err(Error::invalid(objection.unwrap_or_default())));
        let calls: Vec<_> = said.calls.into_iter().zip(outcomes).collect();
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
    ///
    /// Where a result can hold only text, its pictures and files follow the results. Text past
    /// 200,000 bytes of one outcome is cut, and a note says so.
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
    fn ends_turn(&self) -> bool {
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
