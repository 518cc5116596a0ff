//! Requests out, responses in.

use super::{Model, Outcome, Step, Turn};
use crate::model::provider::{CallIds, Ending, Said, Stop, is_overflow};
use crate::model::verify::{Finding, findings};
use crate::value::error::Error;
use crate::value::reply::Part;
use serde_json::Value;

impl Turn {
    /// Asks the model and runs its tools until the turn is over.
    ///
    /// An error is for the host, and loses nothing. [`outcome`](Self::outcome) then has a notice
    /// for the person, what the tools did, and messages that can go on; or run the turn again, and
    /// it goes on from where it failed.
    ///
    /// A request that is past the model's context is sent again with less of the history, up to
    /// eight times.
    pub async fn run(&mut self, mut model: impl Model) -> Result<Outcome, Error> {
        let steps = async {
            while let Some(request) = self.request().await? {
                self.hear(model.respond(request).await)?;
            }
            Ok(())
        };
        self.progress.error = steps.await.err();
        self.progress.error.clone().map_or_else(|| Ok(self.outcome()), Err)
    }

    /// The body of the next request, without the model's name; `None` when the turn is over. It
    /// fails if the provider cannot take one of the tools.
    ///
    /// ```
    /// # use {selfknow::{Error, Outcome, Turn}, serde_json::Value};
    /// # async fn post(request: Value) -> Value { request }
    /// async fn drive(mut turn: Turn) -> Result<Outcome, Error> {
    ///     while let Some(request) = turn.request().await? {
    ///         turn.take(&post(request).await).await?;
    ///     }
    ///     Ok(turn.outcome())
    /// }
    /// ```
    pub async fn request(&mut self) -> Result<Option<Value>, Error> {
        self.begin(None).await;
        self.finish_step().await;
        if self.progress.stop.is_none() && self.progress.steps >= self.max_steps {
            self.progress.stop = Some(Stop::OutOfSteps);
        }
        if self.progress.stop.is_some() {
            return Ok(None);
        }
        let tools = self.definitions().map_err(Error::failed)?;
        let about =
            self.budget.as_ref().map_or_else(|| self.view.about(), |it| self.view.about_within(it));
        let system = format!("{}\n\n{about}", self.persona.trim_end());
        let messages = self.progress.messages.clone();
        let request = self.provider.request(system.trim_start(), messages, tools, &self.fields);
        self.report(Step::Asking(&request));
        Ok(Some(request))
    }

    /// Takes the body of the response to the last request, and runs its calls. It fails, and
    /// changes nothing, if that is an error, a failed generation, or silence.
    pub async fn take(&mut self, response: &Value) -> Result<(), Error> {
        self.accept(response)?;
        self.finish_step().await;
        Ok(())
    }

    /// Takes what came of the last request. Its calls run as the next one is asked for.
    pub(crate) fn hear(&mut self, response: Result<Value, Error>) -> Result<(), Error> {
        match response.and_then(|response| self.accept(&response)) {
            Err(error) if is_overflow(&error) && self.make_room() => Ok(()),
            heard => heard,
        }
    }

    async fn finish_step(&mut self) {
        if !self.progress.open.is_empty() {
            self.run_calls().await;
            self.check_reply();
        }
    }

    fn accept(&mut self, response: &Value) -> Result<(), Error> {
        if self.opening.is_some() || self.progress.stop.is_some() || !self.progress.open.is_empty()
        {
            return Err(Error::invalid("The turn expects no response; call `request` first."));
        }
        self.report(Step::Answered(response));
        let said = self.provider.read(
            response,
            &mut CallIds::of(&self.progress.messages),
            self.defers().then(|| self.view.scene().search_tool()).as_deref(),
        )?;
        let Said { messages, text, calls, ending, .. } = said;
        let is_silent = ending == Ending::Whole && calls.is_empty() && text.trim().is_empty();
        if is_silent && !self.may_end_in_silence() {
            return Err(Error::failed("The model said nothing."));
        }
        if !calls.is_empty() && ending == Ending::Whole && !text.trim().is_empty() {
            self.report(Step::Said(&text));
        }
        let progress = &mut self.progress;
        progress.steps += 1;
        progress.messages.extend(messages);
        if !std::mem::replace(&mut progress.is_paused, ending == Ending::Paused) {
            progress.text.clear();
        }
        progress.text += &text;
        progress.open = calls.into();
        match ending {
            Ending::CutOff => progress.stop = Some(Stop::CutOff),
            Ending::Filtered => progress.stop = Some(Stop::Filtered),
            Ending::Whole if progress.open.is_empty() => progress.stop = Some(Stop::Done),
            _ => {}
        }
        if let Some(objection) = ending.objection() {
            self.refuse_calls(objection);
        }
        self.check_reply();
        Ok(())
    }

    /// Models often add nothing to a call that did all that was asked.
    fn may_end_in_silence(&self) -> bool {
        let last = self.progress.calls.last().filter(|_| !self.progress.was_mended);
        let has_acted = last.is_some_and(|(call, outcome)| {
            let changes = self.view.find_tool(call.name()).is_ok_and(|tool| !tool.read_only);
            outcome.as_ref().is_ok_and(|reply| changes || !reply.files().is_empty())
        });
        has_acted || (self.progress.is_paused && !self.progress.text.trim().is_empty())
    }

    pub(super) fn check_reply(&mut self) {
        if matches!(self.progress.stop, None | Some(Stop::Waiting)) {
            return;
        }
        let findings = findings(self.view.spoken(), &self.progress.asked, &self.progress.text);
        let may_mend = self.progress.stop == Some(Stop::Done)
            && !self.progress.was_mended
            && self.progress.steps < self.max_steps;
        if findings.is_empty() || !may_mend {
            self.progress.findings = findings;
            return;
        }
        self.report(Step::Mending(&findings));
        let message = self.provider.user_message(&[Part::text(request_to_mend(&findings))]);
        let progress = &mut self.progress;
        progress.messages.push(message);
        (progress.was_mended, progress.stop) = (true, None);
        progress.text.clear();
    }
}

fn request_to_mend(findings: &[Finding]) -> String {
    let faults: String = findings.iter().map(|finding| format!("\n- {finding}")).collect();
    format!(
        "[From the bot's own check, not from the person. Your reply was not sent, as it has these \
         faults:{faults}\nWrite the whole reply again, in the same language, with only the commands \
         that you have. If none does what was asked, say so. Do not mention this note.]"
    )
}
