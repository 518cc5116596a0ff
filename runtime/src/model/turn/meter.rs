//! Adds up a turn's tokens, and tells those who watch.

use crate::bot::view::View;
use crate::dispatch::lock;
use crate::model::provider::Provider;
use crate::value::usage::Usage;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

/// The turn shares it with its review.
#[derive(Clone, Debug, Default)]
pub(super) struct Meter {
    total: Arc<Mutex<Usage>>,
    pub(super) is_unobserved: bool,
}

impl Meter {
    pub(super) fn read(&self) -> Usage {
        *lock(&self.total)
    }

    pub(super) fn count(&self, view: &View, provider: Provider, response: &Value) {
        let usage = provider.usage(response);
        *lock(&self.total) += usage;
        #[cfg(feature = "tracing")]
        {
            let total = self.read();
            tracing::Span::current()
                .record("input_tokens", total.input)
                .record("cached_tokens", total.cached)
                .record("output_tokens", total.output)
                .record("reasoning_tokens", total.reasoning);
        }
        for observer in view.policy().usage_observers.iter().filter(|_| !self.is_unobserved) {
            // The panic hook has logged it, and the response must not be lost.
            let _ = catch_unwind(AssertUnwindSafe(|| observer(view.caller(), usage)));
        }
    }
}

#[cfg(feature = "tracing")]
pub(crate) fn in_span<F: Future>(turn: F) -> impl Future<Output = F::Output> {
    use tracing::field::Empty;
    let span = tracing::info_span!(
        target: "selfknow",
        "turn",
        input_tokens = Empty,
        cached_tokens = Empty,
        output_tokens = Empty,
        reasoning_tokens = Empty,
    );
    tracing::Instrument::instrument(turn, span)
}

#[cfg(not(feature = "tracing"))]
pub(crate) fn in_span<F: Future>(turn: F) -> F {
    turn
}
