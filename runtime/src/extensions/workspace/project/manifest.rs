//! What the TOML manifests of Cargo and of Python share.

use super::ProjectLayout;
use super::file::fault;
use crate::text::one_line;
use crate::value::problem::Problem;
use serde_json::Value;

pub(super) fn read(layout: &ProjectLayout) -> Result<Value, Problem> {
    let text = layout.text_of(&layout.file)?;
    toml::from_str(&text).map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.map(|before| before.split('\n').count() as u32);
        fault(
            &layout.file,
            line,
            format!("this is not valid TOML ({}); mend it", one_line(error.message())),
        )
    })
}

/// Each `path` at any depth, which is how a dependency on a folder is written.
pub(super) fn paths_in(value: &Value) -> Vec<&str> {
    let inner =
        value.as_object().into_iter().flat_map(|fields| fields.values()).chain(items(value));
    value["path"].as_str().into_iter().chain(inner.flat_map(paths_in)).collect()
}

pub(super) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
