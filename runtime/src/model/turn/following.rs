//! Shows an answer while it is being written.

use super::Turn;
use crate::model::deeds::words;
use crate::model::verify::findings;
use std::sync::atomic::Ordering;

/// Each sentence is checked against this much of the person's message.
const MAX_ASKED: usize = 2000;

/// It is given the draft, and how much of its start is as it was.
pub(super) type Reader = Box<dyn Fn(&str, usize) + Send + Sync>;

impl Turn {
    /// Has [`run`](Self::run) stream, and calls `show` with the draft whenever that changes. Each draft
    /// takes the place of the last, and the [outcome](Self::outcome)'s reply takes the place of them all.
    ///
    /// A draft has the whole sentences that [pass the check](crate::View::verify), up to the first that
    /// does not. It has no reasoning, except a thought that lacks its opening tag, until its closing one.
    /// It becomes empty once the turn is private or has a change that did not happen. There is none if a
    /// [check](Self::with_check) or a review must first read the whole reply.
    pub fn on_draft(self, show: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_change(move |draft, _| show(draft))
    }

    pub(crate) fn on_change(mut self, read: impl Fn(&str, usize) + Send + Sync + 'static) -> Self {
        self.readers.push(Box::new(read));
        Self { streams: true, ..self }
    }

    /// For a loop of your own: takes the next words of the response to the last
    /// [`request`](Self::request), and gives the [draft](Self::on_draft) if it has changed.
    ///
    /// ```
    /// use selfknow::{Bot, Caller, Part, Provider};
    ///
    /// # pollster::block_on(async {
    /// let view = Bot::builder().build()?.view(&Caller::in_dm("ada"));
    /// let mut turn = view.turn(Provider::OpenAiChat).with_parts([Part::text("Remove Bob.")]);
    /// turn.request().await?;
    /// assert_eq!(turn.follow("That is "), None);
    /// assert_eq!(turn.follow("easy. Type"), Some("That is easy."));
    /// assert_eq!(turn.follow(" /kick Bob. He will be gone. "), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// # }).unwrap();
    /// ```
    pub fn follow(&mut self, words: &str) -> Option<&str> {
        if std::mem::take(&mut self.state.is_draft_withdrawn) {
            return Some("");
        }
        let (scene, asked) = (self.view.spoken(), &self.state.asked);
        let asked = &asked[..asked.floor_char_boundary(MAX_ASKED)];
        let is_sound = |sentence: &str| findings(scene, asked, sentence).is_empty();
        let starts_in_thought = self.starts_in_thought.load(Ordering::Relaxed);
        let drafter = self.state.drafter.as_mut()?;
        let unchanged = drafter.push(words, starts_in_thought, is_sound)?;
        self.readers.iter().for_each(|read| read(drafter.draft(), unchanged));
        self.state.has_draft = !drafter.draft().is_empty();
        Some(drafter.draft())
    }

    /// For the response to the request that is being made.
    pub(super) fn start_draft(&mut self) {
        let state = &mut self.state;
        // A false claim would stand for a while without the note that corrects it.
        let may_show = self.checks.is_empty()
            && !state.kept.is_ephemeral()
            && words::notes(&state.deeds, self.view.spoken()).is_empty();
        let goes_on = state.paused_drafter.take();
        state.drafter = may_show.then(|| goes_on.unwrap_or_default());
        state.is_draft_withdrawn = !may_show && std::mem::take(&mut state.has_draft);
        if state.is_draft_withdrawn {
            self.readers.iter().for_each(|read| read("", 0));
        }
    }
}
