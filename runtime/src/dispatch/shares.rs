//! Each caller's share of the calls that wait for approval. It is kept beside the store, so that it
//! holds for every store.

use crate::catalog::bounds::MAX_WAITING;
use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A file is stored at twice its size, and a paused turn with its pictures.
pub(crate) const MAX_BYTES_EACH: usize = 48 << 20;
const MAX_BYTES: usize = 128 << 20;
/// Each call counts as at least this much, which bounds their number.
const MIN_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(crate) struct Shares(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    /// Oldest first.
    calls: BTreeMap<u64, Held>,
    callers: HashMap<String, Share>,
    /// The callers, by the bytes that they hold.
    ranking: BTreeSet<(usize, String)>,
    bytes: usize,
    count: u64,
}

struct Held {
    caller: String,
    key: String,
    bytes: usize,
    end: Instant,
}

#[derive(Default)]
struct Share {
    calls: VecDeque<u64>,
    bytes: usize,
}

impl Shares {
    /// Notes a call, and gives the keys of those that must make room: the caller's own oldest, and
    /// when all is full, the oldest of whoever holds the most. `None` if it outweighs a whole share.
    pub(crate) fn add(
        &self,
        caller: &str,
        key: &str,
        bytes: usize,
        lifetime: Duration,
    ) -> Option<Vec<String>> {
        let bytes = Some(bytes.max(MIN_BYTES)).filter(|bytes| *bytes <= MAX_BYTES_EACH)?;
        let (now, mut ledger) = (Instant::now(), self.lock());
        while let Some((&number, _)) = ledger.calls.first_key_value().filter(|it| it.1.end <= now) {
            ledger.remove(number);
        }
        let mut ousted = Vec::new();
        while let Some(oldest) = ledger.in_the_way(caller, bytes) {
            ousted.extend(ledger.remove(oldest));
        }
        let (caller, key) = (caller.to_owned(), key.to_owned());
        ledger.insert(Held { caller, key, bytes, end: now + lifetime });
        Some(ousted)
    }

    /// Forgets a call that has been answered.
    pub(crate) fn remove(&self, caller: &str, key: &str) {
        let mut ledger = self.lock();
        let mut own = ledger.callers.get(caller).into_iter().flat_map(|share| &share.calls);
        if let Some(&number) = own.find(|it| ledger.calls.get(it).is_some_and(|it| it.key == key)) {
            ledger.remove(number);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger {
    fn in_the_way(&self, caller: &str, bytes: usize) -> Option<u64> {
        let is_full = |share: &&Share| {
            share.calls.len() >= MAX_WAITING || share.bytes + bytes > MAX_BYTES_EACH
        };
        let largest = || {
            let (_, caller) = self.ranking.last().filter(|_| self.bytes + bytes > MAX_BYTES)?;
            self.callers.get(caller)
        };
        self.callers.get(caller).filter(is_full).or_else(largest)?.calls.front().copied()
    }

    fn insert(&mut self, held: Held) {
        self.count += 1;
        let number = self.count;
        self.change(&held.caller, |share| {
            share.calls.push_back(number);
            share.bytes += held.bytes;
        });
        self.calls.insert(number, held);
    }

    /// Gives its key.
    fn remove(&mut self, number: u64) -> Option<String> {
        let held = self.calls.remove(&number)?;
        self.change(&held.caller, |share| {
            share.calls.retain(|other| *other != number);
            share.bytes -= held.bytes;
        });
        Some(held.key)
    }

    fn change(&mut self, caller: &str, change: impl FnOnce(&mut Share)) {
        let mut share = self.callers.remove(caller).unwrap_or_default();
        self.ranking.remove(&(share.bytes, caller.to_owned()));
        self.bytes -= share.bytes;
        change(&mut share);
        self.bytes += share.bytes;
        if !share.calls.is_empty() {
            self.ranking.insert((share.bytes, caller.to_owned()));
            self.callers.insert(caller.to_owned(), share);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_all_is_full_whoever_holds_the_most_gives_way() {
        let shares = Shares::default();
        let add =
            |caller, key, mib: usize| shares.add(caller, key, mib << 20, Duration::from_secs(60));
        for (caller, key, mib) in [("ada", "a", 1), ("x", "x", 40), ("y", "y", 45), ("z", "z", 40)]
        {
            assert_eq!(add(caller, key, mib), Some(vec![]));
        }
        assert_eq!(add("bob", "b", 3), Some(vec!["y".to_owned()]));
        assert_eq!(add("x", "x2", 9), Some(vec!["x".to_owned()]));
        assert_eq!(add("x", "x3", 49), None);
        shares.remove("x", "x2");
        let ledger = shares.lock();
        assert_eq!((ledger.bytes, ledger.ranking.len()), (44 << 20, 3));
    }
}
