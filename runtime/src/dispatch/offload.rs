//! Keeps slow synchronous work off the host's executor, whichever that is.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker};

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub(crate) struct Offload(pub(crate) Arc<dyn Fn(Job) + Send + Sync>);

impl Default for Offload {
    fn default() -> Self {
        Self(Arc::new(|job| match cfg!(target_family = "wasm") {
            true => job(),
            // If no thread can start, the job is dropped and its caller is told that it failed.
            false => drop(std::thread::Builder::new().name("selfknow".to_owned()).spawn(job)),
        }))
    }
}

struct Shared<T> {
    result: Option<T>,
    ended: bool,
    waker: Option<Waker>,
}

/// Wakes the waiter however the job ends: finished, panicked, or dropped without being run.
struct Finish<T>(Arc<Mutex<Shared<T>>>);

impl<T> Drop for Finish<T> {
    fn drop(&mut self) {
        let mut shared = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        shared.ended = true;
        let waker = shared.waker.take();
        drop(shared);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl Offload {
    /// `None` if the work panicked or never ran.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let shared = Arc::new(Mutex::new(Shared { result: None, ended: false, waker: None }));
        let finish = Finish(shared.clone());
        (self.0)(Box::new(move || {
            let result = catch_unwind(AssertUnwindSafe(work)).ok();
            finish.0.lock().unwrap_or_else(PoisonError::into_inner).result = result;
        }));
        std::future::poll_fn(|context| {
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.waker = Some(context.waker().clone());
            if shared.ended { Poll::Ready(shared.result.take()) } else { Poll::Pending }
        })
        .await
    }
}
