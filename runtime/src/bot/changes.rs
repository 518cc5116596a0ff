//! Waking those who wait for a bot to change, on any executor.

use std::collections::HashMap;
use std::future::poll_fn;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

#[derive(Default)]
pub(super) struct Waiters {
    tickets: AtomicU64,
    wakers: Mutex<HashMap<u64, Waker>>,
}

/// Takes its waker out again, so that a wait which is given up leaves nothing behind.
struct Ticket<'a>(&'a Waiters, u64);

impl Waiters {
    pub(super) async fn until(&self, has_changed: impl Fn() -> bool) {
        let ticket = Ticket(self, self.tickets.fetch_add(1, Ordering::Relaxed));
        poll_fn(|context| {
            // In this order, a change between the two is not missed.
            self.wakers().insert(ticket.1, context.waker().clone());
            if has_changed() { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    pub(super) fn wake(&self) {
        let wakers = std::mem::take(&mut *self.wakers());
        wakers.into_values().for_each(Waker::wake);
    }

    fn wakers(&self) -> MutexGuard<'_, HashMap<u64, Waker>> {
        self.wakers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.wakers().remove(&self.1);
    }
}
