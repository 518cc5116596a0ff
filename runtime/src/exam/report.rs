//! What the marks add up to.

use super::case::Cases;
use super::marking::{Fault, FaultKind, Mark};
use super::subject::Subject;
use crate::value::usage::Usage;
use std::collections::BTreeMap;

/// The normal distribution's bound for 95%.
const Z: f64 = 1.96;

/// How a model did in an [`Exam`](super::Exam). It displays as text for the bot's author.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) marks: Vec<Mark>,
    /// The cases that an interruption, or a model that cannot be reached, kept from running.
    pub(crate) not_run: usize,
    pub(super) was_reviewed: bool,
    usage: Usage,
}

/// How one description did.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) asked: usize,
    pub(super) wrong: usize,
    /// The cases about something else in which its tool was called.
    pub(super) taken: usize,
}

impl Report {
    pub(super) fn new(marks: Vec<Option<Mark>>, cases: &Cases, was_reviewed: bool) -> Self {
        let marks = Vec::from_iter(marks.into_iter().flatten());
        let usage = marks.iter().fold(cases.usage, |sum, mark| sum + mark.usage);
        Self { not_run: cases.count() - marks.len(), marks, was_reviewed, usage }
    }

    /// The cases that were answered rightly.
    pub fn right(&self) -> usize {
        self.marks.iter().filter(|mark| matches!(mark.fault, Ok(None))).count()
    }

    /// The cases that were answered at all.
    pub fn total(&self) -> usize {
        self.marks.iter().filter(|mark| mark.fault.is_ok()).count()
    }

    /// The cases whose request failed, or that were not run.
    pub fn unanswered(&self) -> usize {
        self.marks.len() + self.not_run - self.total()
    }

    /// Whether the score is at least `percent`, and would be however the unanswered cases had gone.
    pub fn reaches(&self, percent: f64) -> bool {
        let all = self.total() + self.unanswered();
        self.total() > 0 && self.right() as f64 * 100.0 >= percent * all as f64
    }

    /// The tokens of all its requests, and of those that wrote the cases.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    pub(crate) fn percent(&self) -> f64 {
        self.right() as f64 * 100.0 / self.total().max(1) as f64
    }

    /// Wilson's interval for 95%, in percent. Unlike the usual margin, it holds for a perfect score.
    pub(super) fn interval(&self) -> [f64; 2] {
        let (total, right) = (self.total() as f64, self.right() as f64);
        let spread = Z * (right * (total - right) / total.max(1.0) + Z * Z / 4.0).sqrt();
        [-spread, spread]
            .map(|it| (100.0 * (right + Z * Z / 2.0 + it) / (total + Z * Z)).clamp(0.0, 100.0))
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = (&Mark, &Fault)> {
        self.marks.iter().filter_map(|mark| Some((mark, mark.fault.as_ref().ok()?.as_ref()?)))
    }

    /// For each pair of the right tool and what was taken for it, the cases.
    pub(super) fn confusions(&self) -> BTreeMap<(Option<&str>, &str), Vec<&Mark>> {
        let mut pairs = BTreeMap::<_, Vec<_>>::new();
        for (mark, fault) in self.faults().filter(|(_, it)| it.kind == FaultKind::WrongTool) {
            pairs.entry((mark.wanted.as_deref(), fault.detail.as_str())).or_default().push(mark);
        }
        pairs
    }

    /// Those that did badly, worst first.
    pub(super) fn weak(&self) -> Vec<(&Subject, Tally)> {
        let mut tallies = BTreeMap::<&Subject, Tally>::new();
        for mark in &self.marks {
            let Ok(fault) = &mark.fault else { continue };
            if let Some(subject) = &mark.subject {
                let tally = tallies.entry(subject).or_default();
                tally.asked += 1;
                tally.wrong += usize::from(fault.is_some());
            }
            let taken = fault.as_ref().and_then(|fault| fault.taken.as_ref());
            if let Some(taken) = taken.filter(|it| mark.subject.as_ref() != Some(it)) {
                tallies.entry(taken).or_default().taken += 1;
            }
        }
        let mut weak = Vec::from_iter(tallies.into_iter().filter(|(_, tally)| tally.is_weak()));
        weak.sort_by_key(|(_, it)| std::cmp::Reverse((it.wrong, it.taken)));
        weak
    }
}

impl Tally {
    /// It fails most of its own cases, or draws more of others than it gets right.
    fn is_weak(&self) -> bool {
        self.wrong * 2 > self.asked || self.taken > (self.asked - self.wrong).max(1)
    }
}
