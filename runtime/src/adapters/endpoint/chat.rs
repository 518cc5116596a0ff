//! How a bot talks, for the platforms' adapters.

use super::Endpoint;
use selfknow::{Error, Outcome, Turn, View};
use std::fmt;
use std::sync::Arc;

/// How a bot talks: its endpoint, and what each of its turns is given. The adapters for serenity,
/// poise and teloxide answer a mention with it. Cheap to clone.
///
/// ```
/// use selfknow::{Chat, Endpoint, Provider};
///
/// let endpoint = Endpoint::new(Provider::OpenAiChat, "http://localhost:8080/v1", "NAME");
/// let chat = Chat::new(endpoint)
///     .with_persona("You are a DJ. Answer briefly.")
///     .with_turn(|turn| turn.with_field("temperature", 0.3).without_media());
/// ```
#[derive(Clone)]
pub struct Chat {
    endpoint: Endpoint,
    steps: Vec<Arc<dyn Fn(Turn) -> Turn + Send + Sync>>,
}

impl Chat {
    /// Talks through this endpoint.
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, steps: Vec::new() }
    }

    /// Sets each turn's [persona](Turn::with_persona).
    #[must_use]
    pub fn with_persona(self, persona: impl Into<String>) -> Self {
        let persona = persona.into();
        self.with_turn(move |turn| turn.with_persona(&persona))
    }

    /// Sets anything else on each turn.
    #[must_use]
    pub fn with_turn(mut self, set_up: impl Fn(Turn) -> Turn + Send + Sync + 'static) -> Self {
        self.steps.push(Arc::new(set_up));
        self
    }

    /// A turn for this view, with no messages yet.
    pub fn turn(&self, view: &View) -> Turn {
        self.steps.iter().fold(view.turn(self.endpoint.provider()), |turn, set_up| set_up(turn))
    }

    /// If `line` is that of an Approve or a Decline button, answers the question, and runs the turn
    /// that it had paused. A failure after the answer is the outcome's [`error`](Outcome::error).
    pub async fn resume(&self, view: &View, line: &str) -> Result<Option<Outcome>, Error> {
        let mut turn = self.turn(view);
        if !turn.decide(line).await? {
            return Ok(None);
        }
        Ok(Some(turn.run(&self.endpoint).await.unwrap_or_else(|_| turn.outcome())))
    }

    /// What to [run](Turn::run) that turn with.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }
}

impl fmt::Debug for Chat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chat").field("endpoint", &self.endpoint).finish_non_exhaustive()
    }
}
