//! How a bot talks.

use crate::access::talk::{SharedTerms, Terms};
use crate::bot::view::View;
use crate::entry::guard::Guard;
use crate::entry::restriction::Restriction;
use crate::model::chat_model::{AnyModel, ChatModel};
use crate::model::turn::{Draft, Turn};
use crate::render::budget::Budget;
use crate::value::error::Error;
use selfknow_common::time;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

type ChooseModel = dyn Fn(&View) -> Option<Arc<dyn AnyModel>> + Send + Sync;

/// How a bot talks: its model, its persona, what it remembers and whom it answers. Cheap to clone.
///
/// Give it to a platform's adapter, or [`handle`](Self::handle) a [`Room`](crate::Room) of your own.
/// It keeps conversations in the bot's [store](crate::Builder::store).
///
/// ```
/// use selfknow::{Bot, Caller, Chat, Per, Restriction, Script};
/// use std::time::Duration;
///
/// let chat = Chat::new(Script::new().says("Hello, Ada."))
///     .with_persona("You are a DJ. Answer briefly.")
///     .with_restriction(Restriction::cooldown(1, Duration::from_secs(3600), Per::Person));
///
/// # pollster::block_on(async {
/// let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
/// assert_eq!(chat.answer(&view, "I am Ada.").await?.text(), "Hello, Ada.");
/// assert!(chat.answer(&view, "Who am I?").await?.text().contains("try again in 1 hour"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
#[derive(Clone)]
#[must_use]
pub struct Chat {
    pub(super) terms: SharedTerms,
    budget: Budget,
    model: Arc<dyn AnyModel>,
    choosers: Vec<Arc<ChooseModel>>,
    set_ups: Vec<Arc<dyn Fn(Turn) -> Turn + Send + Sync>>,
}

impl Chat {
    /// Talks through this model: an `Endpoint`, a [`Script`](crate::Script) or one of your own.
    pub fn new(model: impl ChatModel) -> Self {
        let terms = SharedTerms::default();
        let (budget, model) = (Budget::tokens(terms.0.memory_tokens), Arc::new(model));
        Self { terms, budget, model, choosers: Vec::new(), set_ups: Vec::new() }
    }

    /// Uses another model for the callers that `choose` gives one for. The memory is in no
    /// provider's format, so a conversation may change its model at any message.
    pub fn with_model_for<M: ChatModel>(
        mut self,
        choose: impl Fn(&View) -> Option<M> + Send + Sync + 'static,
    ) -> Self {
        self.choosers.push(Arc::new(move |view| Some(Arc::new(choose(view)?))));
        self
    }

    /// Sets each turn's [persona](Turn::with_persona).
    pub fn with_persona(self, persona: impl Into<String>) -> Self {
        let persona = persona.into();
        self.with_persona_for(move |_| persona.clone())
    }

    /// The same, for each caller.
    pub fn with_persona_for<P: Into<String>>(
        self,
        persona: impl Fn(&View) -> P + Send + Sync + 'static,
    ) -> Self {
        self.with_turn(move |turn| {
            let persona = persona(turn.view());
            turn.with_persona(persona)
        })
    }

    /// Has this model [review](Turn::with_review) each reply, at the cost of one more request.
    pub fn with_review(self, model: impl ChatModel) -> Self {
        let model = Arc::new(model);
        self.with_turn(move |turn| turn.with_review(model.clone()))
    }

    /// Holds each reply to a [rule of your own](Turn::with_check).
    pub fn with_check<F>(self, check: impl Fn(Draft) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Option<String>, Error>> + Send + 'static,
    {
        let check = Arc::new(check);
        self.with_turn(move |turn| {
            let check = check.clone();
            turn.with_check(move |draft| check(draft))
        })
    }

    /// Sets anything else on each turn.
    pub fn with_turn(mut self, set_up: impl Fn(Turn) -> Turn + Send + Sync + 'static) -> Self {
        self.set_ups.push(Arc::new(set_up));
        self
    }

    /// Talks only with those who meet this. The others are told why, and their commands still run.
    ///
    /// A cooldown counts answers, so messages that are answered together count once. A `timeout`
    /// replaces the 30 minutes that a turn may take. `confirm` has no meaning here, and is refused
    /// as the chat joins a bot.
    pub fn with_restriction(self, restriction: Restriction) -> Self {
        self.with_terms(|terms| terms.restrictions.push(restriction))
    }

    /// Sets how long a message, a tool's result or a file's text is remembered. The default is seven
    /// days. The setting `short_term_limit` says how many messages are, and is 20 by default.
    pub fn with_memory_time(self, time: Duration) -> Self {
        self.with_terms(|terms| terms.memory_time = time)
    }

    /// Sets how much the earlier messages may take of each request. The default is 32,000 tokens.
    pub fn with_memory_budget(self, budget: Budget) -> Self {
        let tokens = budget.tokens;
        Self { budget, ..self }.with_terms(|terms| terms.memory_tokens = tokens)
    }

    /// Reads only the message that it answers, and keeps nothing that was said.
    pub fn without_memory(self) -> Self {
        self.with_terms(|terms| terms.remembers = false)
    }

    fn with_terms(mut self, change: impl FnOnce(&mut Terms)) -> Self {
        change(Arc::make_mut(&mut self.terms.0));
        self
    }

    /// This caller's model, and a turn for it that has no messages yet.
    pub(super) fn start(&self, view: &View) -> (Arc<dyn AnyModel>, Turn) {
        let chosen = self.choosers.iter().rev().find_map(|choose| choose(view));
        let model = chosen.unwrap_or_else(|| self.model.clone());
        let mut turn = view.turn(model.provider());
        turn.history_budget = Some(self.budget.clone());
        (model, self.set_ups.iter().fold(turn, |turn, set_up| set_up(turn)))
    }

    /// What it is set to do and could not.
    pub(super) fn fault(&self) -> Option<String> {
        let of_guard = |guard| {
            let fault = match guard {
                Guard::Cooldown { times: 0, .. } => {
                    "it could never answer; allow at least one message".to_owned()
                }
                Guard::Cooldown { period: length, .. } | Guard::Timeout(length) => {
                    time::fault(length)?
                }
                _ => "only a call can be approved; use `Builder::confirm_tools`".to_owned(),
            };
            Some(format!("the chat has the guard \"{}\", but {fault}", Restriction::guard(guard)))
        };
        let of_memory = time::fault(self.terms.0.memory_time);
        let of_memory = of_memory.map(|fault| format!("in the chat's `with_memory_time`, {fault}"));
        self.terms.0.guards().find_map(of_guard).or(of_memory)
    }
}

impl fmt::Debug for Chat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Chat");
        debug
            .field("provider", &self.model.provider())
            .field("terms", &self.terms.0)
            .finish_non_exhaustive()
    }
}
