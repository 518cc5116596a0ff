//! One consistent state of a bot. Any change makes a new snapshot, which replaces the old at once.

use super::blueprint::Blueprint;
use super::cache::Cache;
use super::extension::Section;
use super::server::{self, Server};
use super::switches;
use crate::access::switch::Switch;
use crate::access::talk::{SharedTerms, Talk};
use crate::access::{Scene, Standpoint};
use crate::catalog::Catalog;
use crate::catalog::edition::Editions;
use crate::dispatch::example;
use crate::dispatch::store::Conversations;
use crate::entry::{Entry, EntryKind};
use crate::render::documents;
use crate::render::finder::Finder;
use crate::search::{Index, Space};
use crate::settings::Settings;
use crate::settings::reader::SettingsReader;
use crate::settings::resolved::Resolved;
use crate::text::order::Order;
use crate::value::attachment::Attachment;
use crate::value::context::Values;
use crate::value::problem::{Code, Problem, Problems};
use crate::value::progress::Progress;
use serde_json::Value;
use std::any::TypeId;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Different sets of overrides remembered at a time.
const MAX_CACHED_SERVERS: usize = 1024;

const MAX_CACHED_DEFINITIONS: usize = 4096;

/// The scenes that are remembered hold about this many statuses together, within these counts.
const MAX_CACHED_STATUSES: usize = 1 << 17;
const CACHED_SCENES: (usize, usize) = (512, 2048);

pub(crate) struct Snapshot {
    pub(crate) blueprint: Blueprint,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) settings: Arc<Resolved>,
    pub(crate) editions: Editions,
    pub(super) default_edition: Option<usize>,
    /// Those of the host's code, and those in its settings.
    switches: Vec<Switch>,
    /// The host's state and that of the extensions.
    pub(crate) state: Arc<Values>,
    pub(super) sections: Vec<Section>,
    warnings: Vec<Problem>,
    /// What was last passed over in a server's settings, where no error could be returned.
    refused: Mutex<Vec<Problem>>,
    /// For `check()`.
    pub(super) findings: Vec<Problem>,
    index: OnceLock<Arc<Index>>,
    pub(super) space: OnceLock<Space>,
    unrestricted: OnceLock<Scene>,
    scenes: Cache<Standpoint, Cached>,
    servers: Cache<u128, Server>,
    /// By a format's name and a tool's address. It holds the tool, so that no other gets that address.
    definitions: Cache<(&'static str, usize), (Arc<Entry>, Value)>,
}

/// The bot from one standpoint, with what has been rendered from it.
pub(super) struct Cached {
    pub(super) for_model: Face,
    /// For a bot with translations. It has the same statuses, in the caller's language.
    pub(super) for_people: Option<Face>,
    pub(super) edition: Option<usize>,
    pub(super) about: OnceLock<String>,
}

pub(super) struct Face {
    pub(super) scene: Scene,
    pub(super) finder: OnceLock<Finder>,
}

impl Snapshot {
    /// `verify` may add problems of the caller's own, so that all are reported together.
    pub(crate) fn new(
        blueprint: Blueprint,
        verify: impl FnOnce(&Catalog) -> Vec<Problem>,
    ) -> Result<Self, Problems> {
        let (snapshot, mut problems) = Self::assemble(blueprint);
        problems.extend(verify(&snapshot.catalog));
        Problems::check(problems)?;
        // Only now are the parameters known to be sound.
        let entries = snapshot.catalog.entries.iter();
        Problems::check(entries.flat_map(|entry| example::faults(entry)).collect())?;
        Ok(snapshot)
    }

    /// For a change that the host has been told was made. What has gone wrong since, such as a
    /// folder that is gone, can only be a warning.
    pub(super) fn approved(blueprint: Blueprint) -> Self {
        let (mut snapshot, problems) = Self::assemble(blueprint);
        snapshot.warnings.extend(problems);
        snapshot
    }

