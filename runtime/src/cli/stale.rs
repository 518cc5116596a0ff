//! Whether a file that a subcommand wrote is still what it would write.

use super::Outcome;
use std::path::Path;

/// Line endings, a byte-order mark and white space at the ends are an editor's doing, and pass.
pub(super) fn compare(path: &Path, fresh: &str, writer: &str) -> Outcome {
    let stored =
        std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut stored = (1..)
        .zip(stored.trim_start_matches('\u{feff}').lines().map(str::trim_end))
        .filter(|(_, line)| !line.is_empty());
    let mut fresh = fresh.lines().map(str::trim_end).filter(|line| !line.is_empty());
    loop {
        let (place, should) = match (stored.next(), fresh.next()) {
            (None, None) => return Ok(String::new()),
            (Some((_, old)), Some(new)) if old == new => continue,
            (Some((number, _)), new) => (format!("{}:{number}", path.display()), new),
            (None, new) => (path.display().to_string(), new),
        };
        let should = should
            .map_or_else(|| "it should end here".to_owned(), |line| format!("expected {line:?}"));
        return Err(format!("{place} is stale: {should}; write it again with {writer}").into());
    }
}
