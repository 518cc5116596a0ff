//! Requests out, responses in.

use super::meter::in_span;
use super::{Model, Outcome, Step, Turn};
use crate::dispatch::observe::log_cause;
use crate::model::deeds::Fate;
use crate::model::provider::{CallIds, Ending, Said, Stop, is_overflow};
use crate::value::error::Error;
use crate::value::usage::Usage;
use serde_json::Value;
use std::sync::atomic::Ordering;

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
        self.return_to_first_model();
        let models = model.as_fallback();
        if let Some(models) = models.as_ref().filter(|_| !self.is_set_up) {
            self.set_up_for(&models.first);
        }
        let steps = async {
            while let Some(request) = self.request().await? {
                let response = match &models {
                    Some(models) => self.ask(models, request, &mut |_| {}).await,
                    None if self.streams => {
                        model.respond_streaming(request, &mut |words| _ = self.follow(words)).await
                    }
                    None => model.respond(request).await,
                };
                match (self.hear(response), &models) {
                    (Err(cause), Some(models)) if self.fall_back(models, &cause) => {}
                    (heard, _) => heard?,
                }
            }
            Ok(())
        };
        self.state.error = in_span(steps).await.err();
        self.state.error.clone().map_or_else(|| Ok(self.outcome()), Err)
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
        if self.state.stop.is_none() && self.state.steps >= self.max_steps {
            self.state.stop = Some(Stop::OutOfSteps);
        }
        if self.state.stop.is_some() {
            return Ok(None);
        }
        if self.state.is_foreign {
            self.rewrite_in(self.home);
        }
        self.keep_work_in_budget();
        let request = self.write_request()?;
        self.start_draft();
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
            Err(error) if self.gives_up_thinking(&error) => Ok(()),
            heard => heard,
        }
    }

    async fn finish_step(&mut self) {
        if !self.state.open.is_empty() {
            self.run_calls().await;
            self.verify_reply();
        }
        self.run_checks().await;
    }

    fn accept(&mut self, response: &Value) -> Result<(), Error> {
        if self.opening.is_some() || self.state.stop.is_some() || !self.state.open.is_empty() {
            return Err(Error::invalid("The turn expects no response; call `request` first."));
        }
        self.report(Step::Answered(response));
        self.meter.count(&self.view, self.provider, response);
        let (drafter, continued) = (self.state.drafter.take(), self.continued(response));
        let response = continued.as_ref().unwrap_or(response);
        if self.awaits_continuation(response) {
            self.state.paused_drafter = drafter;
            return Ok(());
        }
        let said = self.provider.read(
            response,
            &mut CallIds::of(&self.state.messages),
            self.defers().then(|| self.view.scene().search_tool()).as_deref(),
        )?;
        let Said { messages, text, calls, ending, reason, had_bare_thought } = said;
        if had_bare_thought || (ending == Ending::Whole && !text.trim().is_empty()) {
            self.starts_in_thought.store(had_bare_thought, Ordering::Relaxed);
        }
        let is_silent = ending == Ending::Whole && calls.is_empty() && text.trim().is_empty();
        if is_silent && !self.may_end_in_silence() {
            return Err(Error::failed("The model said nothing."));
        }
        if !calls.is_empty() && ending == Ending::Whole && !text.trim().is_empty() {
            self.report(Step::Said(&text));
            self.state.aside = Some((text.trim().to_owned(), self.state.steps + 1));
        }
        let state = &mut self.state;
        state.steps += 1;
        state.continuation = None;
        state.paused_drafter = drafter.filter(|_| ending == Ending::Paused);
        state.messages.extend(messages);
        if !std::mem::replace(&mut state.is_paused, ending == Ending::Paused) {
            state.text.clear();
        }
        state.text += &text;
        state.open = calls.into();
        match ending {
            Ending::CutOff => {
                state.stop = Some(Stop::CutOff);
                log_cut(&reason, self.provider.usage(response));
            }
            Ending::Filtered => state.stop = Some(Stop::Filtered),
            Ending::Whole if state.open.is_empty() => state.stop = Some(Stop::Done),
            _ => {}
        }
        if let Some(objection) = ending.objection() {
            self.refuse_calls(objection);
        }
        if self.state.stop == Some(Stop::Done) && !self.ask_for_written_calls() {
            self.rejoin_aside();
        }
        self.verify_reply();
        Ok(())
    }

    /// Models often add nothing to a call that did all that was asked.
    fn may_end_in_silence(&self) -> bool {
        let last = self.state.calls.last().filter(|_| !self.state.was_mended);
        let has_acted = last.is_some_and(|(call, outcome)| {
            let changes = self.view.find_tool(call.name()).is_ok_and(|tool| !tool.read_only);
            outcome.as_ref().is_ok_and(|reply| changes || !reply.files().is_empty())
        });
        let has_answered = self.state.aside.is_some() && !self.state.deeds.is_empty();
        has_acted || has_answered || (self.state.is_paused && !self.state.text.trim().is_empty())
    }

    /// An answer that stood beside the calls is not lost to silence, or to an "Anything else?".
    fn rejoin_aside(&mut self) {
        let state = &mut self.state;
        let Some((aside, step)) = state.aside.take() else { return };
        let (last, deeds) = (state.text.trim(), state.deeds.iter().filter(|it| it.step == step));
        let was_borne_out =
            deeds.clone().count() > 0 && deeds.clone().all(|it| it.fate == Fate::Done);
        let is_afterthought = last.len() < aside.len()
            || (last.ends_with(['?', '？']) && !last.contains(['.', '!', '。', '\n']));
        if last.is_empty() || (was_borne_out && is_afterthought && !last.contains(&aside)) {
            state.text = format!("{aside}\n\n{last}");
        }
    }
}

/// The person reads only that it was, and a model may have spent all of its room on thinking.
fn log_cut(reason: &str, usage: Usage) {
    let cause = format!(
        "The provider's reason is `{reason}`, after {} tokens of output, {} of them reasoning. \
         `with_max_output_tokens` sets the limit.",
        usage.output, usage.reasoning
    );
    log_cause("An answer was cut off.", &Error::failed(cause));
}
