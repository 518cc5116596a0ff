//! Values within a number of bytes, of which those that were written longest ago give way.

use crate::dispatch::lock;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// What the maps take for each value.
const OVERHEAD: usize = 256;

pub(super) struct Recent<V> {
    max_bytes: usize,
    held: Mutex<Held<V>>,
}

struct Held<V> {
    values: HashMap<Arc<str>, Slot<V>>,
    /// Oldest first.
    order: BTreeMap<u64, Arc<str>>,
    bytes: usize,
    count: u64,
}

struct Slot<V> {
    value: V,
    number: u64,
    bytes: usize,
    end: Instant,
}

impl<V: Clone> Recent<V> {
    pub(super) fn new(max_bytes: usize) -> Self {
        let held = Held { values: HashMap::new(), order: BTreeMap::new(), bytes: 0, count: 0 };
        Self { max_bytes, held: Mutex::new(held) }
    }

    pub(super) fn get(&self, key: &str) -> Option<V> {
        lock(&self.held).live(key).cloned()
    }

    /// Keeps a value of this many bytes if `accepts` the one that is there, and says whether it did.
    pub(super) fn put_if(
        &self,
        key: &str,
        accepts: impl FnOnce(Option<&V>) -> bool,
        (value, bytes): (V, usize),
        lifetime: Duration,
    ) -> bool {
        let (now, mut held) = (Instant::now(), lock(&self.held));
        if !accepts(held.live(key)) {
            return false;
        }
        held.remove(key);
        let bytes = bytes + key.len() + OVERHEAD;
        // One value must not cost everyone else theirs.
        if bytes > self.max_bytes / 4 {
            return true;
        }
        while let Some(oldest) = held.order.values().next().cloned()
            && (held.bytes + bytes > self.max_bytes || held.live(&oldest).is_none())
        {
            held.remove(&oldest);
        }
        let (key, number) = (Arc::<str>::from(key), held.count);
        held.order.insert(number, key.clone());
        held.values.insert(key, Slot { value, number, bytes, end: now + lifetime });
        (held.bytes, held.count) = (held.bytes + bytes, number + 1);
        true
    }
}

impl<V> Held<V> {
    fn live(&self, key: &str) -> Option<&V> {
        self.values.get(key).filter(|slot| slot.end > Instant::now()).map(|slot| &slot.value)
    }

    fn remove(&mut self, key: &str) {
        if let Some(slot) = self.values.remove(key) {
            self.order.remove(&slot.number);
            self.bytes -= slot.bytes;
        }
    }
}

#[test]
fn the_value_that_was_written_longest_ago_gives_way() {
    let recent = Recent::new(8 * (OVERHEAD + 1001));
    let put = |key: char, bytes| {
        recent.put_if(&key.to_string(), |_| true, (key, bytes), Duration::from_secs(600))
    };
    "abcdefghaij".chars().for_each(|key| assert!(put(key, 1000)));
    put('z', 9000);
    let kept = ('a'..='z').filter_map(|key| recent.get(&key.to_string()));
    assert_eq!(String::from_iter(kept), "adefghij");
}
