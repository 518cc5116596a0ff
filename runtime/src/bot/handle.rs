//! A bot as the host holds it: making views, and changing it while it runs.

use super::additions::Additions;
use super::blueprint::Blueprint;
use super::changes::Waiters;
use super::snapshot::Snapshot;
use super::view::View;
use crate::access::switch::Switch;
use crate::access::talk::SharedTerms;
use crate::catalog::review::{Platform, review};
use crate::catalog::slack;
use crate::catalog::{Catalog, discord, groups};
use crate::dispatch::lock;
use crate::entry::Entry;
use crate::render::manifest;
use crate::render::reference::Reference;
use crate::settings::Settings;
use crate::value::caller::Caller;
use crate::value::error::Error;
use crate::value::problem::{Location, Problem, Problems};
use crate::value::progress::Progress;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// A bot: its entries, state and settings. Clones are cheap and share everything.
///
/// Each change is atomic. A view keeps the bot as it was when the view was made, and a change that
/// fails leaves the bot as it was.
///
/// ```
/// use selfknow::{Bot, Caller, Entry, Switch};
///
/// let bot = Bot::builder().build()?;
/// bot.add([Entry::tool("weather", "Get tomorrow's forecast.")])?;
/// assert!(bot.view(&Caller::in_dm("ada")).about().contains("weather"));
///
/// bot.switch_off(Switch::tool("weather"))?;
/// assert!(!bot.view(&Caller::in_dm("ada")).about().contains("weather"));
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone)]
pub struct Bot(Arc<Shared>);

struct Shared {
    current: RwLock<Arc<Snapshot>>,
    /// Held while a change is prepared, so that none is lost and views need not wait.
    changing: Mutex<Option<Additions>>,
    /// Whether there are additions, which the next view must have.
    is_behind: AtomicBool,
    waiters: Waiters,
}

impl Bot {
    pub(crate) fn new(snapshot: Snapshot) -> Self {
        Self(Arc::new(Shared {
            current: RwLock::new(Arc::new(snapshot)),
            changing: Mutex::default(),
            is_behind: AtomicBool::new(false),
            waiters: Waiters::default(),
        }))
    }

    /// The bot as this caller meets it. Make one for each message.
    pub fn view(&self, caller: &Caller) -> View {
        self.view_on(self.snapshot(), caller.clone())
    }

    pub(crate) fn view_on(&self, snapshot: Arc<Snapshot>, caller: Caller) -> View {
        View::new(self.0.clone(), snapshot, caller)
    }

    /// The bot that made this view.
    pub(crate) fn of(view: &View) -> Option<Self> {
        view.source.clone().downcast().ok().map(Self)
    }

