//! One consistent state of a bot. Any change makes a new snapshot, which replaces the old at once.

use super::blueprint::Blueprint;
use super::extension::Section;
use crate::access::{Scene, Standpoint};
use crate::catalog::Catalog;
use crate::dispatch::example;
use crate::entry::{Entry, EntryKind};
use crate::render::documents;
use crate::render::finder::Finder;
use crate::search::{Index, Space};
use crate::settings::reader::SettingsReader;
use crate::settings::resolved::Resolved;
use crate::value::attachment::Attachment;
use crate::value::context::Values;
use crate::value::problem::{Code, Problem, Problems};
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

/// Different kinds of caller remembered at a time.
const MAX_CACHED_SCENES: usize = 128;

pub(crate) struct Snapshot {
    pub(crate) blueprint: Blueprint,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) settings: Arc<Resolved>,
    /// The host's state and that of the extensions.
    pub(crate) state: Arc<Values>,
    pub(super) sections: Vec<Section>,
    pub(super) warnings: Vec<Problem>,
    /// For `check()`.
    pub(super) findings: Vec<Problem>,
    index: OnceLock<Arc<Index>>,
    pub(super) space: OnceLock<Space>,
    unrestricted: OnceLock<Scene>,
    scenes: RwLock<HashMap<Standpoint, Arc<Cached>>>,
}

/// A scene, with what has been rendered from it.
pub(super) struct Cached {
    pub(super) scene: Scene,
    pub(super) about: OnceLock<String>,
    pub(super) finder: OnceLock<Finder>,
}

impl Snapshot {
    /// `verify` may add problems of the caller's own, so that all are reported together.
    pub(crate) fn new(
        blueprint: Blueprint,
        verify: impl FnOnce(&Catalog) -> Vec<Problem>,
    ) -> Result<Self, Problems> {
        let mut reader = SettingsReader::new(&blueprint.settings, &blueprint.own_keys);
        let (mut parts, mut state) = (blueprint.parts.clone(), blueprint.state.clone());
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
        let catalog = Catalog::new(parts, &mut reader.problems);
        let settings = Resolved::new(
            &mut reader,
            catalog.of_kind(EntryKind::Attachment),
            blueprint.history_account.clone(),
        );
        let SettingsReader { mut problems, mut warnings, .. } = reader;
        let given: Vec<TypeId> = state.types().chain(blueprint.per_call.iter().copied()).collect();
        // A bot may leave out the state of what it has switched off, such as a database.
        let live = catalog
            .entries
            .iter()
            .filter(|entry| !blueprint.switches.iter().any(|switch| switch.covers(entry)));
        problems.extend(live.flat_map(|entry| unmet_needs(entry, &given)));
        problems.extend(verify(&catalog));
        Problems::check(problems)?;
        // Only now are the parameters known to be sound.
        Problems::check(catalog.entries.iter().flat_map(|entry| example::faults(entry)).collect())?;
        warnings.sort();
        warnings.dedup();
        Ok(Self {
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
            scenes: RwLock::default(),
        })
    }

    pub(super) fn index(&self) -> Arc<Index> {
        self.index.get_or_init(|| Arc::new(documents::index(&self.catalog))).clone()
    }

    /// What the bot offers as a whole, for menus and documents.
    pub(crate) fn unrestricted(&self) -> &Scene {
        self.unrestricted.get_or_init(|| self.scene(&Standpoint::unrestricted(&self.catalog)))
    }

    fn scene(&self, standpoint: &Standpoint) -> Scene {
        Scene::new(
            self.catalog.clone(),
            self.settings.clone(),
            &self.blueprint.switches,
            standpoint,
        )
    }

    pub(super) fn cached(&self, standpoint: Standpoint) -> Arc<Cached> {
        if let Some(cached) =
            self.scenes.read().unwrap_or_else(PoisonError::into_inner).get(&standpoint)
        {
            return cached.clone();
        }
        let cached = Arc::new(Cached {
            scene: self.scene(&standpoint),
            about: OnceLock::new(),
            finder: OnceLock::new(),
        });
        let mut scenes = self.scenes.write().unwrap_or_else(PoisonError::into_inner);
        if scenes.len() >= MAX_CACHED_SCENES {
            scenes.clear();
        }
        scenes.insert(standpoint, cached.clone());
        cached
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
