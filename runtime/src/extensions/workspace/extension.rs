//! How a workspace joins a bot.

use super::confine::{Grant, Place, Places, Role, expand_home};
use super::modify::Editor;
use super::{Workspace, about, cancel, program, tools};
use crate::Entry;
use crate::bot::extension::{Contribution, Extension};
use crate::catalog::Parts;
use crate::catalog::collect::collect;
use crate::settings::reader::SettingsReader;
use crate::value::problem::{Code, Location};
use crate::{Bot, Builder};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::{Arc, Weak};

const ALLOWED_FOLDERS: &str = "workspace.allowed_folders";

impl Builder {
    /// Gives the bot file tools that are confined to a [`Workspace`], and its programs.
    ///
    /// The file tools are in the group `workspace`, and the programs in `programs` within it. To
    /// restrict them, add a [`Group`](crate::Group) of that name.
    #[track_caller]
    pub fn workspace(mut self, workspace: Workspace) -> Self {
        if self.blueprint.extension::<Opened>().is_some() {
            self.problems.push(Location::caller().problem(
                Code::Duplicate,
                "a bot has one workspace; add other folders to it with `with_allowed_folder`",
            ));
            return self;
        }
        self.problems.extend(workspace.programs.iter().flat_map(|program| program.problems()));
        self.problems.extend(workspace.problems.iter().cloned());
        match Place::open(&workspace.root) {
            Ok(root) => self.blueprint.plug(Opened { workspace, root }),
            Err(problem) => self.problems.push(problem),
        }
        self
    }
}

impl Bot {
    /// Where the bot may go under its current settings; `None` if it has no workspace.
    pub fn places(&self) -> Option<Places> {
        self.snapshot().state.get().cloned()
    }
}

struct Opened {
    workspace: Workspace,
    root: Place,
}

impl Extension for Opened {
    fn contribute(&self, _: &Parts, settings: &mut SettingsReader) -> Contribution {
        let Self { workspace, root } = self;
        // The root may have been made anew. That it has gone must not fail a switch or a reload.
        let root = Place::open(&workspace.root).unwrap_or_else(|_| root.clone());
        let grants = [workspace.others.clone(), allowed_folders(settings, &root.path)].concat();
        let Workspace { protects_git, custom, project, listener, warnings, .. } = workspace;
        settings.warnings.extend(warnings.iter().cloned());
        let places =
            Places::open(root, &grants, *protects_git, project.clone(), &mut settings.warnings);
        let editor = Editor {
            places: places.clone(),
            custom: *custom,
            listener: listener.clone(),
            awaited: Weak::new(),
        };

        let files = collect(&[tools::ENTRIES]);
        let can_write = !places.writable().is_empty();
        let offered = files.entries.into_iter().filter(|tool| tool.read_only || can_write);
        let offered = offered.map(|tool| Entry {
            is_confined: true,
            is_in_workspace: true,
            shows_errors: true,
            ..tool
        });
        let offloaded = offered.map(|tool| match tool.read_only {
            true => tool.blocking(),
            false => cancel::cancellable(tool, &editor),
        });
        let mut added = Contribution {
            entries: offloaded.collect(),
            groups: files.groups,
            ..Contribution::default()
        };
        for program in &workspace.programs {
            added.entries.push(program.tool(&places, tools::GROUP));
        }
        added.groups.extend((!workspace.programs.is_empty()).then(program::group));

        let custom = *custom;
        added.state.insert(custom);
        added.state.insert(places.clone());
        let names: Vec<String> = added.entries.iter().map(|tool| tool.name.clone()).collect();
        added.section = Some(Arc::new(move |scene, _, budget| {
            about::section(&places, custom, &names, scene, budget)
        }));
        added
    }
}

fn allowed_folders(settings: &mut SettingsReader, root: &Path) -> Vec<Grant> {
    settings.section("workspace", &["allowed_folders"]);
    let schema = || json!({ "type": "array", "items": { "type": "string" } });
    let Some((folders, file)) = settings.located(&[ALLOWED_FOLDERS], schema) else {
        return Vec::new();
    };
    let folders = folders.as_array().into_iter().flatten().filter_map(Value::as_str);
    // A blank would mean the root, and so open every library inside it.
    let grant = |folder| Grant {
        role: Role::Allowed,
        path: root.join(expand_home(Path::new(folder))),
        location: file.clone(),
        key: Some(ALLOWED_FOLDERS),
    };
    folders.filter(|folder| !folder.trim().is_empty()).map(grant).collect()
}
