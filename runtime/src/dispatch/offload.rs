//! Keeps slow synchronous work off the host's executor, whichever that is.

use super::crashed;
use super::gate::{Gate, MAX_JOBS, Pass};
use crate::entry::Entry;
use crate::entry::call::Call;
use crate::text::language::say;
use crate::value::attachment::Attachment;
use crate::value::caller::Caller;
use crate::value::error::Error;
use crate::value::reply::Reply;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Poll, Waker};

/// Blocking handlers that run at one time: in all, and for one caller.
const THREADS: u64 = 256;
const THREADS_EACH: usize = 8;

/// What one file counts for, at the least and at the most.
const FILE_MEMORY: (u64, u64) = (160 << 20, 480 << 20);
/// The heaviest file leaves room for a light one.
const DEFAULT_MEMORY: u64 = FILE_MEMORY.0 + FILE_MEMORY.1;

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone)]
pub(crate) struct Offload {
    pub(crate) spawn: Arc<dyn Fn(Job) + Send + Sync>,
    threads: Arc<Gate>,
    downloads: Arc<Gate>,
    decodes: Arc<Gate>,
}

impl Default for Offload {
    fn default() -> Self {
        Self {
            spawn: Arc::new(|job| match cfg!(target_family = "wasm") {
                true => job(),
                // If no thread can start, the job is dropped and its caller is told that it failed.
                false => drop(std::thread::Builder::new().name("selfknow".to_owned()).spawn(job)),
            }),
            threads: Gate::new(THREADS, THREADS_EACH),
            downloads: Gate::new(0, 1),
            decodes: Gate::new(DEFAULT_MEMORY, 1),
        }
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
        if let Some(waker) = waker {
            waker.wake();
        }
    }
}

impl Offload {
    pub(crate) fn set_memory(&mut self, bytes: u64) {
        self.decodes = Gate::new(bytes.max(1), 1);
    }

    /// Waits until the caller's earlier files are done with, so that their next holds no memory yet.
    pub(crate) async fn turn_to_fetch(&self, kind: &Entry, caller: &Caller) -> Result<Pass, Error> {
        self.downloads.enter(caller.id(), 0).await.ok_or_else(|| too_many(kind))
    }

    /// Runs a blocking handler once there is a thread for it, or the memory to decode its file.
    pub(crate) async fn run(
        &self,
        call: Call,
        handler: impl FnOnce(Call) -> Result<Reply, Error> + Send + 'static,
    ) -> Result<Reply, Error> {
        let entry = call.entry.clone();
        let (gate, weight) = match entry.memory.zip(call.get::<Attachment>()) {
            Some((memory, file)) => {
                (&self.decodes, memory(file.bytes()).clamp(FILE_MEMORY.0, FILE_MEMORY.1))
            }
            None => (&self.threads, 1),
        };
        let pass = gate.enter(call.caller().id(), weight).await.ok_or_else(|| too_many(&entry))?;
        self.spawned(pass, move || handler(call)).await.unwrap_or_else(|| Err(crashed(&entry)))
    }

    /// Runs work that is for no one caller, within one caller's share. `None` if that is full too.
    #[cfg(feature = "embeddings")]
    pub(crate) async fn run_own<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let pass = self.threads.enter("", 1).await?;
        self.spawned(pass, work).await
    }

    /// `None` if the work panicked or never ran. The job holds the pass, since it runs to its end
    /// even if this future is dropped.
    async fn spawned<T: Send + 'static>(
        &self,
        pass: Pass,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        let shared = Arc::new(Mutex::new(Shared { result: None, ended: false, waker: None }));
        let finish = Finish(shared.clone());
        (self.spawn)(Box::new(move || {
            let result = catch_unwind(AssertUnwindSafe(work)).ok();
            drop(pass);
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

fn too_many(entry: &Entry) -> Error {
    Error::refused(say!(
        entry.language(),
        "This person already has {count} files or slow calls under way; try again when those are done.",
        count = MAX_JOBS
    ))
}
