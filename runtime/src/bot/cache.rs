//! What has been worked out before, up to a fixed number of values.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

pub(super) struct Cache<K, V> {
    values: RwLock<FxHashMap<K, Arc<V>>>,
    limit: usize,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub(super) fn new(limit: usize) -> Self {
        Self { values: RwLock::default(), limit }
    }

    pub(super) fn get(&self, key: &K) -> Option<Arc<V>> {
        self.values.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    pub(super) fn keep(&self, key: K, value: V) -> Arc<V> {
        let mut values = self.values.write().unwrap_or_else(PoisonError::into_inner);
        if values.len() >= self.limit {
            values.clear();
        }
        values.entry(key).or_insert(Arc::new(value)).clone()
    }
}

#[test]
fn it_never_holds_more_than_its_limit() {
    let cache = Cache::new(10);
    let kept = Vec::from_iter((0..1000).map(|key| Arc::downgrade(&cache.keep(key, key))));
    assert_eq!(kept.iter().filter_map(|value| value.upgrade()).count(), 10);
    assert_eq!(cache.get(&999).as_deref(), Some(&999));
}
