//! Holds the model's reply to the bot and to the host's rules, and asks once for a better one.

use super::meter::Meter;
use super::{Step, Turn};
use crate::bot::view::View;
use crate::dispatch::execute::{bounded, survive};
use crate::dispatch::observe::log_cause;
use crate::entry::call::BoxFuture;
use crate::model::deeds::{Deed, Fate};
use crate::model::provider::{Stop, written_calls};
use crate::model::verify::{Finding, findings};
use crate::value::error::Error;
use crate::value::reply::Part;
use std::sync::Arc;

const FROM_THE_CHECK: &str = "From the bot's own check, not from the person.";

pub(super) type Check =
    Arc<dyn Fn(Draft) -> BoxFuture<Result<Option<Finding>, Error>> + Send + Sync>;

/// A reply that has not been sent yet. See [`Turn::with_check`].
#[derive(Clone, Debug)]
pub struct Draft {
    pub(super) view: View,
    pub(super) message: String,
    pub(super) text: String,
    pub(super) deeds: Vec<Deed>,
    /// The read-only tools that have answered.
    pub(super) lookups: Vec<String>,
    pub(super) earlier_changes: Vec<String>,
    pub(super) meter: Meter,
}

impl Draft {
    /// The bot as the model meets it.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// What the person wrote.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What the model wrote.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The turn's [deeds](crate::Outcome::deeds).
    pub fn deeds(&self) -> &[Deed] {
        &self.deeds
    }
}

impl Turn {
    /// Holds the reply to a rule of your own. `check` gives what is wrong, as a sentence. The model is
    /// asked once to mend that, and if the check still objects, the sentence is a note in the reply.
    ///
    /// If it fails, panics or outlasts a [call's time](crate::Builder::call_time), the reply goes out,
    /// and the cause is logged and kept as [`Outcome::check_error`](crate::Outcome::check_error).
    ///
    /// ```
    /// use selfknow::{Draft, Turn};
    ///
    /// fn careful(turn: Turn) -> Turn {
    ///     turn.with_check(async |draft: Draft| {
    ///         Ok(draft.text().contains("refund").then(|| "Only staff can grant refunds.".to_owned()))
    ///     })
    /// }
    /// ```
    pub fn with_check<F>(mut self, check: impl Fn(Draft) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<String>, Error>> + Send + 'static,
    {
        self.checks.push(Arc::new(move |draft| {
            let (length, checking) = (draft.text.len(), check(draft));
            Box::pin(async move {
                Ok(checking.await?.map(|note| Finding::of_whole(length, note, None)))
            })
        }));
        self
    }

    /// Says whether the text held calls. They never run, and count as dropped unless they are made.
    pub(super) fn ask_for_written_calls(&mut self) -> bool {
        let is_tool = |name: &str| self.view.scene().locate_tool(name).is_ok();
        let (calls, rest) = written_calls(&self.state.text, is_tool);
        if calls.is_empty() {
            return false;
        }
        calls.iter().for_each(|call| self.record(call, Fate::Dropped));
        self.state.text = rest;
        let may_ask = self.route.max_tools > 0 && self.state.steps < self.max_steps;
        if may_ask && !std::mem::replace(&mut self.state.was_asked_to_call, true) {
            self.ask_again(
                "You wrote a tool call as text, so it did not run, and your reply was not sent. Make it as a real call, or answer without it.",
            );
        } else if self.state.text.trim().is_empty() {
            self.state.stop = Some(Stop::Failed);
        }
        true
    }

    /// The part that needs no waiting, so that no reply is ever had without it.
    pub(super) fn verify_reply(&mut self) {
        if matches!(self.state.stop, None | Some(Stop::Waiting)) {
            return;
        }
        let state = &mut self.state;
        state.findings = findings(self.view.spoken(), &state.asked, &state.text);
        state.awaits_checks = !state.text.trim().is_empty();
        self.mend();
    }

    pub(super) async fn run_checks(&mut self) {
        if !self.state.awaits_checks {
            return;
        }
        let limit = self.view.snapshot.catalog.bounds.call_time;
        for check in self.checks.clone() {
            let draft = self.draft();
            let checking = survive(move || check(draft));
            let verdict = bounded(limit, checking)
                .await
                .unwrap_or_else(|| Some(Err(Error::failed(format!("It took over {limit:?}.")))));
            match verdict.unwrap_or_else(|| Err(Error::failed("It panicked."))) {
                Ok(finding) => self.state.findings.extend(finding),
                Err(cause) => {
                    log_cause("A reply went out unchecked.", &cause);
                    self.state.check_error = Some(cause);
                }
            }
        }
        self.state.awaits_checks = false;
        self.mend();
    }

    pub(super) fn draft(&self) -> Draft {
        let state = &self.state;
        let lookups =
            state.calls.iter().filter(|(call, outcome)| outcome.is_ok() && !self.may_change(call));
        Draft {
            view: self.view.clone(),
            message: state.asked.clone(),
            text: state.text.trim().to_owned(),
            deeds: state.deeds.clone(),
            lookups: lookups.map(|(call, _)| call.name().to_owned()).collect(),
            earlier_changes: state.earlier_changes.clone(),
            meter: self.meter.clone(),
        }
    }

    fn mend(&mut self) {
        let state = &self.state;
        let may_mend =
            state.stop == Some(Stop::Done) && !state.was_mended && state.steps < self.max_steps;
        if state.findings.is_empty() || !may_mend {
            return;
        }
        self.report(Step::Mending(&state.findings));
        let faults =
            String::from_iter(state.findings.iter().map(|it| format!("\n- {}", it.advice())));
        let state = &mut self.state;
        state.faulted = Some((state.text.clone(), std::mem::take(&mut state.findings)));
        state.was_mended = true;
        self.ask_again(&format!(
            "Your reply was not sent, as it has these faults:{faults}\nWrite the whole reply again, in the same language, with only the commands that you have. If none does what was asked, say so."
        ));
    }

    fn ask_again(&mut self, why: &str) {
        let request = format!("[{FROM_THE_CHECK} {why} Do not mention this note.]");
        let state = &mut self.state;
        state.messages.push(self.provider.user_message(&[Part::text(request)]));
        (state.stop, state.awaits_checks) = (None, false);
        state.text.clear();
    }
}
