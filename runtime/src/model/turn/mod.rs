//! One message answered by a model, through as many tool calls as that takes.

mod approval;
mod background;
mod calls;
mod checks;
mod clock;
mod deeds;
mod drafter;
mod drive;
mod following;
mod handover;
mod meter;
mod model;
mod opening;
mod outcome;
mod passage;
mod recollection;
#[cfg(feature = "endpoint")]
mod rehearsal;
mod requests;
mod review;
mod saved;
mod sentences;
mod shortening;
mod state;
mod toolbox;

pub use checks::Draft;
pub(crate) use meter::in_span;
pub use model::Model;
pub use outcome::Outcome;
pub(crate) use recollection::Recollection;
#[cfg(feature = "endpoint")]
pub(crate) use {rehearsal::Move, review::Verdict};

use super::history::message::Message;
use super::provider::{Options, Provider, ToolCall};
use super::verify::Finding;
use crate::access::Route;
use crate::bot::view::View;
use crate::entry::call::BoxFuture;
use crate::render::budget::Budget;
use crate::text::strings;
use crate::value::attachment::Attachment;
use crate::value::context::TurnId;
use crate::value::error::Error;
use crate::value::reply::{Part, Reply};
use background::Background;
use opening::Opening;
use serde_json::Value;
use state::TurnState;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const DEFAULT_MAX_STEPS: usize = 8;
const DEFAULT_WORK_TOKENS: usize = 32_000;

/// One message answered by a model: the prompt, the history, the tool calls, and the check of the
/// reply. It does no I/O. [`run`](Self::run) drives it, or you do with [`request`](Self::request)
/// and [`take`](Self::take).
///
/// Calls run in order, except that up to eight neighbouring `read_only` calls run side by side.
///
/// A thought in `<think>` tags is taken out of the answer. A call that the model writes as text never runs, and
/// the model is asked once to make it properly. That covers JSON and the tags of Qwen, Llama and Mistral. Other
/// models' tags stay in the text. An answer that stands beside a call is kept if the model then adds little.
///
/// If the latest message has a time, the model is told the weekday and the hour in UTC. It is also told the
/// [caller's time zone](crate::Caller::with_time_zone), or the setting `time_zone`, or that none is known.
///
/// Anthropic refuses a block of thinking once anything before it has changed. So the thinking of earlier turns is
/// left out, and a turn that waits for approval keeps its prompt and its tools. If a block is refused all the same,
/// the request is sent once more without thinking.
///
/// ```
/// use selfknow::{Bot, Caller, Error, Message, Provider, Stop};
/// use serde_json::{Value, json};
///
/// /// Skip the current song.
/// #[selfknow::tool]
/// fn skip_song() -> &'static str { "Skipped." }
///
/// /// Stands in for a POST to `/chat/completions`.
/// async fn model(request: Value) -> Result<Value, Error> {
///     let message = match request["messages"][3]["content"].as_str() {
///         Some(result) => json!({ "content": result }),
///         None => json!({ "tool_calls": [{ "function": { "name": "skip_song" } }] }),
///     };
///     Ok(json!({ "choices": [{ "message": message }] }))
/// }
///
/// # pollster::block_on(async {
/// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
/// let turn = view.turn(Provider::OpenAiChat).with_persona("You are a DJ.");
/// let outcome = turn.with_history([Message::new("Ada", "Next, please.")]).run(model).await?;
/// assert_eq!((outcome.reply().text().as_str(), outcome.stop()), ("Skipped.", Stop::Done));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
#[must_use]
pub struct Turn {
    /// It knows the route.
    view: View,
    /// The format that it was started in, and that of its messages now.
    home: Provider,
    provider: Provider,
    handover: Option<handover::Handover>,
    /// Whether a model has set its own options on it.
    is_set_up: bool,
    route: Arc<Route>,
    persona: String,
    budget: Option<Budget>,
    /// For the messages before those that are answered.
    pub(crate) history_budget: Option<Budget>,
    /// For its own calls and their results.
    work_budget: Budget,
    options: Options,
    max_steps: usize,
    briefs: bool,
    followers: Vec<Follower>,
    pub(crate) streams: bool,
    readers: Vec<following::Reader>,
    /// Whether the model's last answer began with a thought that had no opening tag.
    starts_in_thought: Arc<AtomicBool>,
    meter: meter::Meter,
    checks: Vec<checks::Check>,
    /// Taken with the first request.
    opening: Option<Opening>,
    background: Background,
    state: TurnState,
}

