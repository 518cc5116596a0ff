//! The places in words: for the person, for the prompt and for a refusal.

use super::{Places, expand_home};
use crate::extensions::workspace::text::shown;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// An IDE's library path can hold hundreds of folders.
const SHORT_LIST: usize = 3;
const REFUSAL_LIST: usize = 12;

impl Places {
    /// A few lines for the top of a chat: the workspace, the extra locations and the read-access
    /// list. A list of more than three is cut short with a count. A workspace that came from a
    /// project file has a line for that first. The last line names the `AGENTS.md` files that the bot
    /// reads, if there are any.
    ///
    /// ```text
    /// Workspace: /home/ann/dev/app
    /// Also read and write: /home/ann/vendor/far/lib
    /// Read only: /opt/sdk/rtl, /opt/sdk/vcl, /opt/sdk/fmx and 14 more
    /// ```
    pub fn banner(&self) -> String {
        self.short_list() + &self.instructions_line()
    }

    pub(crate) fn short_list(&self) -> String {
        self.lines(|paths| format!(" {}", in_a_row(paths, SHORT_LIST)))
    }

    fn instructions_line(&self) -> String {
        let files = Vec::from_iter(self.instruction_files().iter().map(|file| self.name(file)));
        if files.is_empty() {
            String::new()
        } else {
            format!("\nInstructions: {}", files.join(", "))
        }
    }

    /// The [banner](Self::banner) with every place, one to a line. The About block holds this text,
    /// except that it counts a project's libraries where many share a folder.
    ///
    /// That is one line for a folder with over twelve of them. The block has the short banner
    /// instead if this one would take over a quarter of its token budget.
    pub fn full_banner(&self) -> String {
        self.lines(|paths| paths.iter().map(|path| format!("\n- {}", shown(path))).collect())
            + &self.instructions_line()
    }

    /// The full banner, with one line for each shelf in place of its libraries.
    pub(crate) fn prompt_banner(&self) -> String {
        let shelves = self.shelves();
        let shelved: BTreeSet<&Path> = shelves.values().flatten().copied().collect();
        let loose = |paths: &[&Path]| {
            let loose = paths.iter().filter(|path| !shelved.contains(*path));
            loose.map(|path| format!("\n- {}", shown(path))).collect()
        };
        let counted = shelves.iter().map(|(shelf, libraries)| {
            let kind = if libraries.iter().all(|it| it.is_file()) { "files" } else { "folders" };
            format!("\n- {} {kind} in {}, which list_files names", libraries.len(), shown(shelf))
        });
        self.lines(loose) + &counted.collect::<String>()
    }

    /// The libraries in `path`, if the About block sums them up.
    pub(crate) fn shelf(&self, path: &str) -> Option<Vec<&Path>> {
        self.shelves().remove(&*expand_home(Path::new(path)))
    }

    /// The folders that hold many of a project's libraries, as Cargo's registry does, with those.
    fn shelves(&self) -> BTreeMap<&Path, Vec<&Path>> {
        let mut shelves = BTreeMap::<&Path, Vec<&Path>>::new();
        for library in self.project().into_iter().flat_map(|_| self.read_only()) {
            if let Some(parent) = library.parent().filter(|_| library != self.root()) {
                shelves.entry(parent).or_default().push(library);
            }
        }
        shelves.retain(|_, libraries| libraries.len() > REFUSAL_LIST);
        shelves
    }

    fn lines(&self, list: impl Fn(&[&Path]) -> String) -> String {
        let (mut writable, mut read_only) = (self.writable(), self.read_only());
        let project = self.project().map(|it| format!("Project: {it}\n")).unwrap_or_default();
        let mut text = format!("{project}Workspace: {}", shown(self.root()));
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
