//! How far a slow handler has come.

use crate::text::one_line;
use std::fmt;
use std::sync::Arc;

/// Where a slow handler says how far it has come. Any handler may take `&Progress`.
///
/// The MCP server passes each report on to a client that asks for them. Elsewhere they go nowhere,
/// unless you [attach](crate::View::with) a listener of your own.
///
/// ```
/// use selfknow::{Bot, Caller, Progress};
///
/// /// Read all the pages again.
/// #[selfknow::tool]
/// fn reindex(progress: &Progress) {
///     progress.report(1, Some(2), "Reading the first page");
/// }
///
/// let (heard, reports) = std::sync::mpsc::channel();
/// let listener = Progress::new(move |done, total, _| heard.send((done, total)).unwrap());
/// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
/// pollster::block_on(view.with(listener).call("reindex", "{}"))?;
/// assert_eq!(reports.recv()?, (1, Some(2)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Progress(Option<Listener>);

type Listener = Arc<dyn Fn(u64, Option<u64>, &str) + Send + Sync>;

impl Progress {
    /// Gives each report to `listener`, on the handler's thread.
    pub fn new(listener: impl Fn(u64, Option<u64>, &str) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(listener)))
    }

    /// Says that `done` steps of `total` are done. The message may be empty.
    pub fn report(&self, done: u64, total: Option<u64>, message: &str) {
        if let Some(listener) = &self.0 {
            listener(done, total, &one_line(message));
        }
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
