//! All that the model reads before it answers, kept so that it can be cut again.

use super::Turn;
use super::passage::Passage;
use crate::render::budget::Budget;
use crate::value::reply::Part;

/// Less of a message than this is not worth reading.
const MIN_TOKENS: usize = 200;

/// Each halves the larger part of the request.
const MAX_CUTS: usize = 8;

/// The latest messages, which a step never leaves out, whatever they take.
const KEPT_BY_STEP: usize = 4;

const LEFT_OUT: &str = "[Earlier messages were left out to save room.]";

#[derive(Default)]
pub(super) struct Background {
    /// Latest first.
    pub(super) earlier: Vec<Passage>,
    /// The messages that are being answered.
    pub(super) latest: Passage,
    /// The clock and the briefing, which are never cut.
    pub(super) facts: Vec<Part>,
    pub(super) lacks_start: bool,
    /// The key of the oldest message, if [a step](Self::step_forward) has made it so.
    pub(super) start: Option<String>,
    pub(super) cuts: usize,
}

impl Background {
    /// Adds the passage before all the others, or as much of it as fits. Says whether it was whole.
    pub(super) fn prepend(&mut self, passage: Passage, room: &mut usize, budget: &Budget) -> bool {
        if let Some(left) = room.checked_sub(passage.tokens(budget)) {
            self.earlier.push(passage);
            *room = left;
            return true;
        }
        self.earlier.extend((*room >= MIN_TOKENS).then(|| passage.cut(*room, budget)).flatten());
        self.lacks_start = true;
        false
    }

    /// Leaves out the older half once the budget is spent, so that the next turns fit and can begin
    /// as this one does. `keys` are those of the messages, latest first.
    pub(super) fn step_forward(&mut self, keys: Vec<Option<String>>) {
        let fewest = (self.earlier.len() / 2).max(KEPT_BY_STEP);
        let mut starts = keys.into_iter().zip(1..self.earlier.len()).skip(fewest - 1);
        if let Some((key, kept)) = starts.find(|(key, _)| key.is_some()) {
            self.earlier.truncate(kept);
            self.start = key;
        }
    }

    /// `false` if there is nothing left to cut.
    fn halve(&mut self, budget: &Budget) -> bool {
        let earlier: usize = self.earlier.iter().map(|it| it.tokens(budget)).sum();
        let latest = self.latest.tokens(budget);
        if latest > earlier && latest >= 2 * MIN_TOKENS {
            let whole = std::mem::take(&mut self.latest);
            self.latest = whole.cut(latest / 2, budget).unwrap_or_default();
            return true;
        }
        let mut room = earlier / 2;
        for passage in std::mem::take(&mut self.earlier) {
            if !self.prepend(passage, &mut room, budget) {
                break;
            }
        }
        earlier > 0
    }
}

impl Turn {
    /// After a request that was past the model's context. Says whether the next will be shorter.
    pub(super) fn make_room(&mut self) -> bool {
        let budget = self.history_budget.clone().unwrap_or_else(|| Budget::tokens(usize::MAX));
        self.background.cuts += 1;
        if self.background.cuts > MAX_CUTS {
            return false;
        }
        let passages = self.background.earlier.iter().chain([&self.background.latest]);
        let background: usize = passages.map(|it| it.tokens(&budget)).sum();
        if self.work_tokens() > background && self.halve_work() {
            return true;
        }
        let is_cut = self.background.halve(&budget);
        if is_cut {
            self.write_background();
        }
        is_cut || self.halve_work()
    }

    /// The key of the oldest message that is read, if older ones were left out to save room.
    pub(crate) fn start_after_step(&self) -> Option<&str> {
        self.background.start.as_deref()
    }

    /// Says whether there was any.
    pub(crate) fn leave_out_history(&mut self) -> bool {
        let had_any = !std::mem::take(&mut self.background.earlier).is_empty();
        if had_any {
            self.background.lacks_start = true;
            self.write_background();
        }
        had_any
    }

    /// Puts the background before the model's own messages.
    pub(super) fn write_background(&mut self) {
        let Background { earlier, latest, facts, lacks_start, .. } = &self.background;
        let theirs = |parts: &[Part]| self.provider.user_message_on(&self.route, parts);
        let (mut messages, mut first_own) = (Vec::new(), 0);
        let mut parts = Vec::from_iter(lacks_start.then(|| Part::text(LEFT_OUT)));
        for passage in earlier.iter().rev().chain([latest]) {
            if passage.is_whole_turn {
                first_own += passage.own.len();
            } else if !passage.own.is_empty() {
                // Providers want the person to speak first, and the two to take turns.
                if parts.is_empty() {
                    parts.push(Part::text("[You wrote:]"));
                }
                messages.push(theirs(&std::mem::take(&mut parts)));
            }
            messages.extend_from_slice(&passage.own);
            parts.extend_from_slice(&passage.parts);
        }
        parts.extend_from_slice(facts);
        messages.push(theirs(&parts));

        let state = &mut self.state;
        let replaced = std::mem::replace(&mut state.first_answer, messages.len());
        state.messages.splice(..replaced, messages);
        state.first_own = first_own;
        // A token continues only the request that it was given for.
        state.continuation = None;
        self.unbind_thinking();
    }
}
