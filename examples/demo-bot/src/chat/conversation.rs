//! The history, and the loop that lets the model call tools.

use super::{Outcome, endpoint::Endpoint};
use selfknow::{Answer, Attachment, Part, Provider, View};
use serde_json::{Value, json};
use std::collections::VecDeque;

const PROVIDER: Provider = Provider::OpenAiChat;
const PERSONA: &str = "You are a friendly community bot. Answer briefly.";

pub struct Conversation {
    view: View,
    endpoint: Endpoint,
    max_steps: u32,
    /// Each is a person's message and all that answered it. They are forgotten whole, as a tool's
    /// result without its call would be refused.
    exchanges: VecDeque<Vec<Value>>,
}

impl Conversation {
    pub fn new(view: View, endpoint: Endpoint, max_steps: u32) -> Self {
        Self { view, endpoint, max_steps, exchanges: VecDeque::new() }
    }

    /// Sends a message, and shows each step of the answer as it comes.
    pub async fn say(
        &mut self,
        text: &str,
        files: Vec<Attachment>,
        show: impl FnMut(&Answer) -> Outcome,
    ) -> Outcome {
        let mut parts = vec![Part::text(text)];
        for file in files {
            parts.extend(self.view.open(file).await);
        }
        // The About block states this limit in messages. An exchange is two, and the new one counts.
        let kept =
            self.view.history_limit().map_or(usize::MAX, |limit| limit.saturating_sub(1) / 2);
        self.exchanges.drain(..self.exchanges.len().saturating_sub(kept));

        let mut exchange = vec![PROVIDER.user_message(&parts)];
        let outcome = self.answer(&mut exchange, show).await;
        // A message that got no answer may be what was refused, and would be again. One that ran
        // tools stays even after an error, as what they did is done.
        if exchange.len() > 1 {
            self.exchanges.push_back(exchange);
        }
        outcome
    }

    async fn answer(
        &self,
        exchange: &mut Vec<Value>,
        mut show: impl FnMut(&Answer) -> Outcome,
    ) -> Outcome {
        let prompt = format!("{PERSONA}\n\n{}", self.view.about());
        let system = json!({ "role": "system", "content": prompt });
        let tools = PROVIDER.tools(&self.view.tools())?;
        for _ in 0..self.max_steps {
            let earlier = [&system].into_iter().chain(self.exchanges.iter().flatten());
            let messages: Vec<_> = earlier.chain(&*exchange).collect();
            let reply = self.endpoint.complete(&messages, &tools).await?;
            let answer = PROVIDER.answer(&self.view, &reply).await?;
            exchange.extend_from_slice(answer.messages());
            show(&answer)?;
            if answer.messages().is_empty() {
                return Err("the model said nothing".into());
            } else if answer.is_final() {
                return Ok(());
            }
        }
        let steps = self.max_steps;
        Err(format!(
            "the model was still calling tools after {steps} steps; `--max-steps` allows more"
        )
        .into())
    }
}
