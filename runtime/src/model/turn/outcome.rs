//! What came of a turn.

use super::Turn;
use crate::model::provider::{Stop, ToolCall};
use crate::model::verify::Finding;
use crate::text::code;
use crate::text::language::say;
use crate::value::confirmation::Confirmation;
use crate::value::error::Error;
use crate::value::reply::{NOTHING_TO_SAY, Part, Reply};
use serde_json::Value;

/// What came of a [`Turn`].
#[derive(Clone, Debug)]
pub struct Outcome {
    reply: Reply,
    stop: Stop,
    findings: Vec<Finding>,
    calls: Vec<(ToolCall, Result<Reply, Error>)>,
    messages: Vec<Value>,
    confirmation: Option<Confirmation>,
    error: Option<Error>,
}

impl Outcome {
    /// What to send the person: the answer, with the files, embeds and buttons that tools made.
    /// It is never empty. A turn that waits has only its question. One that stopped short says so,
    /// and names the tools that had already changed something.
    ///
    /// It is [ephemeral](Reply::ephemeral) if any tool's reply was, as the model may repeat that, in
    /// its answer or in the arguments that a question shows.
    pub fn reply(&self) -> &Reply {
        &self.reply
    }

    /// Why the turn is over.
    pub fn stop(&self) -> Stop {
        self.stop
    }

    /// What the person must approve or decline, if the turn [waits](Stop::Waiting).
    pub fn confirmation(&self) -> Option<&Confirmation> {
        self.confirmation.as_ref()
    }

    /// What the last [`run`](Turn::run) failed with, if it did.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// What is [still wrong](crate::View::verify) with the answer after the model was asked to mend
    /// it. The reply has a note for each.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Each call with its outcome, in order; after [`Turn::restore`], those since then.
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
        let stop = self.stop();
        let reply = self.reply(stop);
        Outcome {
            messages: self.own_messages(&reply),
            findings: self.progress.findings.clone(),
            calls: self.progress.calls.clone(),
            confirmation: self.progress.waiting.clone(),
            error: self.progress.error.clone(),
            reply,
            stop,
        }
    }

    pub(super) fn reply(&self, stop: Stop) -> Reply {
        let progress = &self.progress;
        // Nothing of the model's stands beside the question, so nothing can explain it away.
        if let Some(waiting) = &progress.waiting {
            // Its arguments may repeat what was private.
            let question = waiting.reply();
            return if progress.kept.is_ephemeral() { question.ephemeral() } else { question };
        }
        // Words that came with calls were on the way to an answer, and have not been checked.
        let is_answer = !matches!(stop, Stop::Failed | Stop::OutOfSteps);
        let text = Some(progress.text.trim()).filter(|text| is_answer && !text.is_empty());
        let reply = match text {
            Some(text) => progress
                .kept
                .parts()
                .iter()
                .cloned()
                .fold(Reply::new(text), Reply::with_part)
                .with_gifts_of(&progress.kept),
            None => progress.kept.clone(),
        };
        let reply =
            progress.findings.iter().fold(reply, |reply, it| reply.with_note(&it.to_string()));
        match self.notice(stop) {
            Some(notice) => reply.with_note(&notice),
            None if reply.to_string().trim().is_empty() && reply.files().is_empty() => {
                reply.with_part(Part::text(say!(self.view.language(), "Done.")))
            }
            None => reply,
        }
    }

    fn notice(&self, stop: Stop) -> Option<String> {
        let language = self.view.language();
        let notice = match stop {
            Stop::Done | Stop::EndedByTool | Stop::Waiting => return None,
            Stop::OutOfSteps => say!(language, "This took too many steps, so I stopped."),
            Stop::CutOff => say!(language, "My answer was cut off."),
            Stop::Filtered => say!(language, "My model's filter stopped this answer."),
            Stop::Failed => say!(language, "Something went wrong before I could answer."),
        };
        let changes: Vec<_> = self.progress.changes.iter().map(|name| code(name)).collect();
        Some(match changes.is_empty() {
            true => notice,
            false => say!(
                language,
                "{notice} I had already run {names}.",
                notice,
                names = language.all_of(&changes)
            ),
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
