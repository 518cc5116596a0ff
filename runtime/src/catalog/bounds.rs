//! The limits on what a model may start.

use std::time::Duration;

/// The calls that may wait for one person's approval.
pub(crate) const MAX_WAITING: usize = 32;

/// The timer needs a thread, so WebAssembly has no default time limit.
pub(crate) const HAS_TIMER: bool = !cfg!(target_family = "wasm");

/// Dispatch enforces these, and the About block and the guide state them.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) call_time: Duration,
    /// In one turn.
    pub(crate) max_calls: usize,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { call_time: Duration::from_secs(120), max_calls: 200 }
    }
}