    fn assemble(blueprint: Blueprint) -> (Self, Vec<Problem>) {
        let mut reader = SettingsReader::new(&blueprint.settings, &blueprint.own_keys);
        let (mut parts, mut state) = (blueprint.parts.clone(), Values::default());
        state.insert(Progress::default());
        state.extend(&blueprint.state);
        let mut sections = Vec::new();
        for extension in &blueprint.extensions {
            let added = extension.contribute(&parts, &mut reader);
            let own = &blueprint.parts;
            let groups = added
                .groups
                .into_iter()
                .filter(|group| own.groups.iter().all(|own| own.name != group.name));
            let topics = added.topics.into_iter().filter(|topic| {
                own.topics.iter().all(|own| own.title.to_lowercase() != topic.title.to_lowercase())
            });
            parts.groups.extend(groups.map(Arc::new));
            parts.topics.extend(topics.map(Arc::new));
            parts.entries.extend(added.entries.into_iter().map(Arc::new));
            state.extend(&added.state);
            sections.extend(added.section);
        }

        let findings =
            [blueprint.findings.clone(), blueprint.agents.assign(&mut parts.entries)].concat();
        blueprint.policy.apply(&mut parts.entries);
        let mut catalog = Catalog::new(parts, &mut reader.problems);
        let editions = blueprint.extensions.iter().flat_map(|it| it.editions(&mut catalog));
        let editions = Editions(editions.collect());
        catalog.respell_texts();
        // With no translations, the key is the host's.
        let default_edition = (!editions.0.is_empty())
            .then(|| server::default_edition(&mut reader, &editions).unwrap_or(0));
        let settings = Resolved::new(
            &mut reader,
            catalog.of_kind(EntryKind::Attachment),
            blueprint.history_account.clone(),
        );
        let SettingsReader { mut problems, mut warnings, .. } = reader;
        // A name may belong to a server that is not mounted yet, so none of this stops the bot.
        let mut reader = SettingsReader::new(&blueprint.settings, &blueprint.own_keys);
        let switches = [blueprint.switches.clone(), switches::read(&mut reader, &catalog)].concat();
        warnings.extend(reader.problems.into_iter().chain(reader.warnings));
        let given: Vec<TypeId> = state.types().chain(blueprint.per_call.iter().copied()).collect();
        // A bot may leave out the state of what it has switched off, such as a database.
        let live = catalog
            .entries
            .iter()
            .filter(|entry| !blueprint.switches.iter().any(|switch| switch.covers(entry)));
        problems.extend(live.flat_map(|entry| unmet_needs(entry, &given)));
        warnings.order();
        warnings.dedup();
        let scenes = MAX_CACHED_STATUSES / catalog.entries.len().max(1);
        let snapshot = Self {
            editions,
            default_edition,
            switches,
            refused: Mutex::default(),
            catalog: Arc::new(catalog),
            settings: Arc::new(settings),
            state: Arc::new(state),
            blueprint,
            sections,
            warnings,
            findings,
            index: OnceLock::new(),
            space: OnceLock::new(),
            unrestricted: OnceLock::new(),
            scenes: Cache::new(scenes.clamp(CACHED_SCENES.0, CACHED_SCENES.1)),
            servers: Cache::new(MAX_CACHED_SERVERS),
            definitions: Cache::new(MAX_CACHED_DEFINITIONS),
        };
        (snapshot, problems)
    }

    pub(super) fn index(&self, edition: Option<usize>) -> Arc<Index> {
        let edition = edition.map(|at| &self.editions.0[at]);
        let make = || {
            let translated =
                edition.map(|it| (&it.locale, &*it.catalogs(&self.catalog).for_people));
            Arc::new(documents::index(&self.catalog, translated))
        };
        edition.map_or(&self.index, |it| &it.index).get_or_init(make).clone()
    }

    /// What the bot offers as a whole, for menus and documents.
    pub(crate) fn unrestricted(&self) -> &Scene {
        self.unrestricted.get_or_init(|| self.unrestricted_in(&self.catalog))
    }

    /// The same in the language of one edition's catalog.
    pub(super) fn unrestricted_in(&self, catalog: &Arc<Catalog>) -> Scene {
        let mut standpoint = Standpoint::unrestricted(catalog);
        standpoint.talk = self.state.get().map(|terms| self.talk(terms));
        self.scene(catalog, None, &standpoint)
    }

