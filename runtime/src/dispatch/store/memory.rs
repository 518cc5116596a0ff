//! The store of a bot that is one process. When it is full it takes no more, and forgets nothing
//! early: otherwise a crowd could clear someone's cooldown.

use super::{Failure, Limit, Store};
use crate::dispatch::lock;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// Each takes 24 bytes in a tree whose nodes are at least half full, so all take under 64 MiB.
const MAX_USES: usize = 1 << 20;

/// A sweep reads every use, so a full store is not swept for each call.
const SWEEP_GAP: Millis = 1000;

/// Since the store was first used.
type Millis = u64;

#[derive(Default)]
pub(crate) struct MemoryStore {
    start: OnceLock<Instant>,
    hasher: RandomState,
    uses: Mutex<Uses>,
    waiting: Mutex<Values>,
}

#[derive(Default)]
struct Values {
    by_key: HashMap<String, (Millis, String)>,
    by_end: BTreeSet<(Millis, String)>,
}

impl Values {
    fn remove(&mut self, key: &str) -> Option<(Millis, String)> {
        let (key, (end, value)) = self.by_key.remove_entry(key)?;
        self.by_end.remove(&(end, key));
        Some((end, value))
    }
}

#[derive(Default)]
struct Uses {
    /// When each stops counting, by the hash of its limit's key and its number under that key.
    ends: BTreeMap<(u64, u64), Millis>,
    swept: Millis,
    left_by_sweep: usize,
}

impl Uses {
    fn latest(&self, key: u64) -> Option<u64> {
        self.ends.range((key, 0)..=(key, u64::MAX)).next_back().map(|((_, number), _)| *number)
    }

    /// The use that must have ended before there is room for another.
    fn in_the_way(&self, key: u64, times: u32) -> Option<(u64, u64)> {
        Some((key, (self.latest(key)? + 1).checked_sub(times.into())?))
    }

    fn sweep(&mut self, now: Millis) {
        let is_due = self.ends.len() >= (2 * self.left_by_sweep).min(MAX_USES);
        if is_due && now >= self.swept + SWEEP_GAP {
            self.ends.retain(|_, end| *end > now);
            (self.swept, self.left_by_sweep) = (now, self.ends.len());
        }
    }
}

impl MemoryStore {
    fn now(&self) -> Millis {
        millis(self.start.get_or_init(Instant::now).elapsed())
    }

    fn spend_at(&self, limits: &[Limit], now: Millis) -> Result<Option<Duration>, Failure> {
        let keyed = || limits.iter().map(|limit| (self.hasher.hash_one(&limit.key), limit));
        let mut uses = lock(&self.uses);
        let ends =
            keyed().filter_map(|(key, limit)| uses.ends.get(&uses.in_the_way(key, limit.times)?));
        if let Some(end) = ends.max().filter(|end| **end > now) {
            return Ok(Some(Duration::from_millis(end - now)));
        }
        uses.sweep(now);
        if uses.ends.len() + limits.len() > MAX_USES {
            return Err("too many calls are being counted at once".into());
        }
        for (key, limit) in keyed() {
            let (next, ended) =
                (uses.latest(key).map_or(0, |it| it + 1), uses.in_the_way(key, limit.times));
            ended.and_then(|ended| uses.ends.remove(&ended));
            uses.ends.insert((key, next), now + millis(limit.period));
        }
        Ok(None)
    }
}

impl Store for MemoryStore {
    async fn spend(&self, limits: &[Limit]) -> Result<Option<Duration>, Failure> {
        self.spend_at(limits, self.now())
    }

    async fn refund(&self, limits: &[Limit]) -> Result<(), Failure> {
        let mut uses = lock(&self.uses);
        for key in limits.iter().map(|limit| self.hasher.hash_one(&limit.key)) {
            uses.latest(key).and_then(|latest| uses.ends.remove(&(key, latest)));
        }
        Ok(())
    }

    async fn put(&self, key: &str, mut value: String, lifetime: Duration) -> Result<(), Failure> {
        let (now, mut waiting) = (self.now(), lock(&self.waiting));
        while let Some((_, ended)) = waiting.by_end.first().filter(|(end, _)| *end <= now).cloned()
        {
            waiting.remove(&ended);
        }
        waiting.remove(key);
        value.shrink_to_fit();
        let end = now + millis(lifetime);
        waiting.by_end.insert((end, key.to_owned()));
        waiting.by_key.insert(key.to_owned(), (end, value));
        Ok(())
    }

    async fn take(&self, key: &str) -> Result<Option<String>, Failure> {
        let taken = lock(&self.waiting).remove(key);
        Ok(taken.filter(|(end, _)| *end > self.now()).map(|(_, value)| value))
    }
}

fn millis(time: Duration) -> Millis {
    time.as_millis() as Millis
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(key: impl ToString, times: u32, period: Millis) -> Limit {
        Limit { key: key.to_string(), times, period: Duration::from_millis(period) }
    }

    #[test]
    fn no_stretch_of_a_period_holds_more_uses_and_the_wait_is_exact() {
        let (store, mut rng, mut now) = (MemoryStore::default(), fastrand::Rng::with_seed(16), 0);
        let (limits, mut used) =
            ([limit("a", 3, 1000), limit("b", 10, 9000)], Vec::<Millis>::new());
        for _ in 0..5000 {
            now += rng.u64(..600);
            let has_room = |at| {
                limits.iter().all(|it| {
                    used.iter().rev().take_while(|time| *time + millis(it.period) > at).count()
                        < it.times as usize
                })
            };
            match store.spend_at(&limits, now).unwrap().map(millis) {
                Some(wait) => assert!(!has_room(now + wait - 1) && has_room(now + wait)),
                None if !has_room(now) => panic!("one too many at {now}"),
                None if rng.u8(..4) == 0 => pollster::block_on(store.refund(&limits)).unwrap(),
                None => used.push(now),
            }
        }
        assert!(used.len() > 1000);
    }

    #[test]
    fn a_full_store_refuses_newcomers_and_forgets_nobody_until_their_time() {
        let store = MemoryStore::default();
        let spend = |caller: usize, now| store.spend_at(&[limit(caller, 1, 60_000)], now);
        assert!((0..MAX_USES).all(|caller| matches!(spend(caller, 0), Ok(None))));
        assert!(spend(MAX_USES, 5000).is_err());
        assert!(
            (0..MAX_USES).step_by(1000).all(|caller| matches!(spend(caller, 5000), Ok(Some(_))))
        );
        assert!(matches!(spend(MAX_USES, 60_000), Ok(None)));
        assert_eq!(lock(&store.uses).ends.len(), 1);
    }
}
