//! The bot as one caller meets it: making a view, and what it says.

use super::blueprint::SettingsFor;
use super::server::Server;
use super::snapshot::{Cached, Face, Snapshot};
use crate::access::switch::Switch;
use crate::access::{Route, Scene, Standpoint};
use crate::entry::{Entry, EntryKind};
use crate::render::about;
use crate::render::budget::Budget;
use crate::render::finder::{Finder, Query};
use crate::render::guide::Guide;
use crate::settings::Settings;
use crate::settings::resolved::Resolved;
use crate::value::caller::Caller;
use crate::value::context::Context;
use crate::value::problem::{Location, Problem, Problems};
use crate::value::traits::{InRoom, Traits};
use std::any::Any;
use std::borrow::Borrow;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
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
    /// The bot, whose type stands above this one.
    pub(super) source: Arc<dyn Any + Send + Sync>,
    pub(crate) context: Context,
    switches: Vec<Switch>,
    server: Option<Arc<Server>>,
    route: Option<Arc<Route>>,
    pub(super) is_unattended: bool,
    client_asks: bool,
    has_no_chat: bool,
    /// Settled on first use, when the agent and the attached values are known.
    cached: OnceLock<Arc<Cached>>,
}

/// Who reads some words.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    Model,
    Person,
}

impl View {
    pub(super) fn new(
        source: Arc<dyn Any + Send + Sync>,
        snapshot: Arc<Snapshot>,
        caller: Caller,
    ) -> Self {
        let ask = |overrides: &SettingsFor| catch_unwind(AssertUnwindSafe(|| overrides(&caller)));
        let overrides = snapshot.blueprint.settings_for.as_ref().map_or(Ok(None), ask);
        let context = Context::new(caller, snapshot.state.clone());
        let mut view = Self {
            snapshot,
            source,
            context,
            switches: Vec::new(),
            server: None,
            route: None,
            is_unattended: false,
            client_asks: false,
            has_no_chat: false,
            cached: OnceLock::new(),
        };
        match overrides {
            Ok(Some(overrides)) => {
                let server = view.snapshot.server(&overrides);
                view.snapshot.warn_of([&*server.faults, &server.raised].concat());
                view.server = Some(server);
            }
            Ok(None) => {}
            // There is no telling what that server has switched off.
            Err(_) => {
                let off =
                    |group: &String| Switch::group(group).because("the settings failed to load");
                view.switches = view.snapshot.catalog.groups.keys().map(off).collect();
            }
        }
        view
    }

