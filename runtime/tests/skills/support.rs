//! A scratch folder of skills.

use std::fs;
use std::path::{Path, PathBuf};

use selfknow::Problem;
use selfknow::skills::{Library, Skill, Skills, Source};
use tempfile::TempDir;

pub const DESCRIPTION: &str = "Gives brewing times. Use when a guest asks.";

pub struct Shelf(TempDir);

impl Shelf {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A shelf with one skill file, in the folder `tea`.
    pub fn with_tea(text: impl AsRef<[u8]>) -> Self {
        let shelf = Self::new();
        shelf.write("tea/SKILL.md", text);
        shelf
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // Some file systems wait for the disk when a file is overwritten.
        let _ = fs::remove_file(&path);
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Adds a valid skill named for its folder, with more lines of front matter.
    pub fn add(&self, folder: &str, more: &str) {
        let name = folder.rsplit('/').next().unwrap();
        let text = format!(
            "---\nname: {name}\ndescription: {DESCRIPTION}\n{more}\n---\n\nBody of {folder}.\n"
        );
        self.write(&format!("{folder}/SKILL.md"), text);
    }

    #[cfg(unix)]
    pub fn link(&self, relative: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.path(relative)).unwrap();
    }

    pub fn skills(&self) -> Skills {
        Skills::new().with_folder(Source::Team, self.root())
    }

    pub fn load(&self) -> Library {
        self.skills().load()
    }
}

/// Loads one skill, `tea`, with more lines of front matter.
pub fn tea_with(more: &str) -> Library {
    let shelf = Shelf::new();
    shelf.add("tea", more);
    shelf.load()
}

pub fn names(library: &Library) -> Vec<&str> {
    library.iter().map(Skill::name).collect()
}

/// Asserts that there is one problem for each of `expected`, in order, and that it holds that text.
#[track_caller]
pub fn assert_problems(problems: &[Problem], expected: &[&str]) {
    let texts: Vec<_> =
        problems.iter().map(|problem| problem.to_string().replace('\\', "/")).collect();
    let each_matches = texts.iter().zip(expected).all(|(text, expected)| text.contains(expected));
    assert!(
        each_matches && texts.len() == expected.len(),
        "expected {expected:#?}, got {texts:#?}"
    );
}
