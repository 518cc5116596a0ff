//! Putting a bot together.

use super::blueprint::Blueprint;
use super::builtin::BuiltIn;
use super::extension::{ForeignItem, Installation};
use super::handle::Bot;
use super::snapshot::Snapshot;
use super::view::View;
use crate::access::switch::Switch;
use crate::catalog::collect::{collect, included};
use crate::catalog::groups;
use crate::entry::Entry;
use crate::entry::group::Group;
use crate::entry::linked::{Module, items};
use crate::entry::topic::Topic;
use crate::settings::Settings;
use crate::text::one_line;
use crate::value::caller::Caller;
use crate::value::context::need;
use crate::value::problem::{Code, Location, Problem, Problems};
use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

/// Gathers what a [`Bot`] is made of. Nothing joins a bot unless it is given here.
///
/// ```
/// use selfknow::{Bot, Settings};
/// use std::sync::atomic::{AtomicU32, Ordering};
///
/// /// Count one more.
/// #[selfknow::command]
/// fn count(counter: &AtomicU32) -> String {
///     (counter.fetch_add(1, Ordering::Relaxed) + 1).to_string()
/// }
///
/// let bot = Bot::builder()
///     .include(selfknow::module!())
///     .state(AtomicU32::new(0))
///     .settings(Settings::new().with("short_term_limit", 20))
///     .limitation("Cannot make phone calls.")
///     .build()?;
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[must_use]
#[derive(Clone)]
pub struct Builder {
    pub(crate) blueprint: Blueprint,
    modules: Vec<Module>,
    pub(crate) problems: Vec<Problem>,
    /// The switches whose names `build` must check.
    switches: Vec<(Switch, Location)>,
}

impl Bot {
    /// Starts a bot that has only `/help` and `get_bot_guide`.
    pub fn builder() -> Builder {
        let (blueprint, modules, problems, switches) = Default::default();
        Builder { blueprint, modules, problems, switches }.per_call::<Caller>().per_call::<View>()
    }
}

impl Builder {
    /// Collects and validates everything, and reports all problems at once, each with its file and
    /// line: names used twice, state that nobody gave, settings of the wrong type, and entries that
    /// break the rules that the macros enforce.
    pub fn build(self) -> Result<Bot, Problems> {
        let Self { mut blueprint, modules, mut problems, switches } = self;
        let collected = collect(&modules);
        blueprint.parts.entries.extend(collected.entries.into_iter().map(Arc::new));
        blueprint.parts.groups.extend(collected.groups.into_iter().map(Arc::new));
        problems.extend(collected.problems);

        for foreign in included(&modules).filter_map(ForeignItem::by) {
            let extension = (foreign.extension)();
            blueprint
                .extensions
                .extend(blueprint.place_of(&extension).is_none().then_some(extension));
        }
        blueprint.plug(BuiltIn { policy: blueprint.policy.clone() });
        let Blueprint { parts, state, findings, extensions, .. } = &mut blueprint;
        let mut bot =
            Installation { modules: &modules, parts, state, problems: &mut problems, findings };
        extensions.iter().for_each(|extension| extension.install(&mut bot));

        let snapshot = Snapshot::new(blueprint, |catalog| {
            problems.extend(
                switches.iter().filter_map(|(switch, location)| switch.fault(catalog, location)),
            );
            problems.extend(groups::misspelt(catalog));
            problems
        });
        snapshot.map(Bot::new)
    }

    /// Takes in everything annotated in a module and below it. See [`module!`](crate::module).
    #[track_caller]
    pub fn include(mut self, module: Module) -> Self {
        if items().is_none() {
            self.problems.push(Location::caller().problem(Code::Module, concat!(
                "the program holds two copies of selfknow ",
                env!("CARGO_PKG_VERSION"),
                ", whose entries the linker has mixed; find them with `cargo tree --duplicates`, \
                 and make them one with `[patch]`"
            )));
        } else if module.is_empty() {
            self.problems.push(Location::caller().problem(
                Code::Module,
                format!(
                    "module `{}` holds no command, tool, attachment kind or group; write \
                 `selfknow::module!()` in or above the module that has them",
                    module.path
                ),
            ));
        }
        self.modules.push(module);
        self
    }

