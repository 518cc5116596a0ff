//! The workspace's part of the About block.

use super::confine::Places;
use super::encoding::Custom;
use super::{program, tools};
use crate::access::Scene;
use crate::entry::{Entry, EntryKind};
use crate::render::budget::Budget;
use crate::text::listed;

/// Under a budget, the full list of places may take one part in this many.
const BUDGET_SHARE: usize = 4;

/// Speaks only of what this view can use, so a caller without the tools learns no paths.
pub(super) fn section(
    places: &Places,
    custom: Custom,
    ours: &[String],
    scene: &Scene,
    budget: Option<&Budget>,
) -> String {
    let usable = scene.available(EntryKind::Tool).filter(|tool| ours.contains(&tool.name));
    let usable: Vec<&Entry> = usable.map(|tool| &**tool).collect();
    if usable.is_empty() {
        return String::new();
    }
    let in_group = |group| usable.iter().filter(move |tool| tool.group() == group);

    let mut banner = places.prompt_banner();
    if budget.is_some_and(|budget| budget.count(&banner) > budget.tokens / BUDGET_SHARE) {
        banner = places.banner();
    }
    let changes = match in_group(tools::GROUP).any(|tool| !tool.read_only) {
        false => " You have no tool that edits files.",
        true if places.protects_git() => " Change files without asking; `.git` is read only.",
        true => " Change files without asking.",
    };
    let legacy = custom.encoding.filter(|named| *named != encoding_rs::UTF_8).map(|named| {
        format!(
            " Files that are not Unicode are in {}, and take only its characters.",
            named.name()
        )
    });
    let legacy = legacy.unwrap_or_default();
    let programs: Vec<&str> = in_group(program::GROUP).map(|tool| tool.name()).collect();
    let running = match programs.is_empty() {
        true => "There is no shell, and nothing can be run.".to_owned(),
        false => format!(
            "Programs that you can run, without asking: {}. There is no shell, and nothing else \
             can be run.",
            listed(&programs, "and")
        ),
    };
    format!(
        "# Your files\n{banner}\nEverything else is out of reach. Relative paths start at the \
         workspace.{changes}{legacy}\n{running}"
    )
}
