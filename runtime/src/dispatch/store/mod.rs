//! Where the counts of cooldowns and the calls that wait for approval are kept.

mod memory;

pub(crate) use memory::MemoryStore;

use std::pin::Pin;
use std::time::Duration;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Keeps the counts of cooldowns, and the calls that wait for approval. A bot has one in memory
/// unless you [give it another](crate::Builder::store), such as `RedisStore`.
///
/// Each method must be atomic among all who share the store. If one fails, the call is refused,
/// and the error goes to the log.
///
/// The store in memory holds 1,048,576 running uses in under 64 MiB. When it is full it refuses new
/// calls, and forgets nobody's early.
///
/// The bot itself bounds the waiting calls that one process puts in any store: 32 calls and 48 MiB
/// for each caller, whose oldest gives way, and 128 MiB in all, past which the oldest of the
/// largest holder does.
pub trait Store: Send + Sync + 'static {
    /// Counts one use against all of these limits, or against none. If any has had its `times` uses
    /// in the last `period`, it counts nothing, and gives the time until they all have room.
    fn spend(
        &self,
        limits: &[Limit],
    ) -> impl Future<Output = Result<Option<Duration>, Failure>> + Send;

    /// Takes the latest use of each back.
    fn refund(&self, limits: &[Limit]) -> impl Future<Output = Result<(), Failure>> + Send;

    /// Keeps a value for this long.
    fn put(
        &self,
        key: &str,
        value: String,
        lifetime: Duration,
    ) -> impl Future<Output = Result<(), Failure>> + Send;

    /// Removes a value and gives it, to one caller only.
    fn take(&self, key: &str) -> impl Future<Output = Result<Option<String>, Failure>> + Send;
}

/// One count in a [`Store`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limit {
    pub(crate) key: String,
    pub(crate) times: u32,
    pub(crate) period: Duration,
}

impl Limit {
    /// It names the entry, the cooldown, and whose count this is.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The uses that it allows; at least one.
    pub fn times(&self) -> u32 {
        self.times
    }

    /// How long each use counts; from a millisecond to 366 days.
    pub fn period(&self) -> Duration {
        self.period
    }
}

type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T, Failure>> + Send + 'a>>;

/// [`Store`], as a trait object.
pub(crate) trait AnyStore: Send + Sync {
    fn spend<'a>(&'a self, limits: &'a [Limit]) -> Pending<'a, Option<Duration>>;
    fn refund<'a>(&'a self, limits: &'a [Limit]) -> Pending<'a, ()>;
    fn put<'a>(&'a self, key: &'a str, value: String, lifetime: Duration) -> Pending<'a, ()>;
    fn take<'a>(&'a self, key: &'a str) -> Pending<'a, Option<String>>;
}

impl<S: Store> AnyStore for S {
    fn spend<'a>(&'a self, limits: &'a [Limit]) -> Pending<'a, Option<Duration>> {
        Box::pin(Store::spend(self, limits))
    }

    fn refund<'a>(&'a self, limits: &'a [Limit]) -> Pending<'a, ()> {
        Box::pin(Store::refund(self, limits))
    }

    fn put<'a>(&'a self, key: &'a str, value: String, lifetime: Duration) -> Pending<'a, ()> {
        Box::pin(Store::put(self, key, value, lifetime))
    }

    fn take<'a>(&'a self, key: &'a str) -> Pending<'a, Option<String>> {
        Box::pin(Store::take(self, key))
    }
}
