//! The skills that one load found.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::prompt_text::{excerpt, json_string, visible_line};
use super::skill::Skill;
use crate::Problem;
use selfknow_common::rules::nearest;

/// The skills that one [load](super::Skills::load) found. It never changes, and is cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Library(Arc<Contents>);

#[derive(Debug, Default)]
struct Contents {
    by_key: BTreeMap<String, Skill>,
    withheld: Vec<Skill>,
    warnings: Vec<Problem>,
}

pub(super) fn lookup_key(name: &str) -> String {
    visible_line(name).to_lowercase()
}

impl Library {
    pub(super) fn new(
        by_key: BTreeMap<String, Skill>,
        withheld: Vec<Skill>,
        warnings: Vec<Problem>,
    ) -> Self {
        Self(Arc::new(Contents { by_key, withheld, warnings }))
    }

    /// The loaded skills, sorted by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Skill> {
        self.0.by_key.values()
    }

    /// The skill of that name, in any letter case, whether or not a model may load it.
    pub fn get(&self, name: &str) -> Option<&Skill> {
        self.0.by_key.get(&lookup_key(name))
    }

    /// The skills that [pins](super::Skills::with_pins) kept out, so that they can be reviewed.
    pub fn withheld(&self) -> &[Skill] {
        &self.0.withheld
    }

    /// Each skill that was skipped, shadowed or withheld, and each doubt about one that loaded.
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// The skills that a model may know of.
    pub(super) fn invocable(&self) -> impl Iterator<Item = &Skill> {
        self.iter().filter(|skill| skill.is_model_invocable())
    }
}

/// Says that there is no such skill, and names the nearest of `known`.
pub(crate) fn no_such_skill<'a>(name: &str, known: impl Iterator<Item = &'a Skill>) -> String {
    let nearest = nearest(name, known.map(Skill::name));
    let hint = nearest.map(|nearest| format!(" Did you mean {}?", json_string(nearest)));
    format!("There is no skill named {}.{}", json_string(&excerpt(name)), hint.unwrap_or_default())
}
