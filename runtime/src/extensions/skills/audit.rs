//! What a reviewer should know about a skill before trusting it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::invisible;
use super::skill::{Skill, problem};
use crate::Problem;

const SCRIPT_EXTENSIONS: [&str; 26] = [
    "applescript",
    "bash",
    "bat",
    "cjs",
    "cmd",
    "com",
    "dll",
    "exe",
    "fish",
    "jar",
    "js",
    "lua",
    "mjs",
    "php",
    "pl",
    "ps1",
    "psm1",
    "py",
    "pyc",
    "r",
    "rb",
    "sh",
    "ts",
    "vbs",
    "wasm",
    "zsh",
];

/// What a skill contains besides advice, from [`Skill::audit`].
#[derive(Clone, Debug)]
pub struct Audit {
    hash: Option<String>,
    scripts: Vec<String>,
    links: Vec<String>,
    warnings: Vec<Problem>,
    portability: Vec<Problem>,
}

impl Audit {
    /// `sha256:` and 64 digits, over the names and contents of all the skill's files. Line endings,
    /// byte-order marks and the folder's place do not change it.
    ///
    /// There is none if the folder holds something that cannot be hashed, such as a link that leaves
    /// it. Such a skill cannot be [pinned](super::Skills::with_pins).
    ///
    /// It is the SHA-256 of these SHA-256 digests, joined: that of `SKILL.md`, then those of each
    /// other file's relative path and content, in order of path. Text of up to 1 MiB is hashed with
    /// LF line endings and no byte-order mark. `.git` and `.DS_Store` are left out.
    pub fn hash(&self) -> Option<&str> {
        self.hash.as_deref()
    }

    /// The files that look like programs, by folder, extension or `#!` line. We never run them.
    pub fn scripts(&self) -> &[String] {
        &self.scripts
    }

    /// Every URL in the skill's text files, sorted.
    pub fn links(&self) -> &[String] {
        &self.links
    }

    /// Each line with invisible characters, and each file that could not be searched.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What loads here but not in stricter readers of the format, each with its portable form. None
    /// of it fails [`Bot::check`](crate::Bot::check).
    ///
    /// ```
    /// use selfknow::skills::{Skills, Source};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let skills = Skills::new().with_folder(Source::Team, folder.path());
    /// std::fs::create_dir(folder.path().join("My_Skill"))?;
    /// let text = "---\nname: My_Skill\ndescription: Brews tea.\n---";
    /// std::fs::write(folder.path().join("My_Skill/SKILL.md"), text)?;
    /// let audit = skills.load().get("My_Skill").unwrap().audit();
    /// assert!(audit.portability()[0].to_string().contains("`my-skill`"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn portability(&self) -> &[Problem] {
        &self.portability
    }
}

impl Skill {
    /// Reads all the skill's files, dot files too, and reports on them.
    pub fn audit(&self) -> Audit {
        let (mut scripts, mut links, mut warnings) = (Vec::new(), BTreeSet::new(), Vec::new());
        let hash = match self.files.digests() {
            Ok(digests) => Some(self.files.content_hash(&self.text, &digests)),
            Err(why) => {
                warnings.push(problem(
                    &self.path,
                    None,
                    format!("the skill cannot be hashed: {why}"),
                ));
                None
            }
        };
        links.extend(urls(&self.text));
        warnings.extend(invisible_lines(&self.path, &self.text));
        for (index, name) in self.files.names.iter().enumerate() {
            let path = self.path.with_file_name("").join(name);
            let text = self.files.text(index).unwrap_or_else(|why| {
                warnings.push(problem(&path, None, format!("not searched: {why}")));
                String::new()
            });
            if is_script(name, &text) {
                scripts.push(name.clone());
            }
            if invisible::find(name).next().is_some() {
                warnings.push(problem(&path, None, "invisible characters in the file's name"));
            }
            links.extend(urls(&text));
            warnings.extend(invisible_lines(&path, &text));
        }
        Audit {
            hash,
            scripts,
            links: links.into_iter().collect(),
            warnings,
            portability: self.portability(),
        }
    }
}

fn is_script(name: &str, text: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    name.starts_with("scripts/")
        || name.starts_with("bin/")
        || SCRIPT_EXTENSIONS.contains(&extension)
        || text.starts_with("#!")
}

fn urls(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || "<>()[]\"'`".contains(c));
    words.filter_map(|word| {
        let (before, after) = word.split_once("://")?;
        let scheme = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '+').next()?;
        let rest = after.trim_end_matches(['.', ',', ';', ':', '!', '?', '*']);
        (!scheme.is_empty() && !rest.is_empty())
            .then(|| invisible::reveal(&format!("{scheme}://{rest}")))
    })
}

fn invisible_lines(path: &Path, text: &str) -> impl Iterator<Item = Problem> {
    text.split('\n').zip(1..).filter_map(move |(line, number)| {
        let mut counts = BTreeMap::new();
        for (_, c) in invisible::find(line) {
            *counts.entry(u32::from(c)).or_insert(0_usize) += 1;
        }
        let counts: Vec<_> =
            counts.iter().map(|(code, count)| format!("U+{code:04X} x{count}")).collect();
        let message = || format!("invisible characters: {}", counts.join(", "));
        (!counts.is_empty()).then(|| problem(path, Some(number), message()))
    })
}
