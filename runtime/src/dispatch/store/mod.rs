//! Where the counts of cooldowns, the calls that wait for approval and conversations are kept.

mod memory;

pub(crate) use memory::MemoryStore;

use std::future::ready;
use std::pin::Pin;
use std::time::Duration;

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Keeps the counts of cooldowns, the calls that wait for approval, and what a [`Chat`](crate::Chat)
/// remembers. A bot has one in memory unless you [give it another](crate::Builder::store), such as
/// `RedbStore` or `RedisStore`.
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

    /// Whether it keeps conversations, through [`load`](Self::load) and [`swap`](Self::swap). By
    /// default it does not, and they stay in the process.
    fn conversations(&self) -> Conversations {
        Conversations::NotKept
    }

    /// The value that `swap` has left under this key, unless it has expired.
    fn load(&self, key: &str) -> impl Future<Output = Result<Option<String>, Failure>> + Send {
        ready(Err(format!("the store cannot load {key}; implement `Store::load`").into()))
    }

    /// If `load` would give `old`, keeps `new` for this long in its place, and says that it did.
    /// `None` stands for no value. These values may be dropped early when the store is full.
    fn swap(
        &self,
        key: &str,
        old: Option<&str>,
        new: Option<&str>,
        lifetime: Duration,
    ) -> impl Future<Output = Result<bool, Failure>> + Send {
        let _ = (old, new, lifetime);
        ready(Err(format!("the store cannot swap {key}; implement `Store::swap`").into()))
    }
}

/// Whether a [`Store`] keeps conversations, and for whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conversations {
    /// They stay in the process, in up to 128 MiB. Those that were idle longest give way.
    NotKept,
    /// They outlive a restart, and one process uses them at a time.
    Kept,
    /// Several processes use them, so each turn holds a lock in the store.
    Shared,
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
    fn conversations(&self) -> Conversations;
    fn load<'a>(&'a self, key: &'a str) -> Pending<'a, Option<String>>;
    fn swap<'a>(
        &'a self,
        key: &'a str,
        old: Option<&'a str>,
        new: Option<&'a str>,
        lifetime: Duration,
    ) -> Pending<'a, bool>;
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

    fn conversations(&self) -> Conversations {
        Store::conversations(self)
    }

    fn load<'a>(&'a self, key: &'a str) -> Pending<'a, Option<String>> {
        Box::pin(Store::load(self, key))
    }

    fn swap<'a>(
        &'a self,
        key: &'a str,
        old: Option<&'a str>,
        new: Option<&'a str>,
        lifetime: Duration,
    ) -> Pending<'a, bool> {
        Box::pin(Store::swap(self, key, old, new, lifetime))
    }
}
