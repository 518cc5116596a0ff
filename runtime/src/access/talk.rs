//! The terms on which a bot talks. A chat obeys them, and the About block and the guide state them.

use super::{Scene, passes, reasons};
use crate::entry::guard::{Guard, Per, every};
use crate::entry::restriction::Restriction;
use crate::text::language::{Language, say};
use crate::value::context::Context;
use crate::value::traits::{InRoom, Traits};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

/// One person's messages that wait in one conversation.
pub(crate) const MAX_WAITING_MESSAGES: usize = 32;

const DEFAULT_TURN_TIME: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub(crate) restrictions: Vec<Restriction>,
    pub(crate) allowances: Vec<Allowance>,
    pub(crate) remembers: bool,
    pub(crate) memory_time: Duration,
    /// What the earlier messages may take of a request.
    pub(crate) memory_tokens: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub(crate) tokens: u64,
    pub(crate) period: Duration,
    pub(crate) per: Per,
}

impl Allowance {
    pub(crate) fn words(&self, language: &Language) -> String {
        let (count, time) = (self.tokens, every(self.period, language));
        self.per.words(say!(language, "{count} tokens every {time}", count, time), language)
    }
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            restrictions: Vec::new(),
            allowances: Vec::new(),
            remembers: true,
            memory_time: Duration::from_secs(7 * 24 * 60 * 60),
            memory_tokens: 32_000,
        }
    }
}

impl Terms {
    pub(crate) fn guards(&self) -> impl Iterator<Item = Guard> + Clone {
        self.restrictions.iter().filter_map(Restriction::as_guard)
    }

    pub(crate) fn turn_time(&self) -> Duration {
        self.guards().filter_map(Guard::time_limit).min().unwrap_or(DEFAULT_TURN_TIME)
    }
}

/// A check cannot be compared, so these are equal only if one is a clone of the other.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedTerms(pub(crate) Arc<Terms>);

impl PartialEq for SharedTerms {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedTerms {}

impl Hash for SharedTerms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// The terms as one caller meets them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Talk {
    terms: SharedTerms,
    /// One for each restriction.
    passed: Vec<bool>,
    /// `None` outside any room.
    pub(crate) traits: Option<Traits>,
    pub(crate) outlives_restart: bool,
}

impl Talk {
    /// For a caller who meets every restriction.
    pub(crate) fn unrestricted(terms: &SharedTerms, outlives_restart: bool) -> Self {
        let passed = vec![true; terms.0.restrictions.len()];
        Self { terms: terms.clone(), passed, traits: None, outlives_restart }
    }

    pub(crate) fn for_caller(self, context: &Context) -> Self {
        Self {
            passed: self.terms().restrictions.iter().map(|it| passes(it, context)).collect(),
            traits: context.get::<InRoom>().map(|room| room.traits),
            ..self
        }
    }

    pub(crate) fn terms(&self) -> &Terms {
        &self.terms.0
    }
}

impl Scene {
    /// The restrictions on talking that `picks` chooses, as one phrase. It is told whether the
    /// caller meets each.
    pub(crate) fn terms_of_talk(
        &self,
        picks: impl Fn(&Restriction, bool) -> bool,
    ) -> Option<String> {
        let talk = self.talk.as_ref()?;
        let all = talk.terms().restrictions.iter().zip(&talk.passed);
        let picked = all.filter(|(it, passed)| picks(it, **passed));
        let spoken = picked
            .map(|(it, _)| Restriction { language: self.catalog.language.clone(), ..it.clone() });
        reasons(Vec::from_iter(spoken).iter())
    }

    /// Why the bot does not talk with this caller, as far as that is known before a message.
    pub(crate) fn refusal_to_talk(&self) -> Option<String> {
        self.terms_of_talk(|_, passed| !passed)
    }
}
