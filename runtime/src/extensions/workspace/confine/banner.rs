//! The places in words: for the person, for the prompt and for a refusal.

use super::Places;
use crate::extensions::workspace::text::shown;
use std::path::Path;

/// An IDE's library path can hold hundreds of folders.
const SHORT_LIST: usize = 3;
const REFUSAL_LIST: usize = 12;

impl Places {
    /// A few lines for the top of a chat: the workspace, the extra locations and the read-access
    /// list. A list of more than three is cut short with a count.
    ///
    /// ```text
    /// Workspace: /home/ann/dev/app
    /// Also read and write: /home/ann/vendor/far/lib
    /// Read only: /opt/sdk/rtl, /opt/sdk/vcl, /opt/sdk/fmx and 14 more
    /// ```
    pub fn banner(&self) -> String {
        self.lines(|paths| format!(" {}", in_a_row(paths, SHORT_LIST)))
    }

    /// The [banner](Self::banner) with every place, one to a line. The About block holds this text.
    pub fn full_banner(&self) -> String {
        self.lines(|paths| paths.iter().map(|path| format!("\n- {}", shown(path))).collect())
    }

    fn lines(&self, list: impl Fn(&[&Path]) -> String) -> String {
        let (mut writable, mut read_only) = (self.writable(), self.read_only());
        let mut text = format!("Workspace: {}", shown(self.root()));
        let mut heading = "Also read and write";
        if read_only.contains(&self.root()) {
            text.push_str(" (read only)");
            heading = "Read and write";
        }
        for (heading, paths) in [(heading, &mut writable), ("Read only", &mut read_only)] {
            paths.retain(|path| *path != self.root());
            if !paths.is_empty() {
                text.push_str(&format!("\n{heading}:{}", list(paths)));
            }
        }
        text
    }

    /// The end of a refusal.
    pub(crate) fn permitted(&self) -> String {
        let lists = [("Read and write", self.writable()), ("Read only", self.read_only())];
        let sentences = lists
            .iter()
            .filter(|(_, paths)| !paths.is_empty())
            .map(|(heading, paths)| format!("{heading}: {}.", in_a_row(paths, REFUSAL_LIST)));
        sentences.collect::<Vec<_>>().join(" ")
    }
}

fn in_a_row(paths: &[&Path], most: usize) -> String {
    let row = paths.iter().take(most).map(|path| shown(path)).collect::<Vec<_>>().join(", ");
    match paths.len().saturating_sub(most) {
        0 => row,
        more => format!("{row} and {more} more"),
    }
}
