//! Finds the field that a Rust type refused, as serde's errors do not name it.

use super::probe::{self, Decoder, Step};
use crate::text::quoted;
use serde_json::Value;

/// The fields of one object that are tried in turn.
const MAX_SUSPECTS: usize = 32;

/// The path to where decoding `root` failed with `error`, as in `.filter.dates[2]`; empty if unknown.
pub(crate) fn culprit(decoder: Decoder, root: &Value, error: &str) -> String {
    let trial = probe::run(decoder, root, None);
    if trial.error.as_deref() != Some(error) {
        return String::new();
    }
    let inner = buffered(decoder, root, &trial.path, error).map(Step::Key);
    let step = |step: &Step| match step {
        Step::Key(key) => format!(".{}", quoted(key).trim_matches('"')),
        Step::Index(at) => format!("[{at}]"),
    };
    trial.path.iter().chain(&inner).map(step).collect()
}

/// serde reads a flattened struct or a tagged enum from a copy, so the error seems to be the whole
/// object's. The field at fault is the text whose absence changes the error.
fn buffered(decoder: Decoder, root: &Value, path: &[Step], error: &str) -> Option<String> {
    let object = path.iter().try_fold(root, |value, step| match step {
        Step::Key(key) => value.get(key),
        Step::Index(at) => value.get(at),
    });
    let fields = object?.as_object()?;
    let error_with = |key: &String, value: Option<&str>| {
        let mut changed = fields.clone();
        changed.remove(key);
        changed.extend(value.map(|value| (key.clone(), value.into())));
        probe::run(decoder, root, Some((path, &changed.into()))).error.unwrap_or_default()
    };
    let texts = fields.iter().filter(|(_, value)| value.is_string()).take(MAX_SUSPECTS);
    let suspects = texts.map(|(key, _)| key).filter(|key| error_with(key, None) != error);
    let mut suspects: Vec<_> = suspects.map(|key| (key, error_with(key, Some("\0")))).collect();
    suspects.retain(|(_, garbled)| !garbled.starts_with("unknown variant"));
    if suspects.len() > 1 {
        // A required field that takes any text is missed when absent, but does not mind nonsense.
        suspects.retain(|(_, garbled)| garbled != error);
    }
    match &suspects[..] {
        [(key, _)] => Some((*key).clone()),
        _ => None,
    }
}
