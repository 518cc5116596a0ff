//! Lets a program that has no Tokio runtime use one.

use std::io;
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

/// Runs `work` on the current runtime or, where there is none, on a thread with one of its own.
pub(crate) fn spawn<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> io::Result<oneshot::Receiver<T>> {
    let (finish, outcome) = oneshot::channel();
    let work = async { drop(finish.send(work.await)) };
    match Handle::try_current() {
        Ok(runtime) => drop(runtime.spawn(work)),
        Err(_) => {
            let runtime = Builder::new_current_thread().enable_all().build()?;
            std::thread::Builder::new().spawn(move || {
                runtime.block_on(work);
                // Dropping it would wait for a read of standard input, which cannot be cancelled.
                runtime.shutdown_background();
            })?;
        }
    }
    Ok(outcome)
}
