//! Models that stand in for each other.

use super::chat_model::{AnyModel, ChatModel};
use super::provider::Provider;
use super::turn::{Model, Turn};
use crate::value::error::Error;
use serde_json::Value;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) type SetUp = Arc<dyn Fn(Turn) -> Turn + Send + Sync>;

/// A model, and those that answer when it fails. They may be of any providers. Cheap to clone.
///
/// Each turn starts with the first. When a request fails, the next model takes the turn from there:
/// it reads the calls so far with their results, so none runs again. The failure is logged.
///
/// ```
/// use selfknow::{Bot, Caller, Chat, ChatModel, Script};
///
/// # pollster::block_on(async {
/// let (primary, backup) = (Script::new().fails("Overloaded."), Script::new().says("Hello."));
/// let chat = Chat::new(primary.or(backup).with_turn(|turn| turn.without_media()));
/// let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
/// assert_eq!(chat.answer(&view, "Hi").await?.text(), "Hello.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
#[derive(Clone)]
#[must_use]
pub struct Fallback {
    pub(crate) first: Candidate,
    pub(crate) backups: Vec<Candidate>,
}

#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) model: Arc<dyn AnyModel>,
    pub(crate) set_ups: Vec<SetUp>,
    /// Its turns share this.
    pub(crate) starts_in_thought: Arc<AtomicBool>,
}

impl<M: ChatModel> From<M> for Fallback {
    fn from(model: M) -> Self {
        Self {
            first: Candidate {
                model: Arc::new(model),
                set_ups: Vec::new(),
                starts_in_thought: Arc::default(),
            },
            backups: Vec::new(),
        }
    }
}

impl Fallback {
    /// Adds a model for when all of these have failed.
    pub fn or(mut self, backup: impl Into<Self>) -> Self {
        let Self { first, backups } = backup.into();
        self.backups.extend([first].into_iter().chain(backups));
        self
    }

    /// Sets options on a turn as it passes to the last of these models, such as
    /// [`without_media`](Turn::without_media) for one that takes only text.
    ///
    /// A backup has the turn's other options. If its provider is another, it starts with none of the
    /// turn's [fields](Turn::with_field), and with the types of file that its own provider takes.
    pub fn with_turn(mut self, set_up: impl Fn(Turn) -> Turn + Send + Sync + 'static) -> Self {
        self.backups.last_mut().unwrap_or(&mut self.first).set_ups.push(Arc::new(set_up));
        self
    }

    /// The format of the first model, in which a turn is started.
    pub fn provider(&self) -> Provider {
        self.first.model.provider()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Candidate> {
        [&self.first].into_iter().chain(&self.backups)
    }
}

impl Model for &Fallback {
    async fn respond(&mut self, request: Value) -> Result<Value, Error> {
        self.first.model.ask(request, None).await
    }

    fn as_fallback(&self) -> Option<Fallback> {
        Some((*self).clone())
    }
}

impl fmt::Debug for Fallback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all().map(|it| it.model.provider())).finish()
    }
}
