//! Writes each request, so that what the model has signed stays valid.

use super::Turn;
use crate::model::provider::{
    Provider, has_thinking, is_stale_thinking, mark_for_cache, strip_thinking,
};
use crate::value::error::Error;
use serde_json::Value;

/// The system text and the tools.
pub(super) type Frame = (String, Vec<Value>);

impl Turn {
    pub(super) fn write_request(&mut self) -> Result<Value, Error> {
        let (system, tools) = match self.bound_frame() {
            Some(frame) => frame.clone(),
            None => self.frame()?,
        };
        let state = &mut self.state;
        state.frame =
            (self.provider == Provider::Anthropic).then(|| (system.clone(), tools.clone()));
        if state.lacks_thinking {
            strip_thinking(&mut state.messages);
            self.options.fields.remove("thinking");
        }
        let mut request =
            self.provider.request(&system, state.messages.clone(), tools, &self.options);
        // A chat's next request repeats this one up to the facts, which are for this message alone.
        if self.provider == Provider::Anthropic && self.history_budget.is_some() {
            let asked = state.first_answer.saturating_sub(1);
            mark_for_cache(&mut request, asked, self.background.facts.len());
        }
        if let Some((token, _)) = &state.continuation {
            request["continuationToken"] = token.as_str().into();
        }
        Ok(request)
    }

    fn frame(&self) -> Result<Frame, Error> {
        let tools = self.definitions().map_err(Error::failed)?;
        let about =
            self.budget.as_ref().map_or_else(|| self.view.about(), |it| self.view.about_within(it));
        let system = format!("{}\n\n{about}", self.persona.trim_end());
        Ok((system.trim_start().to_owned(), tools))
    }

    /// That of the last request, if the model's thinking is bound to it. Each call is still held to
    /// what the caller may do now.
    pub(super) fn bound_frame(&self) -> Option<&Frame> {
        self.state.frame.as_ref().filter(|_| has_thinking(&self.state.messages))
    }

    /// For when something that came before the thinking has to change.
    pub(super) fn unbind_thinking(&mut self) {
        strip_thinking(&mut self.state.messages);
    }

    /// Says whether to try again without thinking, which is done once.
    pub(super) fn gives_up_thinking(&mut self, error: &Error) -> bool {
        self.provider == Provider::Anthropic
            && is_stale_thinking(error)
            && !std::mem::replace(&mut self.state.lacks_thinking, true)
    }

    /// Gemini's response with the parts of those that it continues.
    pub(super) fn continued(&self, response: &Value) -> Option<Value> {
        let (_, earlier) = self.state.continuation.as_ref()?;
        let mut whole = response.clone();
        let candidate = whole.pointer_mut("/candidates/0")?.as_object_mut()?;
        let parts = [&earlier[..], parts(response)].concat();
        candidate.insert("content".into(), serde_json::json!({ "role": "model", "parts": parts }));
        Some(whole)
    }

    /// Says whether the same request must be sent again, for the rest of this response.
    pub(super) fn awaits_continuation(&mut self, response: &Value) -> bool {
        let candidate = &response["candidates"][0];
        let goes_on =
            candidate["finishReason"] == "CONTINUATION" && self.state.steps + 1 < self.max_steps;
        let Some(token) = candidate["continuationToken"].as_str().filter(|_| goes_on) else {
            return false;
        };
        self.state.continuation = Some((token.to_owned(), parts(response).to_vec()));
        self.state.steps += 1;
        true
    }
}

fn parts(response: &Value) -> &[Value] {
    response["candidates"][0]["content"]["parts"].as_array().map_or(&[], Vec::as_slice)
}