    /// Gives handlers a value to take as `&T`. An `Arc<T>` or a `Box<T>` is found as `&T` too,
    /// also where `T` is `dyn Trait`.
    #[track_caller]
    pub fn state<T: Send + Sync + 'static>(mut self, value: T) -> Self {
        if self.blueprint.state.types().any(|given| given == TypeId::of::<T>()) {
            let name = need::<T>().name();
            self.problems.push(Location::caller().problem(
                Code::Duplicate,
                format!("state of type `{name}` is given twice; wrap one in a type of its own"),
            ));
        }
        self.blueprint.state.insert(value);
        self
    }

    /// Declares a type that arrives with each call, through [`View::with`], so
    /// that it is not taken for missing state.
    pub fn per_call<T: ?Sized + 'static>(mut self) -> Self {
        self.blueprint.per_call.push(TypeId::of::<T>());
        self
    }

    /// Adds an entry made at run time.
    pub fn entry(self, entry: Entry) -> Self {
        self.entries([entry])
    }

    /// Adds several.
    pub fn entries(mut self, entries: impl IntoIterator<Item = Entry>) -> Self {
        self.blueprint.parts.entries.extend(entries.into_iter().map(Arc::new));
        self
    }

    /// Adds a group made at run time.
    pub fn group(mut self, group: Group) -> Self {
        self.blueprint.parts.groups.push(Arc::new(group));
        self
    }

    /// Adds a page to the guide.
    pub fn topic(mut self, topic: Topic) -> Self {
        self.blueprint.parts.topics.push(Arc::new(topic));
        self
    }

    /// States something that the bot cannot do, in the About block and the guide.
    #[track_caller]
    pub fn limitation(mut self, limitation: &str) -> Self {
        self.blueprint.parts.limitations.push((one_line(limitation), Location::caller()));
        self
    }

    /// Lays these settings over any given before.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.blueprint.settings = self.blueprint.settings.merge(settings);
        self
    }

    /// Gives each view its server's own settings, as [`View::with_settings`] does, in every adapter.
    /// It runs for each view, so keep the settings in memory; their clones are cheap. A bad or
    /// stale key costs that key alone, and the cause is among the bot's [warnings](Bot::warnings).
    /// If `overrides` panics, everything is off for that view.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Settings};
    /// use std::collections::HashMap;
    ///
    /// let servers = HashMap::from([("42", Settings::new().with("short_term_limit", 5))]);
    /// let bot = Bot::builder().settings_for(move |caller| servers.get(caller.guild()?).cloned()).build()?;
    /// assert_eq!(bot.view(&Caller::in_guild("ada", "42")).history_limit(), Some(5));
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn settings_for(
        mut self,
        overrides: impl Fn(&Caller) -> Option<Settings> + Send + Sync + 'static,
    ) -> Self {
        self.blueprint.settings_for = Some(Arc::new(overrides));
        self
    }

    /// Says in your own words what the bot reads, for a host that gathers history its own way:
    /// "Only the chain of replies is read." It replaces the sentences made from the settings. The
    /// model and people both see it, so write it without "you" or "I".
    pub fn history_account(mut self, account: &str) -> Self {
        self.blueprint.history_account =
            Some(one_line(account)).filter(|account| !account.is_empty());
        self
    }

    /// Switches something off for the whole bot. Its handlers' state may then be left out.
    #[track_caller]
    pub fn switch_off(mut self, switch: Switch) -> Self {
        self.blueprint.switches.push(switch.clone());
        self.switches.push((switch, Location::caller()));
        self
    }

    /// Chooses where slow synchronous work runs, such as decoding an attachment. By default each
    /// job gets a thread of its own, so that it never stalls an async executor.
    ///
    /// Up to 256 blocking handlers run at one time, and eight of one caller's. The rest wait their
    /// turn, and a caller who has 64 under way is refused.
    ///
    /// ```
    /// # mod tokio { pub mod task { pub fn spawn_blocking(job: impl FnOnce()) { job() } } }
    /// let builder = selfknow::Bot::builder().offload(|job| {
    ///     tokio::task::spawn_blocking(job);
    /// });
    /// ```
    pub fn offload(
        mut self,
        spawn: impl Fn(Box<dyn FnOnce() + Send>) + Send + Sync + 'static,
    ) -> Self {
        self.blueprint.offload.spawn = Arc::new(spawn);
        self
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("modules", &self.modules).finish_non_exhaustive()
    }
}
