//! Passes a turn that is under way to another model.

use super::{Step, Turn};
use crate::access::Route;
use crate::dispatch::observe::log_cause;
use crate::model::fallback::{Candidate, Fallback};
use crate::model::provider::{Options, Provider};
use crate::value::error::Error;
use serde_json::Value;
use std::sync::Arc;

/// How far a turn has gone down its list of models, and how it was set up for the first.
pub(super) struct Handover {
    failed: usize,
    route: Arc<Route>,
    options: Options,
}

impl Turn {
    /// Asks whichever of the models has the turn. `words` is told of all that is streamed.
    pub(crate) async fn ask(
        &mut self,
        models: &Fallback,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Value, Error> {
        let Candidate { model, starts_in_thought, .. } =
            models.all().nth(self.failed_models()).unwrap_or(&models.first);
        self.starts_in_thought = starts_in_thought.clone();
        if !self.streams {
            return model.ask(request, None).await;
        }
        let mut follow = |piece: &str| {
            words(piece);
            self.follow(piece);
        };
        model.ask(request, Some(&mut follow)).await
    }

    /// Says whether there is another model.
    pub(crate) fn fall_back(&mut self, models: &Fallback, cause: &Error) -> bool {
        let Some(backup) = models.backups.get(self.failed_models()) else { return false };
        self.report(Step::FallingBack(cause));
        log_cause("A model failed, so the next one was asked.", cause);
        let failed = self.failed_models() + 1;
        self.return_to_first_model();
        let (route, options) = (self.route.clone(), self.options.clone());
        let provider = backup.model.provider();
        if provider != self.home {
            self.options.fields.clear();
            // What the host has taken away stays away.
            self.change_route(|route| {
                let usual = provider.route();
                route.media = if route.media.is_empty() { Vec::new() } else { usual.media };
                route.max_tools = route.max_tools.min(usual.max_tools);
                route.defers = false;
            });
        }
        self.handover = Some(Handover { failed, route, options });
        self.provider = provider;
        self.set_up_for(backup);
        self.rewrite_in(provider);
        true
    }

    pub(crate) fn set_up_for(&mut self, model: &Candidate) {
        self.is_set_up = true;
        for set_up in &model.set_ups {
            let blank = self.view.turn(self.provider);
            *self = set_up(std::mem::replace(self, blank));
        }
    }

    /// The messages follow with the next request.
    pub(crate) fn return_to_first_model(&mut self) {
        if let Some(Handover { route, options, .. }) = self.handover.take() {
            self.options = options;
            self.change_route(|own| *own = Route::clone(&route));
            self.state.is_foreign = true;
        }
    }

    /// Also for the same provider, since another model refuses this one's signatures.
    pub(super) fn rewrite_in(&mut self, provider: Provider) {
        self.provider = provider;
        let (route, search) = (&self.route, self.view.scene().search_tool());
        let translate = |messages: &[Value]| provider.translate(messages, route, &search);
        let state = &mut self.state;
        // No other model can go on in the middle of this one's answer.
        while state.is_paused
            && state
                .messages
                .pop_if(|it| it["role"] == "assistant" || it["role"] == "model")
                .is_some()
        {}
        state.first_answer = state.first_answer.min(state.messages.len());
        state.first_own = state.first_own.min(state.first_answer);
        let (before, own) = state.messages.split_at(state.first_answer);
        let (earlier, asked) = before.split_at(state.first_own);
        let [earlier, asked, own] = [earlier, asked, own].map(translate);
        (state.first_own, state.first_answer) = (earlier.len(), earlier.len() + asked.len());
        state.messages = [earlier, asked, own].concat();
        (state.frame, state.continuation, state.is_foreign) = (None, None, false);
        (state.is_paused, state.lacks_thinking) = (false, false);
        for passage in &mut self.background.earlier {
            passage.own = translate(&passage.own);
        }
        // It has the files that the last model could not take.
        if !self.background.latest.parts.is_empty() {
            self.write_background();
        }
    }

    /// This turn's messages in the format that the host started it in.
    pub(super) fn at_home(&self, messages: Vec<Value>) -> Vec<Value> {
        match self.handover.is_some() || self.state.is_foreign {
            true => {
                self.home.translate(&messages, &self.home.route(), &self.view.scene().search_tool())
            }
            false => messages,
        }
    }

    pub(crate) fn failed_models(&self) -> usize {
        self.handover.as_ref().map_or(0, |handover| handover.failed)
    }
}
