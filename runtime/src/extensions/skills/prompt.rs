//! The skills' part of the About block.

use super::conditions::all_hold;
use super::offer::Offer;
use super::skill::Skill;
use super::tools::LOAD_TOOL;
use crate::Budget;
use crate::access::Scene;
use crate::render::about::{self, GUIDE_TOOL};
use crate::value::context::Context;

const HEADING: &str = "# Skills";
const LOADED: &str = "These skills are already loaded. Follow them:";

/// The names of the skills that the host has loaded into one view.
#[derive(Clone, Default)]
pub(super) struct Requested(pub(super) Vec<String>);

impl Requested {
    pub(super) fn includes(context: &Context, skill: &Skill) -> bool {
        context.get::<Self>().is_some_and(|names| names.0.iter().any(|name| name == skill.name()))
    }
}

impl Offer {
    /// The list comes before the bodies, which vary more, so that prompt caches hold longer.
    pub(super) fn section(
        &self,
        scene: &Scene,
        context: &Context,
        budget: Option<&Budget>,
    ) -> String {
        let bodies = self.bodies(scene, context);
        let with = |list: &str| match [list, &bodies] {
            ["", ""] => String::new(),
            [only, ""] | ["", only] => format!("{HEADING}\n{only}"),
            _ => format!("{HEADING}\n{list}\n\n{bodies}"),
        };
        let listed = |fit| {
            let rows = self.listing.render(fit, scene.lists_tool(GUIDE_TOOL));
            with(&format!(
                "Before a task that one of these covers, call {LOAD_TOOL} with its name:\n{rows}"
            ))
        };
        match (scene.tool_status(LOAD_TOOL), budget) {
            _ if self.listing.is_empty() => with(""),
            (Some(status), None) if status.is_available() => listed(self.fit),
            (Some(status), Some(budget)) if status.is_available() => {
                let share = share(scene, budget, &bodies);
                listed(
                    self.listing.fit(|fit| fit <= self.fit && budget.count(&listed(fit)) <= share),
                )
            }
            (Some(status), _) if let Some(reason) = status.unavailable() => {
                let when =
                    if status.is_off() { "not for now" } else { "not for this person or place" };
                with(&format!("You have skills to load, but {when}: {reason}."))
            }
            _ => with(""),
        }
    }

    fn bodies(&self, scene: &Scene, context: &Context) -> String {
        let (project, available) =
            (self.project(context), scene.lists_tool(LOAD_TOOL) && obstacle(scene).is_none());
        let loaded = self.library.iter().filter(|skill| {
            (available && all_hold(&skill.header.conditions, project, context.agent()))
                || Requested::includes(context, skill)
        });
        let bodies: String = loaded.map(|skill| format!("\n{}", skill.instructions())).collect();
        if bodies.is_empty() { bodies } else { format!("{LOADED}{bodies}") }
    }
}

/// Why no skill auto-loads in this scene. A body in the prompt must not pass by a check that
/// `load_skill` would make.
pub(super) fn obstacle(scene: &Scene) -> Option<String> {
    let unlisted = scene.tool_status(LOAD_TOOL).filter(|status| !status.is_available());
    if let Some(status) = unlisted {
        let reason = status.refusal().unwrap_or("it is hidden");
        return Some(format!("`{LOAD_TOOL}` is not available: {reason}"));
    }
    let check = scene.catalog.tool(LOAD_TOOL)?.restrictions.iter().find(|it| it.is_awaited())?;
    Some(format!("`{LOAD_TOOL}` has a check that runs only when it is called: {check}"))
}

/// The tokens that the section may take. Bodies are never cut. Of what they leave it gets half, or
/// more if the rest of the block needs less, or less if the rest cannot shrink so far.
fn share(scene: &Scene, budget: &Budget, bodies: &str) -> usize {
    let left_by = |text: String| budget.tokens.saturating_sub(budget.count(&(text + "\n\n")));
    let shortest = about::within(scene, &Budget::tokens(0), "");
    let half = budget.tokens.midpoint(budget.count(bodies));
    half.max(left_by(about::whole(scene))).min(left_by(shortest))
}
