//! What came of a turn.

use super::Turn;
use crate::model::deeds::receipt::{receipt, without_imitations};
use crate::model::deeds::{Deed, words};
use crate::model::provider::{Stop, ToolCall};
use crate::model::verify::Finding;
use crate::text::code;
use crate::text::language::say;
use crate::value::confirmation::Confirmation;
use crate::value::error::Error;
use crate::value::reply::{NOTHING_TO_SAY, Part, Reply};
use crate::value::usage::Usage;
use serde_json::Value;

/// What came of a [`Turn`].
#[derive(Clone, Debug)]
pub struct Outcome {
    reply: Reply,
    stop: Stop,
    deeds: Vec<Deed>,
    findings: Vec<Finding>,
    calls: Vec<(ToolCall, Result<Reply, Error>)>,
    messages: Vec<Value>,
    confirmation: Option<Confirmation>,
    error: Option<Error>,
    check_error: Option<Error>,
    usage: Usage,
}

impl Outcome {
    /// What to send the person: the answer, with the files, embeds and buttons that tools made.
    /// It is never empty. A turn that waits has only its question. One that stopped short says so,
    /// and names the tools that had already changed something.
    ///
    /// Each [deed](Self::deeds) that did not happen is a note in its text, whatever the model wrote.
    /// Those that did are its [receipt](Reply::receipt).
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

    /// Each call to a tool that is not `read_only`, with what came of it, in order.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Fate, Part, Provider, Script};
    ///
    /// /// Ban a member.
    /// #[selfknow::command(tool, owner_only)]
    /// fn ban() {}
    ///
    /// # pollster::block_on(async {
    /// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
    /// let mut turn = view.turn(Provider::OpenAiChat).with_parts([Part::text("Ban Bob.")]);
    /// let outcome = turn.run(&Script::new().calls("ban", "{}").says("He is gone.")).await?;
    /// assert_eq!(outcome.deeds()[0].fate(), Fate::Refused);
    /// assert_eq!(outcome.reply().text(), "He is gone.\n[Not done: /ban (the bot's owner only).]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// # }).unwrap();
    /// ```
    pub fn deeds(&self) -> &[Deed] {
        &self.deeds
    }

    /// The tokens of all its requests, those of a review and of a backup too; after
    /// [`Turn::restore`], of those since then.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// Why a [check](Turn::with_check) or the [review](Turn::with_review) gave no verdict, if one did
    /// not. The reply went out without it, and the cause was logged.
    pub fn check_error(&self) -> Option<&Error> {
        self.check_error.as_ref()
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

    /// This turn in the format that it was started in, with a result for every call, for
    /// [`Turn::with_earlier`]. It is empty if the model never answered, as the person's message
    /// may be what was refused.
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }
}

impl Turn {
    /// What has come of the turn so far. Before it is over, its stop is [`Stop::Failed`].
    pub fn outcome(&self) -> Outcome {
        let deeds = self.deeds(0);
        let reply = self.reply(&deeds);
        Outcome {
            messages: self.at_home(self.own_messages(&reply)),
            usage: self.usage(),
            findings: self.answer_so_far().1.to_vec(),
            calls: self.state.calls.clone(),
            confirmation: self.state.waiting.clone(),
            error: self.state.error.clone(),
            check_error: self.state.check_error.clone(),
            stop: self.stop(),
            deeds,
            reply,
        }
    }

    pub(crate) fn usage(&self) -> Usage {
        self.meter.read()
    }

    /// The model's words for the person, what is wrong with them, and the stop that they came to.
    fn answer_so_far(&self) -> (&str, &[Finding], Stop) {
        let state = &self.state;
        match (self.stop(), &state.faulted) {
            (Stop::Waiting, _) => ("", &[], Stop::Waiting),
            (
                Stop::Failed | Stop::OutOfSteps | Stop::CutOff | Stop::Filtered,
                Some((text, findings)),
            ) => (text, findings, Stop::Done),
            // Words that came with calls were on the way to an answer, and have not been checked.
            (stop @ (Stop::Failed | Stop::OutOfSteps), _) => ("", &[], stop),
            (stop, _) => (&state.text, &state.findings, stop),
        }
    }

    pub(super) fn reply(&self, deeds: &[Deed]) -> Reply {
        let (state, scene) = (&self.state, self.view.spoken());
        let (text, findings, stop) = self.answer_so_far();
        let reply = match (&state.waiting, text.trim()) {
            // Nothing of the model's stands beside the question, so nothing can explain it away. Its
            // arguments may repeat what was private.
            (Some(waiting), _) if state.kept.is_ephemeral() => waiting.reply().ephemeral(),
            (Some(waiting), _) => waiting.reply(),
            (None, "") => state.kept.clone(),
            (None, text) => {
                let (own, parts) = (Reply::new(without_imitations(text)), state.kept.parts());
                parts.iter().cloned().fold(own, Reply::with_part).with_gifts_of(&state.kept)
            }
        };
        let notes = findings.iter().map(Finding::to_string).chain(self.notice(stop));
        let reply =
            notes.chain(words::notes(deeds, scene)).fold(reply, |it, note| it.with_note(&note));
        let is_empty = reply.to_string().trim().is_empty() && reply.files().is_empty();
        let reply = if is_empty {
            reply.with_part(Part::text(say!(self.view.language(), "Done.")))
        } else {
            reply
        };
        reply.with_receipt(
            receipt(deeds, scene).map(|line| state.diffs.before(line, self.view.language())),
        )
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
        let changes = Vec::from_iter(self.changes().iter().map(|name| code(name)));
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
        let state = &self.state;
        if state.messages.len() == state.first_answer {
            return Vec::new();
        }
        let mut messages = [&state.messages[state.first_own..], &self.closing_results()].concat();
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
