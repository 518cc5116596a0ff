//! The workspace's part of the About block.

use super::confine::Places;
use super::editing::UNDO;
use super::encoding::Custom;
use super::modify::{LIFETIME, MAX_TURNS};
use super::{instructions, program, tools};
use crate::access::Scene;
use crate::entry::{Entry, EntryKind};
use crate::render::budget::Budget;
use crate::text::language::AS_WRITTEN;
use crate::text::listed;

/// Under a budget, the full list of places may take one part in this many, and so may the instructions.
const BUDGET_SHARE: usize = 4;

pub(super) struct About {
    pub(super) places: Places,
    pub(super) custom: Custom,
    /// The names of the workspace's entries.
    pub(super) ours: Vec<String>,
    pub(super) instructions: Budget,
}

impl About {
    /// Speaks only of what this view can use, so a caller without the tools learns no paths.
    pub(super) fn section(&self, scene: &Scene, budget: Option<&Budget>) -> String {
        let Self { places, custom, ours, .. } = self;
        let usable = scene.available(EntryKind::Tool).filter(|tool| ours.contains(&tool.name));
        let usable: Vec<&Entry> = usable.map(|tool| &**tool).collect();
        if usable.is_empty() {
            return String::new();
        }
        let in_group = |group| usable.iter().filter(move |tool| tool.group() == group);

        let mut banner = places.prompt_banner();
        if budget.is_some_and(|budget| budget.count(&banner) > budget.tokens / BUDGET_SHARE) {
            banner = places.short_list();
        }
        let changes = match in_group(tools::GROUP).any(|tool| !tool.read_only) {
            true => self.changes(scene),
            false => " You have no tool that edits files.".to_owned(),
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
        let secrets = match places.is_secret(".env".as_ref()) {
            true => ", and so are secrets such as `.env` and keys",
            false => "",
        };
        let tokens = budget
            .map_or(usize::MAX, |budget| budget.tokens / BUDGET_SHARE)
            .min(self.instructions.tokens);
        let instructions =
            instructions::section(places, *custom, &self.instructions.resized(tokens));
        format!(
            "# Your files\n{banner}\nEverything else is out of reach{secrets}. Relative paths start at the \
             workspace.{changes}{legacy}\n{running}{instructions}"
        )
    }

    fn changes(&self, scene: &Scene) -> String {
        let git = if self.places.protects_git() { "; `.git` is read only" } else { "" };
        let has_settings =
            self.places.terms().settings.iter().any(|file| self.places.is_writable(file));
        let settings = if has_settings { " Your own settings files are read only." } else { "" };
        let is_undo = |command: &Entry| command.name == UNDO && self.ours.contains(&command.name);
        let undo = scene.available(EntryKind::Command).find(|it| is_undo(it)).map(|command| {
            format!(
                " With {} they take back what your file tools did in a turn, for the last {MAX_TURNS} turns and {}.",
                command.label(),
                AS_WRITTEN.duration(LIFETIME)
            )
        });
        format!(
            " Change files without asking{git}.{settings} The person is asked for you if a change would widen your \
             reach, alter skills or run later, as a hook does. They are shown each diff.{}",
            undo.unwrap_or_default()
        )
    }
}