    /// Attaches a value for handlers and checks to take as `&T`, such as the message being
    /// answered. Declare its type with [`Builder::per_call`](crate::Builder::per_call).
    #[must_use]
    pub fn with<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        self.context.attach(value);
        Self { cached: OnceLock::new(), ..self }
    }

    /// Lays one server's settings over the bot's, for all that the view says and does. Besides
    /// history, attachments and `locale`, they may switch things off under `switches.groups`,
    /// `switches.commands` and `switches.tools`: with `false`, or with the reason.
    ///
    /// A server only narrows. A value past the bot's own is held to that, with a
    /// [warning](crate::Bot::warnings), unless the host [allows it](crate::Builder::servers_may_raise).
    ///
    /// It fails if a value is bad or a key is unknown, and `workspace` is no key of a server's.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Settings};
    ///
    /// let view = Bot::builder().build()?.view(&Caller::in_guild("ada", "42"));
    /// let overrides = Settings::new().with("short_term_limit", 5).with("switches.commands.help", false);
    /// let here = view.with_settings(&overrides)?;
    /// assert!(here.about().contains("the last 5 messages") && !here.about().contains("/help"));
    /// assert!(view.with_settings(Settings::new().with("short_term_limit", "many")).is_err());
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn with_settings(&self, overrides: impl Borrow<Settings>) -> Result<Self, Problems> {
        let overrides = overrides.borrow();
        let own = self.snapshot.server(overrides);
        Problems::check(own.faults.iter().cloned().map(Problem::refused).collect())?;
        let server = match &self.server {
            Some(under) => self.snapshot.server(&under.overrides.clone().merge(overrides.clone())),
            None => own,
        };
        self.snapshot.warn_of(server.raised.clone());
        Ok(Self { server: Some(server), cached: OnceLock::new(), ..self.clone() })
    }

    pub(crate) fn settings(&self) -> &Resolved {
        &self.scene().settings
    }

    /// The same caller, values and switches, on a later state of the bot.
    pub(crate) fn on_snapshot(mut self, snapshot: Arc<Snapshot>) -> Self {
        self.context.set_state(snapshot.state.clone());
        let server = self.server.map(|server| snapshot.server(&server.overrides));
        Self { snapshot, server, cached: OnceLock::new(), ..self }
    }

    /// The same values, settings and switches, for someone else.
    #[cfg(feature = "endpoint")]
    pub(crate) fn for_caller(&self, caller: Caller) -> Self {
        let mut view = Self { cached: OnceLock::new(), ..self.clone() };
        view.context.set_caller(caller);
        view
    }

    /// Says in which [room](crate::Room) the view is used, by its key and traits, so that `/help`
    /// is true of that room and `/reset` finds it. [`handle`](Self::handle) does this itself.
    #[must_use]
    pub fn in_room(self, key: impl Into<String>, traits: Traits) -> Self {
        self.with(InRoom { key: key.into(), traits })
    }

    /// Looks through one agent, named in any letter case: tools meant for others leave the tool
    /// list. A view with no agent has them all.
    #[must_use]
    pub fn with_agent(mut self, agent: impl Into<String>) -> Self {
        self.context.set_agent(agent.into());
        Self { cached: OnceLock::new(), ..self }
    }

    /// The agent that it [is for](Self::with_agent), if one was named.
    pub fn agent(&self) -> Option<&str> {
        self.context.agent()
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
    /// described so. rig's toolkit does this to its view, and the MCP server for a client that cannot ask.
    #[must_use]
    pub fn unattended(self) -> Self {
        Self { is_unattended: true, cached: OnceLock::new(), ..self }
    }

    /// Says that the model's own client asks the person about `destructive` tools, as an MCP client
    /// does. They then run at once. What the host has marked for approval itself still waits.
    #[must_use]
    pub fn client_asks(self) -> Self {
        Self { client_asks: true, cached: OnceLock::new(), ..self }
    }

    /// Says that there is no chat here, as over MCP. Commands and attachment kinds are then off, and
    /// nothing is said of them or of history.
    #[must_use]
    pub fn tools_only(self) -> Self {
        Self { has_no_chat: true, cached: OnceLock::new(), ..self }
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

    /// The "About yourself" block, to end a system prompt with. Callers with the same rights get the
    /// same text, so providers' prompt caches hold.
    ///
    /// What the bot cannot see is whatever no attachment kind opens. A kind for `audio/*` takes
    /// "sound" off that list, and one for `audio/ogg` turns it into "other sound". Of what only a
    /// hidden kind opens, the block says nothing.
    pub fn about(&self) -> String {
        let lists = self.cached().about.get_or_init(|| about::whole(self.scene()));
        [lists.as_str(), &self.sections(None)].concat()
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
    ///
    /// Only the first 20,000 characters of a description, of a group's notes or of a topic are
    /// searched, and a longer topic is cut when it is shown. Notes and topics match by whole words
    /// and their forms, never by a prefix or a typo, and not at all when the query is a name.
    ///
    /// Hidden and switched-off entries affect no result, count or spelling correction, except that
    /// one which is off [with a reason](crate::Switch::because) is listed as unavailable.
    pub fn guide(&self, topic: &str) -> String {
        self.guide_data(topic).to_string()
    }

    /// The same, within a budget. `/help` and `get_bot_guide` use one of 3,000 tokens.
    pub fn guide_within(&self, topic: &str, budget: &Budget) -> String {
        self.guide_data(topic).within(budget)
    }

    /// The same, as data.
    pub fn guide_data(&self, topic: &str) -> Guide {
        self.guide_for(Reader::Person, &Query::words(topic.trim()))
    }

    pub(super) fn guide_for(&self, reader: Reader, topic: &Query) -> Guide {
        let scene = &self.face(reader).scene;
        match topic.text {
            "" | "/" => Guide::overview(scene),
            _ => Guide::search(scene, self.finder(reader), topic),
        }
    }

    /// The tools to offer the model, in a stable order.
    pub fn tools(&self) -> Vec<Arc<Entry>> {
        self.scene().available(EntryKind::Tool).cloned().collect()
    }

    pub(crate) fn finder(&self, reader: Reader) -> &Finder {
        let Face { scene, finder } = self.face(reader);
        finder.get_or_init(|| Finder::new(self.snapshot.index(self.cached().edition), scene))
    }

    /// In the words that the model gets.
    pub(crate) fn scene(&self) -> &Scene {
        &self.cached().for_model.scene
    }

    /// The same, in the caller's language.
    pub(crate) fn spoken(&self) -> &Scene {
        &self.face(Reader::Person).scene
    }

    fn face(&self, reader: Reader) -> &Face {
        let Cached { for_model, for_people, .. } = &**self.cached();
        for_people.as_ref().filter(|_| reader == Reader::Person).unwrap_or(for_model)
    }

    /// The caller's language if the bot has it, or else the server's, or else the bot's.
    pub(super) fn edition(&self) -> Option<usize> {
        let own = self.caller().locale().and_then(|locale| self.snapshot.editions.find(locale));
        own.or_else(|| self.server.as_ref()?.default_edition).or(self.snapshot.default_edition)
    }

    fn cached(&self) -> &Arc<Cached> {
        self.cached.get_or_init(|| {
            let (catalog, route) = (&self.snapshot.catalog, self.route.clone());
            let mut standpoint = Standpoint::new(catalog, &self.context, &self.switches, route);
            standpoint.is_unattended = self.is_unattended;
            standpoint.client_asks = self.client_asks;
            standpoint.has_no_chat = self.has_no_chat;
            standpoint.edition = self.edition();
            standpoint.server = self.server.as_ref().map(|server| server.overrides.digest());
            let talk = self.context.get().map(|terms| self.snapshot.talk(terms));
            standpoint.talk = talk.map(|talk| talk.for_caller(&self.context));
            self.snapshot.cached(standpoint, self.server.as_deref())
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