    pub(super) fn talk(&self, terms: &SharedTerms) -> Talk {
        let conversations = self.blueprint.policy.store.conversations();
        Talk::unrestricted(terms, conversations != Conversations::NotKept)
    }

    fn scene(&self, catalog: &Arc<Catalog>, server: Option<&Server>, from: &Standpoint) -> Scene {
        let (settings, switches) = match server {
            Some(server) => (&server.settings, &server.switches),
            None => (&self.settings, &self.switches),
        };
        Scene::new(catalog.clone(), settings.clone(), switches, from)
    }

    pub(super) fn cached(&self, standpoint: Standpoint, server: Option<&Server>) -> Arc<Cached> {
        self.scenes.get(&standpoint).unwrap_or_else(|| {
            let face = |catalog| Face {
                scene: self.scene(catalog, server, &standpoint),
                finder: OnceLock::new(),
            };
            let edition = standpoint.edition;
            let catalogs = edition.map(|at| self.editions.0[at].catalogs(&self.catalog));
            let for_model = face(catalogs.map_or(&self.catalog, |it| &it.for_model));
            let for_people = catalogs.map(|it| face(&it.for_people));
            let cached = Cached { for_model, for_people, edition, about: OnceLock::new() };
            self.scenes.keep(standpoint, cached)
        })
    }

    pub(super) fn server(&self, overrides: &Settings) -> Arc<Server> {
        self.servers.get(&overrides.digest()).unwrap_or_else(|| {
            let Self { blueprint, catalog, editions, switches, .. } = self;
            let server = Server::new(overrides, blueprint, catalog, editions, switches);
            self.servers.keep(overrides.digest(), server)
        })
    }

    /// A tool in one provider's format, which `write` gives the first time.
    pub(crate) fn definition(
        &self,
        format: &'static str,
        tool: &Arc<Entry>,
        write: impl FnOnce() -> Option<Value>,
    ) -> Option<Value> {
        let key = (format, Arc::as_ptr(tool).addr());
        let write = || Some(self.definitions.keep(key, (tool.clone(), write()?)));
        Some(self.definitions.get(&key).or_else(write)?.1.clone())
    }

    pub(super) fn warnings(&self) -> Vec<Problem> {
        let refused = self.refused.lock().unwrap_or_else(PoisonError::into_inner);
        self.warnings.iter().chain(&*refused).cloned().collect()
    }

    pub(super) fn warn_of(&self, passed_over: Vec<Problem>) {
        if passed_over.is_empty() {
            return;
        }
        let mut refused = self.refused.lock().unwrap_or_else(PoisonError::into_inner);
        #[cfg(feature = "tracing")]
        for problem in passed_over.iter().filter(|it| !refused.contains(it)) {
            tracing::warn!(target: "selfknow", %problem, "a server's setting was passed over");
        }
        *refused = passed_over;
    }
}

fn unmet_needs<'a>(entry: &'a Entry, given: &'a [TypeId]) -> impl Iterator<Item = Problem> + 'a {
    // The tool half of a `#[command(tool)]` would only repeat what is said of the command.
    let needs = entry.needs.filter(|_| entry.kind != EntryKind::Tool || entry.twin.is_none());
    needs.into_iter().flatten().filter_map(move |need| {
        let need = need();
        let is_file = need.is_met_by(TypeId::of::<Attachment>());
        if given.iter().any(|given| need.is_met_by(*given))
            || (is_file && entry.kind == EntryKind::Attachment)
        {
            return None;
        }
        let name = need.name();
        let mend = match is_file {
            true => "a command takes the file that a person attaches by value, as `Attachment`"
                .to_owned(),
            false => format!(
                "give one to the builder with `.state(..)`, or declare `.per_call::<{name}>()` if \
                 it comes with each call"
            ),
        };
        Some(entry.location.problem(
            Code::MissingState,
            format!("{} takes `&{name}`, which the bot does not have; {mend}", entry.subject()),
        ))
    })
}
