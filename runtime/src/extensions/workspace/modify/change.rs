//! A change as a unified diff.

use crate::extensions::workspace::confine::Places;
use crate::extensions::workspace::text::{RESULT_BYTES, clip};
use crate::text::counted;
use similar::TextDiff;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// After this, the diff is still right, but may be longer than it need be.
const DIFF_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) type Listener = Arc<dyn Fn(&Change) + Send + Sync>;

/// Something that the bot did to a file, for the host to show.
///
/// A new file has no [`old_path`](Self::old_path), a deleted one has no
/// [`new_path`](Self::new_path), and after a move the two differ. Both are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    old_path: Option<PathBuf>,
    new_path: Option<PathBuf>,
    diff: String,
}

impl Change {
    /// Where the file was.
    pub fn old_path(&self) -> Option<&Path> {
        self.old_path.as_deref()
    }

    /// Where the file is now.
    pub fn new_path(&self) -> Option<&Path> {
        self.new_path.as_deref()
    }

    /// The whole unified diff, as git writes one. Paths inside the workspace are relative to it.
    /// It holds the file's text, whatever encoding that is saved in.
    pub fn diff(&self) -> &str {
        &self.diff
    }

    /// A file's text before and after; `None` where there is no file.
    pub(super) fn of_text(
        places: &Places,
        path: &Path,
        old: Option<&str>,
        new: Option<&str>,
    ) -> Self {
        let (old_path, new_path) = (old.map(|_| path), new.map(|_| path));
        let mut diff =
            format!("--- {}\n+++ {}\n", label(places, "a", old_path), label(places, "b", new_path));
        // `from_lines` would also break at a lone CR, which `patch` and git do not.
        let [old, new] = [old, new]
            .map(|text| text.unwrap_or_default().split_inclusive('\n').collect::<Vec<_>>());
        let lines = TextDiff::configure()
            .newline_terminated(true)
            .timeout(DIFF_PATIENCE)
            .diff_slices(&old, &new);
        diff.push_str(&lines.unified_diff().to_string());
        Self::new(old_path, new_path, diff)
    }

    /// The change of something that has no lines to show.
    pub(super) fn of_binary(places: &Places, path: &Path, was_there: bool, is_there: bool) -> Self {
        let (old, new) = (was_there.then_some(path), is_there.then_some(path));
        let diff = format!(
            "Binary files {} and {} differ\n",
            label(places, "a", old),
            label(places, "b", new)
        );
        Self::new(old, new, diff)
    }

    pub(super) fn of_move(places: &Places, from: &Path, to: &Path) -> Self {
        let diff = format!(
            "diff --git {} {}\nsimilarity index 100%\nrename from {}\nrename to {}\n",
            label(places, "a", Some(from)),
            label(places, "b", Some(to)),
            places.name(from),
            places.name(to),
        );
        Self::new(Some(from), Some(to), diff)
    }

    fn new(old_path: Option<&Path>, new_path: Option<&Path>, diff: String) -> Self {
        Self {
            old_path: old_path.map(Path::to_owned),
            new_path: new_path.map(Path::to_owned),
            diff,
        }
    }

    /// What was done, and as much of the diff as a result holds.
    pub(super) fn summary(&self, places: &Places) -> String {
        let name = |path: &PathBuf| places.name(path);
        let done = match (self.old_path.as_ref().map(name), self.new_path.as_ref().map(name)) {
            (Some(old), Some(new)) if old != new => format!("Moved `{old}` to `{new}`."),
            (Some(_), Some(new)) => format!("Changed `{new}`."),
            (None, new) => format!("Created `{}`.", new.unwrap_or_default()),
            (Some(old), None) => format!("Deleted `{old}`."),
        };
        let fitting = clip(&self.diff, RESULT_BYTES);
        let (start, rest) = self.diff.split_at(fitting.rfind('\n').map_or(0, |end| end + 1));
        match rest.lines().count() {
            0 => format!("{done}\n{start}"),
            more => format!(
                "{done}\n{start}[The change is complete; its diff has {}.]",
                counted(more, "more line")
            ),
        }
    }
}

fn label(places: &Places, side: &str, path: Option<&Path>) -> String {
    // Joining leaves an absolute path as it is.
    path.map_or("/dev/null".to_owned(), |path| {
        crate::extensions::workspace::text::shown(&Path::new(side).join(places.relative(path)))
    })
}
