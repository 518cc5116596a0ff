//! The fields that servers disagree on. Each is sent until the server refuses it by name.

use super::EndpointError;
use selfknow::Provider;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// OpenAI's reasoning models refuse the old name of the limit. Other servers refuse the new one, or
/// pass over it and write without end.
const LIMITS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

pub(super) const STREAM: &str = "stream";
const STREAM_OPTIONS: &str = "stream_options";

pub(super) type Refused = Vec<&'static str>;

/// A request's fields as JSON text, which is far smaller than a tree while the model is awaited.
pub(super) type Fields = BTreeMap<String, Box<RawValue>>;

pub(super) fn written(fields: Map<String, Value>) -> Fields {
    fields
        .into_iter()
        .filter_map(|(name, value)| Some((name, to_raw_value(&value).ok()?)))
        .collect()
}

pub(super) fn add_old_limit(provider: Provider, fields: &mut Fields) {
    if let Some(limit) = fields.get(LIMITS[1]).filter(|_| provider == Provider::OpenAiChat).cloned()
    {
        fields.entry(LIMITS[0].to_owned()).or_insert(limit);
    }
}

pub(super) fn remove(refused: &[&str], fields: &mut Fields) {
    for name in refused {
        if !LIMITS.contains(name) || has_both_limits(fields) {
            fields.remove(*name);
        }
    }
    if refused.contains(&STREAM) {
        fields.remove(STREAM_OPTIONS);
    }
}

/// The field that this error objects to, of those that the request can do without.
pub(super) fn blamed(
    error: &EndpointError,
    fields: &Fields,
    streams: bool,
) -> Option<&'static str> {
    let text = error.to_string().to_lowercase();
    let names = |name: &str| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    };
    match error.status()? {
        400 | 422 | 501
            if streams && fields.contains_key(STREAM_OPTIONS) && names(STREAM_OPTIONS) =>
        {
            Some(STREAM_OPTIONS)
        }
        400 | 422 | 501 => {
            let limit = LIMITS.into_iter().find(|name| has_both_limits(fields) && names(name));
            limit.or((streams && (names(STREAM) || names("streaming"))).then_some(STREAM))
        }
        // Gemini streams at another address, which a gateway may lack.
        404 | 405 => (streams && !fields.contains_key(STREAM)).then_some(STREAM),
        _ => None,
    }
}

fn has_both_limits(fields: &Fields) -> bool {
    LIMITS.iter().all(|name| fields.contains_key(*name))
}
