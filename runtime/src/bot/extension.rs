//! The seam through which features such as skills and the workspace join a bot.

#![cfg_attr(not(all(feature = "skills", feature = "workspace")), allow(dead_code))]

use crate::access::Scene;
use crate::entry::Entry;
use crate::entry::group::Group;
use crate::entry::topic::Topic;
use crate::render::budget::Budget;
use crate::settings::reader::SettingsReader;
use crate::value::context::{Context, Values};
use crate::value::problem::Problem;
use std::any::Any;
use std::sync::Arc;

/// Asked anew for each snapshot, so what it says and what its tools do change together.
pub(crate) trait Extension: Any + Send + Sync {
    /// Errors and warnings go to the reader's lists.
    fn contribute(&self, settings: &mut SettingsReader) -> Contribution;

    /// Findings for `Bot::check`.
    fn review(&self) -> Vec<Problem> {
        Vec::new()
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
