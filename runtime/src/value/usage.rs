//! What requests to a model have cost.

use std::fmt;
use std::ops::{Add, AddAssign};

/// The tokens that a provider has counted, with one meaning for all providers. A count that it does
/// not report is 0.
///
/// ```
/// use selfknow::Provider;
///
/// let response = serde_json::json!({
///     "usage": { "input_tokens": 20, "cache_read_input_tokens": 500, "output_tokens": 9 },
/// });
/// let usage = Provider::Anthropic.usage(&response);
/// assert_eq!((usage.input(), usage.cached(), usage.total()), (520, 500, 529));
/// assert_eq!(usage.to_string(), "520 input (500 cached), 9 output (0 reasoning)");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Usage {
    pub(crate) input: u64,
    pub(crate) cached: u64,
    pub(crate) output: u64,
    pub(crate) reasoning: u64,
}

impl Usage {
    /// All that the model read, cached or not.
    pub fn input(&self) -> u64 {
        self.input
    }

    /// The part of the input that came from the provider's cache.
    pub fn cached(&self) -> u64 {
        self.cached
    }

    /// All that the model wrote, with its reasoning.
    pub fn output(&self) -> u64 {
        self.output
    }

    /// The part of the output that was reasoning.
    pub fn reasoning(&self) -> u64 {
        self.reasoning
    }

    /// The input and the output together.
    pub fn total(&self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached: self.cached.saturating_add(other.cached),
            output: self.output.saturating_add(other.output),
            reasoning: self.reasoning.saturating_add(other.reasoning),
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, cached, output, reasoning } = self;
        write!(f, "{input} input ({cached} cached), {output} output ({reasoning} reasoning)")
    }
}
