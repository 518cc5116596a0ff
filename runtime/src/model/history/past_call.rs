//! A call of an earlier turn, in no provider's format.

use crate::text::clipped;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The characters that one turn's results share, and the least and most that each gets. The same
/// goes for arguments.
const SHARED_CHARS: usize = 16_000;
const CHARS_EACH: (usize, usize) = (80, 2000);

/// Conversations are stored with these in them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PastCall {
    pub(crate) name: String,
    /// A JSON object.
    pub(crate) arguments: String,
    pub(crate) result: String,
    pub(crate) failed: bool,
}

impl PastCall {
    /// As it is kept among `count` calls.
    pub(crate) fn shortened(self, count: usize) -> Self {
        let limit = (SHARED_CHARS / count.max(1)).clamp(CHARS_EACH.0, CHARS_EACH.1);
        let result = match self.result.chars().nth(limit) {
            Some(_) => clipped(&self.result, limit) + "\n[The rest of this result was not kept.]",
            None => self.result,
        };
        Self { arguments: shortened_object(self.arguments, limit), result, ..self }
    }
}

fn shortened_object(text: String, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text;
    }
    let mut fields: Map<String, Value> = serde_json::from_str(&text).unwrap_or_default();
    let each = limit / fields.len().max(1);
    for value in fields.values_mut() {
        let written = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if written.chars().nth(each).is_some() {
            *value = clipped(&written, each).into();
        }
    }
    let text = Value::from(fields).to_string();
    // Names can be long too.
    if text.chars().nth(2 * limit).is_some() { "{}".to_owned() } else { text }
}
