//! The tools that change files. Each change is atomic, yields a [`Change`], and can be taken back.

mod atomic;
mod change;
mod endings;
mod journal;
mod lock;
mod nearest;
mod new_endings;
mod relocate;
mod replace;
mod undo;
mod write;

pub use change::Change;
pub(super) use change::Listener;
pub(super) use journal::{Journal, LIFETIME, MAX_TURNS};
pub(super) use replace::Replacement;
pub(super) use undo::Obstacle;

use super::confine::{Folder, Places};
use super::encoding::Custom;
use super::refusal::{Refusal, refuse};
use super::seen::Seen;
use crate::text::diff_block;
use crate::text::language::Language;
use crate::value::caller::Caller;
use crate::value::context::TurnId;
use journal::{Diary, Page, Step};
use lock::Lock;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, Weak};

/// A path that a change would touch.
pub(super) struct Proposal<'a> {
    pub(super) path: &'a Path,
    pub(super) spelling: &'a Path,
    /// Gives the text that it would then have, if any.
    pub(super) text: &'a dyn Fn() -> Option<String>,
}

/// Gives the reasons to ask the person first.
pub(super) type Vet = Arc<dyn Fn(&Proposal<'_>) -> Vec<String> + Send + Sync>;

/// Makes one call's change inside the places, and tells the host of it.
#[derive(Clone)]
pub(super) struct Editor {
    pub(super) places: Places,
    pub(super) custom: Custom,
    pub(super) listener: Option<Listener>,
    pub(super) journal: Journal,
    pub(super) seen: Seen,
    pub(super) vet: Vet,
    pub(super) caller: Caller,
    pub(super) language: Language,
    pub(super) turn: TurnId,
    /// What the person has been shown, and has said yes to.
    pub(super) approved: Option<String>,
    pub(super) report: Arc<Mutex<Report>>,
    /// Lives for as long as someone awaits the call.
    pub(super) awaited: Weak<()>,
}

/// What a call has for the person.
#[derive(Default)]
pub(super) struct Report {
    pub(super) diff: String,
    pub(super) question: Option<String>,
}

impl Editor {
    fn lock(&self, folders: &[&Folder]) -> io::Result<Lock> {
        Lock::take(folders, || self.require_awaited())
    }

    fn require_awaited(&self) -> io::Result<()> {
        self.awaited.upgrade().map(drop).ok_or_else(|| io::Error::other("the call was cancelled"))
    }

    /// An approval holds for one diff. If the file has changed meanwhile, the person is asked again.
    fn require_consent(&self, mut reasons: Vec<String>, diff: &str) -> Result<(), Refusal> {
        if reasons.is_empty() {
            return Ok(());
        }
        reasons.dedup();
        let question = format!("{}\n{}", reasons.join("\n"), diff_block(diff));
        if self.approved.as_ref() != Some(&question) {
            crate::dispatch::lock(&self.report).question = Some(question);
            refuse!("That needs the person's approval.");
        }
        Ok(())
    }

    fn diary(&self) -> Diary {
        self.journal.diary(self.places.root(), self.caller.id(), self.turn)
    }

    /// `old` is the content that the step replaces.
    fn write_down(&self, step: Step, old: Option<cap_std::fs::File>) -> Result<Page, Refusal> {
        let written = || match old.map(cap_std::fs::File::into_std) {
            Some(mut file) => {
                let permissions = file.metadata()?.permissions();
                self.diary().write(step, Some((&mut file as &mut dyn Read, permissions)))
            }
            None => self.diary().write(step, None),
        };
        written().map_err(|error| {
            Refusal::new(format!(
                "Nothing was changed, as no copy could be kept for `/undo`: {error}."
            ))
        })
    }

    /// Tells the host, and words the result for the model. Called with the folder still locked, so
    /// that the diffs of one file arrive in the order in which they apply.
    fn announce(&self, change: &Change) -> String {
        crate::dispatch::lock(&self.report).diff += change.diff();
        let summary = change.summary(&self.places);
        let tell = || self.listener.iter().for_each(|listener| listener(change));
        match catch_unwind(AssertUnwindSafe(tell)) {
            Ok(()) => summary,
            Err(_) => {
                summary + "\n[The change is made, but the host failed to show it to the user.]"
            }
        }
    }
}

/// A step that was not made is struck out again.
fn unless_failed(made: io::Result<()>, page: Option<Page>) -> io::Result<()> {
    if let (Err(_), Some(page)) = (&made, page) {
        page.remove();
    }
    made
}
