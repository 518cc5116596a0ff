//! From a project's layout to its workspace.

use super::confine::Role;
use super::text::shown;
use super::{ProjectLayout, Workspace};
use std::path::Path;
use std::sync::Arc;

impl ProjectLayout {
    /// The workspace, with its extra places and libraries, which you can add to. It brings the
    /// layout's warnings to the bot, and names the project in its banner.
    #[track_caller]
    pub fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::new(self.root());
        for (role, path) in self.grants().into_iter().filter(|(role, _)| *role != Role::Root) {
            workspace = workspace.with(role, &path);
        }
        let file = shown(self.file().strip_prefix(self.root()).unwrap_or(self.file()));
        let traits = self.language().into_iter().chain(self.tags()).collect::<Vec<_>>().join(", ");
        let project = match traits.is_empty() {
            true => file,
            false => format!("{file} ({})", shown(Path::new(&traits))),
        };
        Workspace {
            project: Some(project),
            opening: Some(Arc::new(self.opening())),
            custom: self.custom,
            warnings: self.all_warnings(),
            ..workspace
        }
    }
}
