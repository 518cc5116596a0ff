//! The one seam through which anything but the host's own entries joins a bot: the guide, the
//! ready attachment kinds, skills, the workspace, translations and poise's commands.

#![cfg_attr(
    not(all(feature = "skills", feature = "workspace", feature = "poise07")),
    allow(dead_code)
)]

use crate::access::Scene;
use crate::catalog::edition::Edition;
use crate::catalog::{Catalog, Parts};
use crate::entry::Entry;
use crate::entry::group::Group;
use crate::entry::linked::{Body, Item, Module};
use crate::entry::topic::Topic;
use crate::render::budget::Budget;
use crate::settings::reader::SettingsReader;
use crate::value::context::{Context, Values};
use crate::value::problem::Problem;
use std::any::Any;
use std::sync::Arc;

pub(crate) trait Extension: Any + Send + Sync {
    /// Called once, as the bot is built. What it adds is from then on like the host's own.
    fn install(&self, _bot: &mut Installation) {}

    /// Asked anew for each snapshot, so that what it says and what its tools do change together.
    /// `so_far` is what the host and the earlier extensions gave. Errors and warnings go to the
    /// reader's lists.
    fn contribute(&self, _so_far: &Parts, _settings: &mut SettingsReader) -> Contribution {
        Contribution::default()
    }

    /// The groups that it fills whenever it has something for them.
    fn groups(&self) -> &[&str] {
        &[]
    }

    /// The other languages of a snapshot's catalog, which it gives their names of commands.
    fn editions(&self, _catalog: &mut Catalog) -> Vec<Edition> {
        Vec::new()
    }

    /// Findings for `Bot::check`, from the scene of a caller who meets every restriction.
    fn review(&self, _scene: &Scene) -> Vec<Problem> {
        Vec::new()
    }
}

/// A bot that is being built.
pub(crate) struct Installation<'a> {
    pub(crate) modules: &'a [Module],
    pub(crate) parts: &'a mut Parts,
    pub(crate) state: &'a mut Values,
    /// These stop the build.
    pub(crate) problems: &'a mut Vec<Problem>,
    /// These are for `Bot::check`.
    pub(crate) findings: &'a mut Vec<Problem>,
}

/// The body of a linked item that only an extension can read. Including it plugs that in.
#[allow(missing_debug_implementations, unreachable_pub, reason = "only poise's macro names it")]
pub struct ForeignItem {
    pub(crate) extension: fn() -> Arc<dyn Extension>,
    pub(crate) data: &'static (dyn Any + Sync),
}

impl ForeignItem {
    pub(crate) fn by(item: &Item) -> Option<&'static Self> {
        let Body::Foreign(body) = item.body else { return None };
        (body as &dyn Any).downcast_ref()
    }
}

#[derive(Default)]
pub(crate) struct Contribution {
    pub(crate) entries: Vec<Entry>,
    /// Each gives way to the host's group of the same name, whose restrictions then apply.
    pub(crate) groups: Vec<Group>,
    /// Each gives way to the host's topic of the same title.
    pub(crate) topics: Vec<Topic>,
    /// State for the entries' handlers; a view finds it with `context.get()`.
    pub(crate) state: Values,
    pub(crate) section: Option<Section>,
}

/// Text that follows the lists of the About block. Empty text adds nothing.
pub(crate) type Section = Arc<dyn Fn(&Scene, &Context, Option<&Budget>) -> String + Send + Sync>;
