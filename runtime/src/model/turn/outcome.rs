//! What came of a turn.

use super::Turn;
use crate::model::provider::{Stop, ToolCall};
use crate::model::verify::Finding;
use crate::text::{code, listed};
use crate::value::error::Error;
use crate::value::reply::{NOTHING_TO_SAY, Reply};
use serde_json::Value;

/// What came of a [`Turn`].
#[derive(Clone, Debug)]
pub struct Outcome {
    reply: Reply,
    stop: Stop,
    findings: Vec<Finding>,
    calls: Vec<(ToolCall, Result<Reply, Error>)>,
    messages: Vec<Value>,
}

impl Outcome {
    /// What to send the person: the answer, and the files that tools made. It is never empty: a
    /// turn that stopped short says so, and names the tools that had already changed something.
    ///
    /// It is [ephemeral](Reply::ephemeral) if any tool's reply was, as the model may repeat that.
    pub fn reply(&self) -> &Reply {
        &self.reply
    }

    /// Why the turn is over.
    pub fn stop(&self) -> Stop {
        self.stop
    }

    /// What is [still wrong](crate::View::verify) with the answer after the model was asked to mend
    /// it. The reply has a note for each.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Each call with its outcome, in order.
    pub fn calls(&self) -> &[(ToolCall, Result<Reply, Error>)] {
        &self.calls
    }

    /// This turn in the provider's format, with a result for every call, for
    /// [`Turn::with_earlier`]. It is empty if the model never answered, as the person's message
    /// may be what was refused.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }
}

impl Turn {
    /// What has come of the turn so far. Before it is over, its stop is [`Stop::Failed`].
    pub fn outcome(&self) -> Outcome {
        let stop = self.progress.stop.unwrap_or(Stop::Failed);
        let reply = self.reply(stop);
        Outcome {
            messages: self.own_messages(&reply),
            findings: self.progress.findings.clone(),
            calls: self.progress.calls.clone(),
            reply,
            stop,
        }
    }

    fn reply(&self, stop: Stop) -> Reply {
        let progress = &self.progress;
        let results = || progress.calls.iter().filter_map(|(_, outcome)| outcome.as_ref().ok());
        // Words that came with calls were on the way to an answer, and have not been checked.
        let is_answer = !matches!(stop, Stop::Failed | Stop::OutOfSteps);
        let text = Some(progress.text.trim()).filter(|text| is_answer && !text.is_empty());
        let mut reply = text.map_or_else(Reply::default, Reply::new);
        // The model does not get to pass this one on.
        let last_word = results().filter(|result| result.ends_turn()).flat_map(Reply::parts);
        reply = last_word.cloned().fold(reply, Reply::with_part);
        reply = results().flat_map(Reply::files).cloned().fold(reply, Reply::with_file);
        reply = progress.findings.iter().fold(reply, |reply, it| reply.with_note(&it.to_string()));
        reply = match self.notice(stop) {
            Some(notice) => reply.with_note(&notice),
            None if reply == Reply::default() => Reply::new(NOTHING_TO_SAY),
            None => reply,
        };
        if results().any(Reply::is_ephemeral) { reply.ephemeral() } else { reply }
    }

    fn notice(&self, stop: Stop) -> Option<String> {
        let notice = match stop {
            Stop::Done | Stop::EndedByTool => return None,
            Stop::OutOfSteps => "This took too many steps, so I stopped.",
            Stop::CutOff => "My answer was cut off.",
            Stop::Filtered => "My model's filter stopped this answer.",
            Stop::Failed => "Something went wrong before I could answer.",
        };
        let done = self.progress.calls.iter().filter(|(_, outcome)| outcome.is_ok());
        let tools = done.filter_map(|(call, _)| self.view.find_tool(call.name()).ok());
        let mut changes: Vec<_> =
            tools.filter(|it| !it.read_only && !it.hidden).map(|it| code(&it.name)).collect();
        changes.sort();
        changes.dedup();
        Some(match changes.is_empty() {
            true => notice.to_owned(),
            false => format!("{notice} I had already run {}.", listed(&changes, "and")),
        })
    }

    fn own_messages(&self, reply: &Reply) -> Vec<Value> {
        let progress = &self.progress;
        if progress.messages.len() == progress.first_answer {
            return Vec::new();
        }
        let mut messages =
            [&progress.messages[progress.first_own..], &self.closing_results()].concat();
        // Some servers refuse a person's message right after a result.
        if messages
            .last()
            .is_some_and(|last| last["role"] != "assistant" && last["role"] != "model")
        {
            let text = Some(reply.text()).filter(|text| !text.trim().is_empty());
            messages.push(self.provider.own_message(text.as_deref().unwrap_or(NOTHING_TO_SAY)));
        }
        messages
    }
}
