//! How a bot talks.

use crate::access::talk::{Allowance, SharedTerms, Terms};
use crate::bot::view::View;
use crate::entry::guard::{Guard, Per};
use crate::entry::restriction::Restriction;
use crate::model::fallback::{Fallback, SetUp};
use crate::model::turn::{Draft, Turn};
use crate::render::budget::Budget;
use crate::value::error::Error;
use selfknow_common::time;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

type ChooseModel = dyn Fn(&View) -> Option<Fallback> + Send + Sync;

/// How a bot talks: its model, its persona, what it remembers and whom it answers. Cheap to clone.
///
/// Give it to a platform's adapter, or [`handle`](Self::handle) a [`Room`](crate::Room) of your own.
/// It keeps conversations in the bot's [store](crate::Builder::store).
///
/// A tool's result is remembered up to 2,000 characters. Pictures and very long files are kept only in the
/// process, so they are opened again after a restart. The model is not given a remembered result or file if the
/// caller may not use that tool or open that file.
///
/// If the provider refuses a request, it is sent again without the history, and the messages that may be the cause
/// are left out from then on.
///
/// A turn is written to the store before each call that may change something, and before its answer is sent. After
/// a crash, the next turn is told which call may have run, and an unsent answer gets one more try. A private answer
/// and a question are not stored whole, so a notice is sent in their place.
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
    models: Fallback,
    choosers: Vec<Arc<ChooseModel>>,
    set_ups: Vec<SetUp>,
    streams: bool,
}

impl Chat {
    /// Talks through this model: an `Endpoint`, a [`Script`](crate::Script), a
    /// [`ChatModel`](crate::ChatModel) of your own, or `primary.or(backup)`.
    pub fn new(model: impl Into<Fallback>) -> Self {
        let terms = SharedTerms::default();
        let (budget, models) = (Budget::tokens(terms.0.memory_tokens), model.into());
        let (choosers, set_ups) = Default::default();
        Self { terms, budget, models, choosers, set_ups, streams: true }
    }

    /// Uses another model for the callers that `choose` gives one for. The memory is in no
    /// provider's format, so a conversation may change its model at any message.
    pub fn with_model_for<M: Into<Fallback>>(
        mut self,
        choose: impl Fn(&View) -> Option<M> + Send + Sync + 'static,
    ) -> Self {
        self.choosers.push(Arc::new(move |view| choose(view).map(Into::into)));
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
    pub fn with_review(self, model: impl Into<Fallback>) -> Self {
        let model = model.into();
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

    /// Sets each turn's [temperature](Turn::with_temperature).
    pub fn with_temperature(self, temperature: f64) -> Self {
        self.with_turn(move |turn| turn.with_temperature(temperature))
    }

    /// Sets the [most tokens](Turn::with_max_output_tokens) of each response.
    pub fn with_max_output_tokens(self, tokens: u32) -> Self {
        self.with_turn(move |turn| turn.with_max_output_tokens(tokens))
    }

    /// Asks for each response whole, and shows no [drafts](Turn::on_draft).
    pub fn without_streaming(self) -> Self {
        Self { streams: false, ..self }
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

    /// Starts no answer for those whose requests have taken this many tokens, input and output
    /// together, within the last `period`. They are told when there is room again.
    ///
    /// An answer that has begun is finished, so the count can pass the allowance by the answers that
    /// are under way. Where a server reports no tokens, four bytes of text count as one.
    ///
    /// That guess also stands in for a stream that breaks. A review counts only as its server reports, and
    /// transcription is not counted.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Chat, Per, Script};
    /// use std::time::Duration;
    ///
    /// let chat = Chat::new(Script::new()).with_allowance(50_000, Duration::from_secs(3600), Per::Person);
    /// let view = Bot::builder().chat(chat).build()?.view(&Caller::in_dm("ada"));
    /// assert!(view.about().contains("50000 tokens every hour for each person"));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn with_allowance(self, tokens: u64, period: Duration, per: Per) -> Self {
        self.with_terms(|terms| terms.allowances.push(Allowance { tokens, period, per }))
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
    pub(super) fn start(&self, view: &View) -> (Fallback, Turn) {
        let chosen = self.choosers.iter().rev().find_map(|choose| choose(view));
        let models = chosen.unwrap_or_else(|| self.models.clone());
        let turn = self.turn(view, &models);
        (models, turn)
    }

    pub(crate) fn turn(&self, view: &View, models: &Fallback) -> Turn {
        let mut turn = view.turn(models.provider());
        turn.history_budget = Some(self.budget.clone());
        turn.streams = self.streams;
        let mut turn = self.set_ups.iter().fold(turn, |turn, set_up| set_up(turn));
        turn.set_up_for(&models.first);
        turn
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
        let of_allowance = |allowance: &Allowance| {
            let is_empty = (allowance.tokens == 0)
                .then(|| "it could never answer; allow some tokens".to_owned());
            Some(format!(
                "in the chat's `with_allowance`, {}",
                is_empty.or(time::fault(allowance.period))?
            ))
        };
        let terms = &self.terms.0;
        terms
            .guards()
            .find_map(of_guard)
            .or(of_memory)
            .or(terms.allowances.iter().find_map(of_allowance))
    }
}

impl fmt::Debug for Chat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Chat");
        debug.field("models", &self.models).field("terms", &self.terms.0).finish_non_exhaustive()
    }
}
