//! Writes each request, so that what the model has signed stays valid.

use super::Turn;
use crate::model::provider::{Provider, has_thinking, is_stale_thinking, strip_thinking};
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
        let progress = &mut self.progress;
        progress.frame =
            (self.provider == Provider::Anthropic).then(|| (system.clone(), tools.clone()));
        if progress.lacks_thinking {
            strip_thinking(&mut progress.messages);
            self.options.fields.remove("thinking");
        }
        let mut request =
            self.provider.request(&system, progress.messages.clone(), tools, &self.options);
        if let Some((token, _)) = &progress.continuation {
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
        self.progress.frame.as_ref().filter(|_| has_thinking(&self.progress.messages))
    }

    /// For when something that came before the thinking has to change.
    pub(super) fn unbind_thinking(&mut self) {
        strip_thinking(&mut self.progress.messages);
    }

    /// Says whether to try again without thinking, which is done once.
    pub(super) fn gives_up_thinking(&mut self, error: &Error) -> bool {
        self.provider == Provider::Anthropic
            && is_stale_thinking(error)
            && !std::mem::replace(&mut self.progress.lacks_thinking, true)
    }

    /// Gemini's response with the parts of those that it continues.
    pub(super) fn continued(&self, response: &Value) -> Option<Value> {
        let (_, earlier) = self.progress.continuation.as_ref()?;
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
            candidate["finishReason"] == "CONTINUATION" && self.progress.steps + 1 < self.max_steps;
        let Some(token) = candidate["continuationToken"].as_str().filter(|_| goes_on) else {
            return false;
        };
        self.progress.continuation = Some((token.to_owned(), parts(response).to_vec()));
        self.progress.steps += 1;
        true
    }
}

fn parts(response: &Value) -> &[Value] {
    response["candidates"][0]["content"]["parts"].as_array().map_or(&[], Vec::as_slice)
}