type Follower = Box<dyn Fn(Step<'_>) + Send + Sync>;

/// What a [`Turn`] is doing. See [`Turn::on_step`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Step<'a> {
    /// This request goes to the model.
    Asking(&'a Value),
    /// This is the model's whole response, with its count of tokens.
    Answered(&'a Value),
    /// The model said this on its way to the answer, as in "Let me look".
    Said(&'a str),
    /// A tool is about to be called.
    Calling(&'a ToolCall),
    /// A call has this outcome.
    Called(&'a ToolCall, &'a Result<Reply, Error>),
    /// The reply had these faults, and the model will be asked to mend it.
    Mending(&'a [Finding]),
    /// The model failed with this, and the [next one](crate::Fallback) will be asked.
    FallingBack(&'a Error),
}

impl View {
    /// Starts a [`Turn`] in this provider's format.
    pub fn turn(&self, provider: Provider) -> Turn {
        let (max_tools, defers) = (toolbox::DEFAULT_MAX_TOOLS, provider.can_defer());
        let route = Arc::new(Route { max_tools, defers, ..provider.route() });
        Turn {
            view: self.clone().with(TurnId::new()).on_route(route.clone()),
            home: provider,
            provider,
            handover: None,
            is_set_up: false,
            route,
            persona: String::new(),
            budget: None,
            history_budget: None,
            work_budget: Budget::tokens(DEFAULT_WORK_TOKENS),
            options: Options::default(),
            max_steps: DEFAULT_MAX_STEPS,
            briefs: true,
            followers: Vec::new(),
            streams: false,
            readers: Vec::new(),
            starts_in_thought: Arc::default(),
            meter: meter::Meter::default(),
            checks: Vec::new(),
            opening: Some(Opening::default()),
            background: Background::default(),
            state: TurnState::default(),
        }
    }
}

impl Turn {
    /// Sets what stands before the About block in the system prompt. Keep it the same from message
    /// to message, so that the provider's cache holds.
    pub fn with_persona(self, persona: impl Into<String>) -> Self {
        Self { persona: persona.into(), ..self }
    }

    /// Adds the chat's messages, oldest first. The last is the one to answer. They are read as
    /// [`View::history`] reads them, and the bot's own become the model's own turns.
    pub fn with_history(self, messages: impl IntoIterator<Item = Message>) -> Self {
        self.open_with(|opening| opening.history.extend(messages))
    }

    /// Sets how the history's [remote files](Attachment::remote) are fetched. It is called only for
    /// a file that a kind has agreed to open.
    pub fn with_download<F, E>(
        self,
        download: impl Fn(Attachment) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Vec<u8>, E>> + Send + 'static,
    {
        let download = move |file| -> BoxFuture<_> {
            let download = download(file);
            Box::pin(async move { download.await.map_err(drop) })
        };
        self.open_with(|opening| opening.download = Some(Box::new(download)))
    }

    /// Adds to the person's message, after any history: their text where there is no chat, what
    /// [`View::open`] gave, or anything else that varies, such as the time.
    pub fn with_parts(self, parts: impl IntoIterator<Item = Part>) -> Self {
        self.open_with(|opening| opening.parts.extend(parts))
    }

    /// Goes on from earlier turns, each given as its [`Outcome::messages`], so that the model sees
    /// its calls and their results. Each counts as two messages towards `short_term_limit`.
    pub fn with_earlier(self, turns: impl IntoIterator<Item = Vec<Value>>) -> Self {
        self.open_with(|opening| {
            opening.earlier.extend(turns.into_iter().filter(|it| !it.is_empty()))
        })
    }

    /// Sets how much the model's answers vary. Without this, the provider's default holds.
    pub fn with_temperature(self, temperature: f64) -> Self {
        self.with_field("temperature", temperature)
    }

    /// Sets the most tokens that the model writes in one response, with its reasoning. Without this,
    /// the provider's default holds. Anthropic has none, and is sent 16,384 more than any budget for thinking.
    pub fn with_max_output_tokens(mut self, tokens: u32) -> Self {
        self.options.max_output_tokens = Some(tokens);
        self
    }

    /// Adds a field in the provider's own format to every request, such as `reasoning_effort`. A list
    /// of `tools` joins the bot's. The prompt and the messages cannot be replaced.
    pub fn with_field(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        match name.into() {
            name if name == "temperature" => self.options.temperature = Some(value.into()),
            name => drop(self.options.fields.insert(name, value.into())),
        }
        self
    }

    /// Sets the most requests that the turn makes. The default is 8.
    pub fn with_max_steps(self, max_steps: usize) -> Self {
        Self { max_steps, ..self }
    }

    /// Keeps the About block within a budget.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Sets how much this turn's calls and their results may take of a request. The default is 32,000
    /// tokens. Past that, the oldest are shortened until half is free, and each says so. The latest
    /// results stay whole.
    pub fn with_work_budget(self, work_budget: Budget) -> Self {
        Self { work_budget, ..self }
    }

    /// Sends no [briefing](View::brief) beside the person's message.
    pub fn without_brief(self) -> Self {
        Self { briefs: false, ..self }
    }

    /// Sets the most tools that are sent all at once. The default is 40, and the provider's own
    /// limit still holds. If the bot has more, up to nine that [suit the message](View::tools_by_meaning)
    /// are sent, with one that searches for the others. Give 0 for a model that cannot call tools.
    /// The About block says which it is.
    pub fn with_max_tools(self, max_tools: usize) -> Self {
        let max_tools = max_tools.min(self.provider.max_tools());
        self.reroute(|route| route.max_tools = max_tools)
    }

    /// Loads the tools that a search finds by adding them to the next request. Otherwise Anthropic's
    /// and OpenAI Responses' deferred loading is used, which older models and compatible servers lack.
    ///
    /// With deferred loading, Anthropic is sent the other tools with `defer_loading`, and a search
    /// answers with references to them. For OpenAI Responses, the search is a `tool_search` that
    /// the client runs.
    pub fn without_deferred_loading(self) -> Self {
        self.reroute(|route| route.defers = false)
    }

    /// Adds types of file that this model takes though its provider does not list them, such as
    /// `audio/ogg` or `video/*`.
    pub fn with_media(self, types: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.reroute(|route| route.media.extend(strings(types).map(|it| it.trim().to_lowercase())))
    }

    /// Says that this model takes only text. The About block then promises no pictures.
    pub fn without_media(self) -> Self {
        self.reroute(|route| route.media.clear())
    }

    /// Calls `follow` at each [`Step`], for a typing indicator or a log.
    pub fn on_step(mut self, follow: impl Fn(Step<'_>) + Send + Sync + 'static) -> Self {
        self.followers.push(Box::new(follow));
        self
    }

    /// The bot as the model meets it on this route. Open files with this view.
    pub fn view(&self) -> &View {
        &self.view
    }

    fn open_with(mut self, add: impl FnOnce(&mut Opening)) -> Self {
        self.opening.as_mut().map(add);
        self
    }

    fn reroute(mut self, change: impl FnOnce(&mut Route)) -> Self {
        self.change_route(change);
        self
    }

    fn change_route(&mut self, change: impl FnOnce(&mut Route)) {
        change(Arc::make_mut(&mut self.route));
        self.view = self.view.clone().on_route(self.route.clone());
    }

    fn report(&self, step: Step<'_>) {
        self.followers.iter().for_each(|follow| follow(step));
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = f.debug_struct("Turn");
        debug.field("provider", &self.provider).field("view", &self.view).finish_non_exhaustive()
    }
}
