//! The restrictions that hold a call back, count it, or stop it.

use crate::entry::call::Handler;
use crate::entry::restriction::{Restriction, Rule};
use crate::entry::{Entry, EntryKind};
use crate::text::language::{AS_WRITTEN, Language, say, say_n};
use std::time::Duration;

/// Who shares the count of a [cooldown](Restriction::cooldown).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Per {
    /// Each person has their own, wherever they are.
    Person,
    /// Those in one server. In a direct message, the person has their own.
    Server,
    /// Those in one channel, or in one server where the caller names no channel.
    Channel,
    /// All callers.
    Everyone,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Guard {
    Confirm,
    /// It stands on both halves of a `#[command(tool)]`, and holds only the tool back.
    ConfirmForModels,
    /// The same, given to a destructive tool by default. A client that does its own asking lifts it.
    ConfirmByDefault,
    Cooldown {
        times: u32,
        period: Duration,
        per: Per,
    },
    Timeout(Duration),
}

impl Restriction {
    /// Each call waits until the person [approves](crate::View::approve) it.
    pub fn confirm() -> Self {
        Self::guard(Guard::Confirm)
    }

    /// At most `times` calls in any stretch of `period`. A command and its tool share one count,
    /// and on a group each entry has its own. A call that is refused or invalid is not counted.
    ///
    /// ```
    /// use selfknow::{Per, Restriction};
    ///
    /// let cooldown = Restriction::cooldown(2, std::time::Duration::from_secs(3600), Per::Server);
    /// assert_eq!(cooldown.to_string(), "2 times every hour for each server");
    /// ```
    pub fn cooldown(times: u32, period: Duration, per: Per) -> Self {
        Self::guard(Guard::Cooldown { times, period, per })
    }

    /// The handler, which must be async, is dropped at its next `await` once this time is up. It
    /// works on any executor, and replaces a tool's [default limit](crate::Builder::call_time).
    pub fn timeout(limit: Duration) -> Self {
        Self::guard(Guard::Timeout(limit))
    }

    pub(crate) fn guard(guard: Guard) -> Self {
        Self::new(Rule::Guard(guard))
    }

    pub(crate) fn as_guard(&self) -> Option<Guard> {
        if let Rule::Guard(guard) = self.rule { Some(guard) } else { None }
    }
}

impl Entry {
    pub(crate) fn guards(&self) -> impl Iterator<Item = Guard> + Clone {
        self.restrictions.iter().filter_map(Restriction::as_guard)
    }

    /// The restriction that holds each of its calls back, if it has one.
    pub(crate) fn approval(&self) -> Option<&Restriction> {
        self.restrictions.iter().find(|restriction| match restriction.as_guard() {
            Some(Guard::ConfirmForModels | Guard::ConfirmByDefault) => self.kind == EntryKind::Tool,
            guard => guard == Some(Guard::Confirm),
        })
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.guards().filter_map(Guard::time_limit).min()
    }

    /// The limit that replaces the bot's default one.
    #[inline]
    pub(crate) fn stated_time(&self) -> Option<Duration> {
        self.time_limit().or(self.own_time)
    }

    /// Whether a call may have to be waited for. One that does not cannot be stopped.
    pub(crate) fn may_wait(&self) -> bool {
        match &self.handler {
            Some(Handler::Linked(adapter)) => adapter.is_async,
            handler => handler.is_some(),
        }
    }

    pub(crate) fn asks_by_default(&self) -> bool {
        self.guards().any(|guard| guard == Guard::ConfirmByDefault)
    }

    pub(crate) fn lift_default_approval(&mut self) {
        self.restrictions.retain(|it| it.as_guard() != Some(Guard::ConfirmByDefault));
    }

    /// Whether a call goes straight from its arguments to its handler and back.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.layers.is_empty()
            && !self.may_ask
            && self.buttons.is_empty()
            && !self.restrictions.iter().any(Restriction::is_awaited)
    }
}

impl Guard {
    pub(crate) fn time_limit(self) -> Option<Duration> {
        if let Self::Timeout(limit) = self { Some(limit) } else { None }
    }

    pub(crate) fn words(self, language: &Language) -> String {
        let (times, period, per) = match self {
            Self::Confirm => return say!(language, "asks for approval before it runs"),
            Self::ConfirmForModels | Self::ConfirmByDefault => {
                return say!(language, "asks for approval when a model calls it");
            }
            Self::Timeout(limit) => {
                return say!(language, "is stopped after {time}", time = language.duration(limit));
            }
            Self::Cooldown { times, period, per } => (times, period, per),
        };
        let time = every(period, language);
        per.words(
            say_n!(language, "once every {time}", "{n} times every {time}", times, time),
            language,
        )
    }
}

/// The period as it stands after "every".
pub(crate) fn every(period: Duration, language: &Language) -> String {
    let (english, time) = (AS_WRITTEN.duration(period), language.duration(period));
    // English says "every hour".
    let bare = english.strip_prefix("1 ").filter(|it| time == english && !it.contains(' '));
    bare.unwrap_or(&time).to_owned()
}

impl Per {
    pub(crate) fn words(self, rate: String, language: &Language) -> String {
        match self {
            Self::Person => say!(language, "{rate} for each person", rate),
            Self::Server => say!(language, "{rate} for each server", rate),
            Self::Channel => say!(language, "{rate} for each channel", rate),
            Self::Everyone => say!(language, "{rate} for everyone together", rate),
        }
    }
}
