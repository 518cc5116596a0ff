//! Gives each call that changes files its editor, and `/undo`.

use super::confine::Places;
use super::encoding::Custom;
use super::modify::{Editor, Journal, Listener, Obstacle};
use super::project::Opening;
use super::seen::Seen;
use super::tools;
use super::vetting::{Vetting, real_forms};
use crate::View;
use crate::dispatch::lock;
use crate::entry::Entry;
use crate::entry::adapter::Adapter;
use crate::entry::call::{Call, Handler, host};
use crate::text::code;
use crate::text::language::say;
use crate::value::confirmation::Approved;
use crate::value::context::TurnId;
use crate::value::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

pub(super) const UNDO: &str = "undo";

/// What all calls under one snapshot's places share.
#[derive(Clone)]
pub(super) struct Editing {
    pub(super) places: Places,
    pub(super) custom: Custom,
    pub(super) listener: Option<Listener>,
    pub(super) opening: Option<Arc<Opening>>,
    pub(super) journal: Journal,
    pub(super) seen: Seen,
}

impl Editing {
    /// Runs a tool off the executor, with an [`Editor`] that stops once the call's future is dropped.
    pub(super) fn tool(&self, tool: Entry) -> Entry {
        let Some(Handler::Linked(adapter @ Adapter { is_async: false, .. })) = tool.handler else {
            return tool;
        };
        let editing = self.clone();
        Entry { may_ask: true, ..tool }.with_handler(move |mut call: Call| {
            let editing = editing.clone();
            async move {
                let (view, awaited) = (host::<View>(&call)?.clone(), Arc::new(()));
                let editor = editing.editor(&call, &view, &awaited);
                let report = editor.report.clone();
                call.lent.insert(editor);
                let offload = &view.snapshot.blueprint.offload;
                let outcome = offload.run(call, move |mut call| adapter.run(&mut call)).await;
                let report = std::mem::take(&mut *lock(&report));
                match report.question {
                    Some(question) => Err(Error::needing_consent(question)),
                    None => outcome.map(|reply| reply.with_diff(&report.diff)),
                }
            }
        })
    }

    pub(super) fn undo(&self) -> Entry {
        let editing = self.clone();
        let entry =
            Entry::command(UNDO, "Take back the changes to files that I last made for you.");
        entry.with_group(tools::GROUP).with_blocking_handler(move |call: Call| {
            let (view, awaited) = (host::<View>(&call)?, Arc::new(()));
            let language = view.language();
            match editing.editor(&call, view, &awaited).undo() {
                Ok(names) if names.is_empty() => {
                    Ok(say!(language, "There is no change to take back."))
                }
                Ok(names) => {
                    let names =
                        language.all_of(&Vec::from_iter(names.iter().map(|name| code(name))));
                    Ok(say!(language, "I have taken back my changes to {names}.", names))
                }
                Err(Obstacle::Changed(name)) => Err(Error::refused(say!(
                    language,
                    "I cannot take that back, as {name} has changed since, and that would be lost.",
                    name = code(&name)
                ))),
                Err(Obstacle::Failed(refusal)) => Err(Error::failed(refusal)),
            }
        })
    }

    fn editor(&self, call: &Call, view: &View, awaited: &Arc<()>) -> Editor {
        let Self { places, custom, listener, opening, journal, seen } = self.clone();
        let language = view.language().clone();
        let vetting = Vetting {
            places: places.clone(),
            opening,
            skill_folders: skill_folders(view).iter().flat_map(|it| real_forms(it)).collect(),
            language: language.clone(),
            hooks: Default::default(),
            members: Default::default(),
        };
        Editor {
            vet: Arc::new(move |proposal| vetting.reasons(proposal)),
            caller: call.caller().clone(),
            turn: call.get().copied().unwrap_or_else(TurnId::new),
            approved: call.get::<Approved>().map(|approved| approved.0.clone()),
            report: Arc::default(),
            awaited: Arc::downgrade(awaited),
            places,
            custom,
            listener,
            journal,
            seen,
            language,
        }
    }
}

#[cfg(feature = "skills")]
fn skill_folders(view: &View) -> Vec<PathBuf> {
    crate::extensions::skills::folders(view)
}

#[cfg(not(feature = "skills"))]
fn skill_folders(_: &View) -> Vec<PathBuf> {
    Vec::new()
}
