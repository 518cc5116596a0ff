//! Sorting whose code is compiled once.
//!
//! The standard library compiles its sort again for each comparison, and for each type that is
//! collected into a B-tree. That would be a seventh of this crate's code, in every user's build.

use serde_json::{Map, Value};
use std::cmp::Ordering;

/// Stable sorts, for wherever speed does not matter.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let ranks = ranks(self.len(), &|a, b| compare(&self[a], &self[b]));
        arrange(ranks, &mut |a, b| self.swap(a, b));
    }
}

/// Collects a `BTreeMap` or a `BTreeSet` by inserting.
pub(crate) fn inserted<C: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> C {
    let mut collection = C::default();
    collection.extend(items);
    collection
}

/// The same for a JSON object.
pub(crate) fn object<K: Into<String>>(
    fields: impl IntoIterator<Item = (K, Value)>,
) -> Map<String, Value> {
    inserted(fields.into_iter().map(|(key, value)| (key.into(), value)))
}

/// Where each item belongs.
fn ranks(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sorted = Vec::from_iter(0..count);
    sorted.sort_by(|a, b| compare(*a, *b));
    let mut ranks = vec![0; count];
    sorted.into_iter().enumerate().for_each(|(rank, at)| ranks[at] = rank);
    ranks
}

fn arrange(mut ranks: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for at in 0..ranks.len() {
        while ranks[at] != at {
            let place = ranks[at];
            swap(at, place);
            ranks.swap(at, place);
        }
    }
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    let mut rng = fastrand::Rng::with_seed(7);
    for length in 0..200 {
        let mut ours = Vec::from_iter((0..length).map(|at| (rng.u8(..10), at)));
        let mut standard = ours.clone();
        ours.order_by_key(|(key, _)| *key);
        standard.sort_by_key(|(key, _)| *key);
        assert_eq!(ours, standard);
    }
}
