//! How a workspace joins a bot.

use super::confine::{Grant, Place, Places, Role, Terms, expand_home};
use super::editing::{Editing, UNDO};
use super::modify::Journal;
use super::project::is_off_limits;
use super::seen::Seen;
use super::text::shown;
use super::vetting::real_forms;
use super::{Workspace, about, program, tools};
use crate::Entry;
use crate::bot::builtin::is_taken;
use crate::bot::extension::{Contribution, Extension};
use crate::catalog::Parts;
use crate::catalog::collect::collect;
use crate::entry::EntryKind;
use crate::entry::restriction::{Restriction, RestrictionKind};
use crate::settings::reader::SettingsReader;
use crate::value::context::Context;
use crate::value::problem::{Code, Location};
use crate::{Bot, Builder};
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;

const ALLOWED_FOLDERS: &str = "workspace.allowed_folders";

impl Builder {
    /// Gives the bot file tools that are confined to a [`Workspace`], and its programs.
    ///
    /// The file tools are in the group `workspace`, and the programs in `programs` within it. In a
    /// server or on a chat platform they are for the bot's owner, and for [those whom you
    /// name](Workspace::with_users).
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
        let journal = Journal::open(workspace.undo_folder.as_deref()).map_err(|error| {
            let message = format!("no folder can hold the copies for `/undo`: {error}; name one with `with_undo_folder`");
            workspace.root.location.problem(Code::Workspace, message)
        });
        match (Place::open(&workspace.root), journal) {
            (Ok(root), Ok(journal)) => {
                self.blueprint.plug(Opened { workspace, root, journal, seen: Seen::default() })
            }
            (root, journal) => self.problems.extend(root.err().or(journal.err())),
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
    journal: Journal,
    seen: Seen,
}

impl Extension for Opened {
    fn contribute(&self, so_far: &Parts, settings: &mut SettingsReader) -> Contribution {
        let Self { workspace, journal, seen, .. } = self;
        let (places, custom) = (self.places(settings), workspace.custom);
        let editing = Editing {
            places: places.clone(),
            custom,
            listener: workspace.listener.clone(),
            opening: workspace.opening.clone(),
            journal: journal.clone(),
            seen: seen.clone(),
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
        let offloaded =
            offered.map(|tool| if tool.read_only { tool.blocking() } else { editing.tool(tool) });
        let programs = workspace.programs.iter().map(|program| program.tool(&places, tools::GROUP));
        let has_undo = can_write && !is_taken(&so_far.entries, EntryKind::Command, UNDO);
        let entries = offloaded.chain(programs).chain(has_undo.then(|| editing.undo()));
        let for_users = self.for_users(so_far);
        let mut added = Contribution {
            entries: entries
                .map(|it| for_users.iter().cloned().fold(it, Entry::with_restriction))
                .collect(),
            groups: files.groups,
            ..Contribution::default()
        };
        added.groups.extend((!workspace.programs.is_empty()).then(program::group));

        added.state.insert(custom);
        added.state.insert(places.clone());
        added.state.insert(seen.clone());
        let about = about::About {
            places,
            custom,
            ours: added.entries.iter().map(|entry| entry.name.clone()).collect(),
            instructions: workspace.instruction_budget.clone(),
        };
        added.section = Some(Arc::new(move |scene, _, budget| about.section(scene, budget)));
        added
    }
}

impl Opened {
    fn places(&self, settings: &mut SettingsReader) -> Places {
        let workspace = &self.workspace;
        // The root may have been made anew. That it has gone must not fail a switch or a reload.
        let root = Place::open(&workspace.root).unwrap_or_else(|_| self.root.clone());
        let grants = [workspace.others.clone(), allowed_folders(settings, &root.path)].concat();
        let of_project = workspace.opening.as_ref().and_then(|it| it.file.parent());
        let terms = Terms {
            protects_git: workspace.protects_git,
            secrets: workspace.secrets.clone(),
            settings: settings.files().flat_map(|file| real_forms(&file)).collect(),
            journal: self.journal.folder.clone(),
            project: workspace.project.clone(),
            home_of_project: of_project
                .filter(|it| it.starts_with(&root.path))
                .unwrap_or(&root.path)
                .to_owned(),
            personal_instructions: workspace.instructions.clone(),
        };
        settings.warnings.extend(workspace.warnings.iter().cloned());
        Places::open(root, &grants, terms, &mut settings.warnings)
    }

    /// `None` if the host's own group says who may. A permission does not: anyone has it in their own server.
    fn for_users(&self, so_far: &Parts) -> Option<Restriction> {
        use RestrictionKind::{AsyncCheck, Check, OwnerOnly, Roles};
        let groups = so_far.groups.iter().filter(|group| group.name() == tools::GROUP);
        let mut kinds = groups.flat_map(|group| group.restrictions()).map(Restriction::kind);
        let users = self.workspace.users.clone();
        if users.is_empty()
            && kinds.any(|it| matches!(it, OwnerOnly | Roles(_) | Check | AsyncCheck))
        {
            return None;
        }
        let is_user = move |context: &Context| {
            let caller = context.caller();
            !context.is_stranger() || caller.is_owner() || users.iter().any(|id| id == caller.id())
        };
        Some(Restriction::check(is_user, "only for the bot's owner and those whom they have named"))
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
    let mut grants = Vec::from_iter(folders.filter(|folder| !folder.trim().is_empty()).map(grant));
    for Grant { path, .. } in
        grants.extract_if(.., |it| dunce::canonicalize(&it.path).is_ok_and(|it| is_off_limits(&it)))
    {
        let message = format!(
            "{ALLOWED_FOLDERS}: `{}` is left out: settings grant no filesystem root, drive, home folder or hidden \
             folder in one; name a folder of the project",
            shown(&path)
        );
        settings.warnings.push(file.problem(Code::Workspace, message));
    }
    grants
}
