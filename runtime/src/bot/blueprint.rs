//! All that the host has given, from which each snapshot is made.

use super::extension::Extension;
use super::meanings::Meanings;
use crate::access::switch::Switch;
use crate::catalog::Parts;
use crate::catalog::agents::Agents;
use crate::catalog::review::Standards;
use crate::dispatch::offload::Offload;
use crate::dispatch::policy::Policy;
use crate::settings::Settings;
use crate::value::caller::Caller;
use crate::value::context::Values;
use crate::value::problem::Problem;
use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) type SettingsFor = Arc<dyn Fn(&Caller) -> Option<Settings> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    pub(crate) parts: Parts,
    pub(crate) state: Values,
    /// The types that arrive with a call.
    pub(crate) per_call: Vec<TypeId>,
    pub(crate) settings: Settings,
    pub(crate) settings_for: Option<SettingsFor>,
    pub(crate) history_account: Option<String>,
    pub(crate) switches: Vec<Switch>,
    pub(super) agents: Agents,
    pub(crate) standards: Standards,
    /// The settings keys that the host reads itself.
    pub(super) own_keys: Vec<String>,
    /// Those that a server may set past the bot's own.
    pub(super) raisable_keys: Vec<String>,
    /// The groups that `Bot::replace` fills, and that may be empty for now.
    pub(super) replaced: BTreeSet<String>,
    /// No two are of one type.
    pub(super) extensions: Vec<Arc<dyn Extension>>,
    /// What the extensions found for `check()` as they were installed.
    pub(super) findings: Vec<Problem>,
    pub(crate) offload: Offload,
    pub(crate) policy: Policy,
    pub(super) meanings: Option<Arc<Meanings>>,
}

impl Blueprint {
    pub(crate) fn extension<T: Extension>(&self) -> Option<&T> {
        self.extensions.iter().find_map(|extension| (&**extension as &dyn Any).downcast_ref())
    }

    /// The one way in: adds an extension, in place of any of its type.
    pub(crate) fn plug(&mut self, extension: impl Extension) {
        let extension: Arc<dyn Extension> = Arc::new(extension);
        match self.place_of(&extension) {
            Some(at) => self.extensions[at] = extension,
            None => self.extensions.push(extension),
        }
    }

    pub(super) fn place_of(&self, extension: &Arc<dyn Extension>) -> Option<usize> {
        let type_of = |extension: &Arc<dyn Extension>| (&**extension as &dyn Any).type_id();
        self.extensions.iter().position(|own| type_of(own) == type_of(extension))
    }
}
