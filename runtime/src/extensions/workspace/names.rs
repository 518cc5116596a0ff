//! Files that are known by their names, wherever they lie.

use globset::{GlobBuilder, GlobSet};
use std::path::{Component, Path};

/// Patterns that match at any depth and in any letter case, and all that is in a folder that matches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names(GlobSet);

impl Names {
    pub(super) fn new<'a>(
        patterns: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, globset::Error> {
        let forms = |pattern: &str| {
            let pattern = pattern.trim().trim_start_matches("./").trim_matches('/');
            [format!("**/{pattern}"), format!("**/{pattern}/**")]
        };
        let glob = |form: String| {
            GlobBuilder::new(&form).literal_separator(true).case_insensitive(true).build()
        };
        let globs: Result<Vec<_>, _> = patterns.into_iter().flat_map(forms).map(glob).collect();
        GlobSet::new(globs?).map(Self)
    }

    /// For a list of our own, with spaces between its patterns.
    pub(super) fn listed(patterns: &str) -> Self {
        Self::new(patterns.split_whitespace()).unwrap_or_default()
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        self.0.is_match(plain(path))
    }
}

/// As Windows reads it, which drops trailing dots and spaces, and takes `:` for the start of a stream.
fn plain(path: &Path) -> String {
    let name = |component| {
        let Component::Normal(name) = component else { return None };
        let name = name.to_string_lossy();
        Some(name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned())
    };
    Vec::from_iter(path.components().filter_map(name)).join("/")
}

/// Whether `path` is `place` or lies in it, on a filesystem that may ignore letter case.
pub(super) fn is_within(path: &Path, place: &Path) -> bool {
    Path::new(&plain(path).to_lowercase()).starts_with(plain(place).to_lowercase())
}
