//! The bot as one caller meets it: making a view, and what it says.

use super::snapshot::{Cached, Snapshot};
use crate::access::switch::Switch;
use crate::access::{Route, Scene, Standpoint};
use crate::entry::{Entry, EntryKind};
use crate::render::about;
use crate::render::budget::Budget;
use crate::render::finder::{Finder, Query};
use crate::render::guide::Guide;
use crate::value::caller::Caller;
use crate::value::context::Context;
use crate::value::problem::{Location, Problems};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// The bot as one caller meets it, in one place, through one agent.
///
/// The prompt, the guide, the tool list and dispatch all ask the view, and it has one access check,
/// so they cannot disagree. A handler may take `&View` to get the view that called it.
///
/// ```
/// use selfknow::{Bot, Caller};
///
/// /// Skip the current song.
/// #[selfknow::tool(guild_only)]
/// fn skip_song() -> &'static str { "Skipped." }
///
/// let bot = Bot::builder().include(selfknow::module!()).build()?;
/// let view = bot.view(&Caller::in_dm("ada"));
/// assert!(view.tools().iter().all(|tool| tool.name() != "skip_song"));
/// assert!(view.about().contains("servers only"));
/// let refusal = pollster::block_on(view.call("skip_song", "{}")).unwrap_err();
/// assert_eq!(refusal.to_string(), "`skip_song` is not available: servers only.");
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone)]
pub struct View {
    pub(crate) snapshot: Arc<Snapshot>,
    pub(crate) context: Context,
    switches: Vec<Switch>,
    route: Option<Arc<Route>>,
    is_unattended: bool,
    /// Settled on first use, when the agent and the attached values are known.
    cached: OnceLock<Arc<Cached>>,
}

impl View {
    pub(crate) fn new(snapshot: Arc<Snapshot>, caller: Caller) -> Self {
        let context = Context::new(caller, snapshot.state.clone());
        Self {
            snapshot,
            context,
            switches: Vec::new(),
            route: None,
            is_unattended: false,
            cached: OnceLock::new(),
        }
    }

    /// Attaches a value for handlers and checks to take as `&T`, such as the message being
    /// answered. Declare its type with [`Builder::per_call`](crate::Builder::per_call).
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.context.attach(value);
        Self { cached: OnceLock::new(), ..self }
    }

    /// Looks through one agent, named in any letter case: tools meant for others leave the tool
    /// list. A view with no agent has them all.
    #[must_use]
    pub fn with_agent(mut self, agent: impl Into<String>) -> Self {
        self.context.set_agent(agent.into());
        Self { cached: OnceLock::new(), ..self }
    }

    /// Switches something off for this view alone. Fails if the name is unknown.
    #[track_caller]
    pub fn switch_off(mut self, switch: Switch) -> Result<Self, Problems> {
        if let Some(problem) = switch.fault(&self.snapshot.catalog, &Location::caller()) {
            return Err(problem.into());
        }
        self.switches.push(switch);
        Ok(Self { cached: OnceLock::new(), ..self })
    }

    /// Says that nobody can be asked for approval here. What needs it is then unavailable, and is
    /// described so. The MCP server and rig's toolkit do this to their view.
    #[must_use]
    pub fn unattended(self) -> Self {
        Self { is_unattended: true, cached: OnceLock::new(), ..self }
    }

    /// What a handler's `&T` would receive: a value [attached](Self::with) here, or the bot's state.
    pub fn get<T: ?Sized + 'static>(&self) -> Option<&T> {
        self.context.get()
    }

    pub(crate) fn on_route(self, route: Arc<Route>) -> Self {
        Self { route: Some(route), cached: OnceLock::new(), ..self }
    }

    /// Who is asking.
    pub fn caller(&self) -> &Caller {
        self.context.caller()
    }

    /// The "About yourself" block, to end a system prompt with. Equal views give equal bytes, so
    /// providers' prompt caches hold.
    pub fn about(&self) -> String {
        let Cached { scene, about, .. } = &**self.cached();
        [about.get_or_init(|| about::whole(scene)).as_str(), &self.sections(None)].concat()
    }

    /// The same, within a budget.
    pub fn about_within(&self, budget: &Budget) -> String {
        // No section knows the size of another, so all are offered less until the whole fits.
        let can_shrink = |tokens| tokens > 0 && !self.snapshot.sections.is_empty();
        let offers = std::iter::successors(Some(budget.tokens), |&tokens| {
            can_shrink(tokens).then(|| tokens - tokens.div_ceil(4))
        });
        budget.fit(offers.map(|tokens| {
            about::within(self.scene(), budget, &self.sections(Some(&budget.resized(tokens))))
        }))
    }

    /// The help for a topic: a name, a few words or a whole question. With `""`, the overview.
    /// Only the first 1,000 characters of `topic` are read.
    pub fn guide(&self, topic: &str) -> String {
        self.guide_data(topic).to_string()
    }

    /// The same, within a budget. `/help` and `get_bot_guide` use one of 3,000 tokens.
    pub fn guide_within(&self, topic: &str, budget: &Budget) -> String {
        self.guide_data(topic).within(budget)
    }

    /// The same, as data.
    pub fn guide_data(&self, topic: &str) -> Guide {
        self.guide_for(&Query::words(topic.trim()))
    }

    pub(super) fn guide_for(&self, topic: &Query) -> Guide {
        match topic.text {
            "" | "/" => Guide::overview(self.scene()),
            _ => Guide::search(self.scene(), self.finder(), topic),
        }
    }

    /// The tools to offer the model, in a stable order.
    pub fn tools(&self) -> Vec<Arc<Entry>> {
        self.scene().available(EntryKind::Tool).cloned().collect()
    }

    pub(crate) fn finder(&self) -> &Finder {
        let Cached { scene, finder, .. } = &**self.cached();
        finder.get_or_init(|| Finder::new(self.snapshot.index(), scene))
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.cached().scene
    }

    fn cached(&self) -> &Arc<Cached> {
        self.cached.get_or_init(|| {
            let (catalog, route) = (&self.snapshot.catalog, self.route.clone());
            let mut standpoint = Standpoint::new(catalog, &self.context, &self.switches, route);
            standpoint.is_unattended = self.is_unattended;
            self.snapshot.cached(standpoint)
        })
    }

    fn sections(&self, budget: Option<&Budget>) -> String {
        let texts = self
            .snapshot
            .sections
            .iter()
            .map(|section| section(self.scene(), &self.context, budget));
        texts.filter(|text| !text.is_empty()).map(|text| format!("\n\n{text}")).collect()
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("context", &self.context)
            .field("switches", &self.switches)
            .finish_non_exhaustive()
    }
}