    /// Waits until the bot is no longer as it was when `view` was made, so that you can send a menu
    /// or a tool list again. The change may be one that this caller does not notice.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Switch};
    ///
    /// let bot = Bot::builder().build()?;
    /// let view = bot.view(&Caller::in_dm("ada"));
    /// bot.switch_off(Switch::command("help"))?;
    /// pollster::block_on(bot.changed_since(&view));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub async fn changed_since(&self, view: &View) {
        self.0.waiters.until(|| !Arc::ptr_eq(&self.snapshot(), &view.snapshot)).await;
    }

    /// Replaces all the settings, those given to the builder too. It fails if one of their files has
    /// become empty, since a file is so for a moment while it is saved.
    pub fn reload(&self, settings: Settings) -> Result<(), Problems> {
        let emptied = settings.emptied_since(&self.snapshot().blueprint.settings);
        self.change(|blueprint| blueprint.settings = settings, |_| emptied)
    }

    /// Adds entries to a running bot, under the rules of [`Builder::build`](crate::Builder::build).
    pub fn add(&self, entries: impl IntoIterator<Item = Entry>) -> Result<(), Problems> {
        let entries: Vec<_> = entries.into_iter().map(Arc::new).collect();
        let mut additions = lock(&self.0.changing);
        if additions.is_none() {
            *additions = Additions::to(&self.current());
        }
        if !additions.as_mut().is_some_and(|additions| additions.accept(&entries)) {
            drop(additions);
            return self
                .change(|blueprint| blueprint.parts.entries.extend(entries), |_| Vec::new());
        }
        self.0.is_behind.store(true, Ordering::Release);
        drop(additions);
        self.0.waiters.wake();
        Ok(())
    }

    /// Replaces the entries of one group, as when a plugin or a remote server changes its tools.
    /// The new entries are put in that group; with none, the group is emptied.
    pub fn replace(
        &self,
        group: &str,
        entries: impl IntoIterator<Item = Entry>,
    ) -> Result<(), Problems> {
        let entries: Vec<_> =
            entries.into_iter().map(|entry| Arc::new(entry.with_group(group))).collect();
        let edit = |blueprint: &mut Blueprint| {
            blueprint.parts.entries.retain(|entry| entry.group() != group);
            blueprint.parts.entries.extend(entries);
            blueprint.replaced.insert(group.to_owned());
        };
        self.change(edit, |_| Vec::new())
    }

    /// Switches something off for every later view. Fails if the name is unknown.
    #[track_caller]
    pub fn switch_off(&self, switch: Switch) -> Result<(), Problems> {
        self.switch(&switch, Some(switch.clone()))
    }

    /// Undoes the switch of that name, or of the other half of a `#[command(tool)]`. That of a
    /// group, of a parent command or in the settings stays. Fails if the name is unknown, or if the
    /// handlers' state was left out.
    #[track_caller]
    pub fn switch_on(&self, switch: Switch) -> Result<(), Problems> {
        self.switch(&switch, None)
    }

    #[track_caller]
    fn switch(&self, target: &Switch, off: Option<Switch>) -> Result<(), Problems> {
        let location = Location::caller();
        let edit = |blueprint: &mut Blueprint| {
            let entries = &blueprint.parts.entries;
            blueprint.switches.retain(|switch| !switch.has_same_target(target, entries));
            blueprint.switches.extend(off);
        };
        self.change(edit, |catalog| target.fault(catalog, &location).into_iter().collect())
    }

    /// What was passed over in the current settings and sources, such as an unknown key. Log these.
    pub fn warnings(&self) -> Vec<Problem> {
        self.snapshot().warnings()
    }

    /// Finds what no macro can see: an undescribed field in an argument type, text that mentions a
    /// `/command` that does not exist, an attachment kind that another shadows, more commands or
    /// text than a [platform](crate::Builder::platforms) takes, and the [warnings](Self::warnings). Make it a test:
    ///
    /// ```
    /// # fn bot() -> selfknow::Bot { selfknow::Bot::builder().build().unwrap() }
    /// bot().check().unwrap();
    /// ```
    pub fn check(&self) -> Result<(), Problems> {
        let snapshot = self.snapshot();
        let scene = snapshot.unrestricted();
        let mut found = review(&scene.catalog, &scene.offered(), &snapshot.blueprint.standards);
        let Blueprint { replaced, extensions, .. } = &snapshot.blueprint;
        let may_be_empty = |name: &str| {
            replaced.contains(name) || extensions.iter().any(|it| it.groups().contains(&name))
        };
        found.extend(groups::findings(&scene.catalog, may_be_empty));
        found.extend(
            snapshot.blueprint.extensions.iter().flat_map(|extension| extension.review(scene)),
        );
        if snapshot.blueprint.standards.include(Platform::Discord) {
            let places = scene.offered_places();
            found.extend(discord::translated_faults(&scene.catalog, &snapshot.editions, &places));
        }
        if snapshot.blueprint.standards.include(Platform::Slack) {
            let chat = snapshot.state.get::<SharedTerms>();
            let on_talking = chat.map_or(&[][..], |chat| &chat.0.restrictions);
            found.extend(slack::faults(&scene.catalog, &scene.offered()));
            found.extend(slack::unanswerable(&scene.offered(), on_talking));
        }
        Problems::check([found, snapshot.findings.clone(), snapshot.warnings()].concat())
    }

    /// The bot's whole surface as stable, versioned JSON, hidden entries included. Commit it, and
    /// every change to what the bot offers shows in review.
    ///
    /// Keys are sorted, what is false or empty is left out, and nothing depends on file names or
    /// line numbers. Its `version` is 1, and rises only if a key changes its meaning or goes away.
    pub fn manifest(&self) -> String {
        manifest::manifest(self.snapshot().unrestricted())
    }

    /// A Markdown reference for the bot's users.
    pub fn docs(&self) -> String {
        Reference::new(self.snapshot().unrestricted()).markdown()
    }

    /// Embeds whatever of the catalog has no vector yet, and fails if the [`Embedder`](crate::Embedder) does, or is
    /// too slow to be used. Call it at the start: a search would do the same work, but it waits only
    /// two seconds, and hides a failure by answering from words. With no embedder it does nothing.
    pub async fn warm_up(&self) -> Result<(), Error> {
        self.warm_up_with(&Progress::default()).await
    }

    /// The same, and reports how many of the texts have their vectors. With the feature
    /// `embeddings`, `Progress::on_terminal()` draws that as a bar.
    ///
    /// ```
    /// let progress = selfknow::Progress::new(|done, total, _| eprintln!("{done} of {total:?}"));
    /// pollster::block_on(selfknow::Bot::builder().build()?.warm_up_with(&progress))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub async fn warm_up_with(&self, progress: &Progress) -> Result<(), Error> {
        let snapshot = self.snapshot();
        match &snapshot.blueprint.meanings {
            Some(meanings) => meanings.warm_up(&snapshot.catalog, &snapshot.space, progress).await,
            None => Ok(()),
        }
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        if self.0.is_behind.load(Ordering::Acquire) {
            self.catch_up(&mut lock(&self.0.changing));
        }
        self.current()
    }

    fn current(&self) -> Arc<Snapshot> {
        self.0.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn publish(&self, snapshot: Snapshot) {
        *self.0.current.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(snapshot);
    }

    fn catch_up(&self, additions: &mut Option<Additions>) {
        if let Some(additions) = additions.take().filter(|it| !it.entries.is_empty()) {
            let mut blueprint = self.current().blueprint.clone();
            blueprint.parts.entries.extend(additions.entries);
            self.publish(Snapshot::approved(blueprint));
        }
        self.0.is_behind.store(false, Ordering::Release);
    }

    /// Makes a new snapshot from the edited blueprint, unless it or `verify` finds a problem.
    pub(crate) fn change(
        &self,
        edit: impl FnOnce(&mut Blueprint),
        verify: impl FnOnce(&Catalog) -> Vec<Problem>,
    ) -> Result<(), Problems> {
        let mut additions = lock(&self.0.changing);
        self.catch_up(&mut additions);
        let mut blueprint = self.current().blueprint.clone();
        edit(&mut blueprint);
        self.publish(Snapshot::new(blueprint, verify)?);
        drop(additions);
        self.0.waiters.wake();
        Ok(())
    }
}

impl fmt::Debug for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bot")
            .field("entries", &self.snapshot().catalog.entries.len())
            .finish_non_exhaustive()
    }
}
