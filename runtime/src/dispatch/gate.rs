//! Lets work in by turns, so that no caller can use up what all callers share.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

/// One caller's jobs at a gate, running and waiting together.
pub(super) const MAX_JOBS: usize = 64;

/// Jobs start in the order in which they came, except that a caller who has their share running
/// is passed over.
pub(super) struct Gate {
    capacity: u64,
    share: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    used: u64,
    callers: HashMap<String, Jobs>,
    waiting: BTreeMap<u64, Waiter>,
    tickets: u64,
}

#[derive(Default)]
struct Jobs {
    all: usize,
    running: usize,
}

struct Waiter {
    caller: String,
    weight: u64,
    waker: Option<Waker>,
}

/// A place in the queue, and then among the running. Dropping it gives either up.
pub(crate) struct Pass {
    gate: Arc<Gate>,
    ticket: u64,
    caller: String,
    weight: u64,
}

impl Gate {
    /// `capacity` bounds the weight of all that runs, and `share` each caller's running jobs.
    pub(super) fn new(capacity: u64, share: usize) -> Arc<Self> {
        Arc::new(Self { capacity, share, state: Mutex::default() })
    }

    /// `None`, at once, if the caller has too many jobs here. One that outweighs the gate runs alone.
    pub(super) async fn enter(self: &Arc<Self>, caller: &str, weight: u64) -> Option<Pass> {
        let pass = self.queue(caller, weight.min(self.capacity))?;
        std::future::poll_fn(|context| match self.lock().waiting.get_mut(&pass.ticket) {
            Some(waiter) => {
                waiter.waker = Some(context.waker().clone());
                Poll::Pending
            }
            None => Poll::Ready(()),
        })
        .await;
        Some(pass)
    }

    fn queue(self: &Arc<Self>, caller: &str, weight: u64) -> Option<Pass> {
        let mut state = self.lock();
        let jobs = state.callers.entry(caller.to_owned()).or_default();
        if jobs.all == MAX_JOBS {
            return None;
        }
        jobs.all += 1;
        state.tickets += 1;
        let ticket = state.tickets;
        state.waiting.insert(ticket, Waiter { caller: caller.to_owned(), weight, waker: None });
        self.let_in(state);
        Some(Pass { gate: self.clone(), ticket, caller: caller.to_owned(), weight })
    }

    fn let_in(&self, mut state: MutexGuard<'_, State>) {
        let State { used, callers, waiting, .. } = &mut *state;
        let mut admitted = Vec::new();
        for (ticket, waiter) in &*waiting {
            let jobs = callers.get_mut(&waiter.caller).filter(|jobs| jobs.running < self.share);
            let Some(jobs) = jobs else { continue };
            // Light jobs must not keep a heavy one out for good.
            if waiter.weight > self.capacity - *used {
                break;
            }
            jobs.running += 1;
            *used += waiter.weight;
            admitted.push(*ticket);
        }
        let wakers = Vec::from_iter(admitted.iter().filter_map(|it| waiting.remove(it)?.waker));
        drop(state);
        wakers.into_iter().for_each(Waker::wake);
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut state = self.gate.lock();
        let was_running = state.waiting.remove(&self.ticket).is_none();
        if was_running {
            state.used -= self.weight;
        }
        if let Some(jobs) = state.callers.get_mut(&self.caller) {
            jobs.all -= 1;
            jobs.running -= usize::from(was_running);
            if jobs.all == 0 {
                state.callers.remove(&self.caller);
            }
        }
        self.gate.let_in(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(pass: &Pass) -> bool {
        !pass.gate.lock().waiting.contains_key(&pass.ticket)
    }

    #[test]
    fn a_caller_with_their_share_running_is_passed_over_and_a_heavy_job_is_not() {
        let gate = Gate::new(4, 1);
        let [first, second, light, heavy, last] =
            [("a", 3), ("a", 3), ("b", 1), ("c", 4), ("d", 1)]
                .map(|(caller, weight)| gate.queue(caller, weight).unwrap());
        assert_eq!([&first, &second, &light, &heavy].map(runs), [true, false, true, false]);
        drop((second, light));
        assert_eq!([&heavy, &last].map(runs), [false, false]);
        drop(first);
        assert_eq!([&heavy, &last].map(runs), [true, false]);
        drop((heavy, last));
        let state = gate.lock();
        assert!(state.used == 0 && state.callers.is_empty() && state.waiting.is_empty());
    }
}
