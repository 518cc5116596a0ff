//! Building a bot. It stands above the adapters, as `include` alone can bring in poise commands.

use crate::bot::Bot;
use crate::bot::builder::Builder;
use crate::bot::snapshot::Snapshot;
use crate::catalog::collect::collect;
use crate::value::problem::Problems;
use std::sync::Arc;

impl Builder {
    /// Collects and validates everything, and reports all problems at once, each with its file and
    /// line: names used twice, state that nobody gave, settings of the wrong type, and entries that
    /// break the rules that the macros enforce.
    pub fn build(self) -> Result<Bot, Problems> {
        let Self { mut blueprint, modules, mut problems, switches, .. } = self;
        let collected = collect(&modules);
        blueprint.parts.entries.extend(collected.entries.into_iter().map(Arc::new));
        blueprint.parts.groups.extend(collected.groups.into_iter().map(Arc::new));
        problems.extend(collected.problems);
        #[cfg(any(feature = "poise06", feature = "poise07"))]
        crate::adapters::poise::Given::from_slot(self.framework).join(
            &modules,
            &mut blueprint,
            &mut problems,
        );
        let snapshot = Snapshot::new(blueprint, |catalog| {
            problems.extend(
                switches.iter().filter_map(|(switch, location)| switch.fault(catalog, location)),
            );
            problems
        });
        snapshot.map(Bot::new)
    }
}
