//! Reads every source into a library: pins first, then precedence.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use super::discover::{Found, Search};
use super::files::{Files, Store, normalize};
use super::header::Header;
use super::library::{Library, lookup_key};
use super::skill::{Skill, problem};
use super::sources::{BuiltIn, Skills, Source};
use crate::Problem;
use selfknow_common::skills::folder::{self, Inventory};

impl Skills {
    /// Reads all sources now. This cannot fail: a skill that does not load is in
    /// [`Library::warnings`], with its path and the cause, and the others load without it.
    ///
    /// | A skill with | Result |
    /// |---|---|
    /// | `skill.md` or keys in any letter case, a byte-order mark, CRLF, unknown keys | Loads |
    /// | Values such as `36.10` or `no` | Loads; they stay text |
    /// | No name, or one that differs from its folder's | Loads with a warning; the folder's name stands in for a missing one |
    /// | An unquoted value that holds `: ` or starts with punctuation, such as `**/*.rs` or `@ada` | Loads as it was meant, with a warning |
    /// | An unquoted ` #` in the description | Loads with a warning, as YAML cuts it there |
    /// | A description over 1,024 characters, or with invisible characters | Loads with a warning |
    /// | Nested `metadata` | Loads with a warning, without those keys |
    /// | No front matter, no description, other invalid YAML, or text that is not UTF-8 | Skipped |
    ///
    /// Links to folders are followed, and a dangling link or a loop is reported. A `SKILL.md`
    /// inside another skill is one of that skill's references. `.git` and `node_modules` are not
    /// searched.
    ///
    /// | Limit | |
    /// |---|---|
    /// | `SKILL.md`, or a reference that is read | 1 MiB |
    /// | YAML nesting | 32 levels |
    /// | What YAML aliases expand to | 64 KiB |
    /// | Folders between a source and a skill, its own included | 6 |
    /// | Files and folders in a skill | 10,000; the model is shown the first 100 files |
    pub fn load(&self) -> Library {
        let mut loader = Loader {
            skills: self,
            loaded: BTreeMap::new(),
            withheld: Vec::new(),
            warnings: Vec::new(),
        };
        let mut folders: Vec<_> = self.folders.iter().collect();
        folders.sort_by_key(|folder| folder.source);
        let mut search = Search::default();
        for folder in folders {
            let (found, skipped) = search.run(folder);
            loader.warnings.extend(skipped);
            for found in found {
                loader.add_from_disk(folder.source, found);
            }
        }
        for built_in in &self.built_in {
            loader.add_built_in(built_in);
        }
        Library::new(loader.loaded, loader.withheld, loader.warnings)
    }
}

struct Loader<'a> {
    skills: &'a Skills,
    loaded: BTreeMap<String, Skill>,
    withheld: Vec<Skill>,
    warnings: Vec<Problem>,
}

/// A skill before its front matter is read.
struct Candidate<'a> {
    source: Source,
    path: PathBuf,
    folder_name: &'a str,
    text: &'a str,
    files: Files,
    warnings: Vec<Problem>,
}

impl Loader<'_> {
    fn add_from_disk(&mut self, source: Source, found: Found) {
        let text = match folder::read_text(&found.file) {
            Ok(text) => text,
            Err(why) => {
                return self.warnings.push(problem(&found.file, None, format!("skipped: {why}")));
            }
        };
        let Inventory { files: names, left_out } =
            Inventory::take(&found.canonical_folder, &found.file);
        let warnings: Vec<_> = left_out
            .iter()
            .map(|(path, why)| problem(path, None, format!("left out of its skill: {why}")))
            .collect();
        let store = Store::folder(found.canonical_folder, &names);
        let files = Files { names, store, complete: warnings.is_empty(), approved: None };
        self.add(Candidate {
            source,
            path: found.file,
            folder_name: &found.folder_name,
            text: &text,
            files,
            warnings,
        });
    }

    fn add_built_in(&mut self, built_in: &BuiltIn) {
        let names = built_in.files.iter().map(|(name, _)| (*name).to_owned()).collect();
        self.add(Candidate {
            source: Source::BuiltIn,
            path: built_in.path.into(),
            folder_name: built_in.folder_name,
            text: built_in.text,
            files: Files {
                names,
                store: Store::Binary(built_in.files),
                complete: true,
                approved: None,
            },
            warnings: Vec::new(),
        });
    }

    fn add(&mut self, candidate: Candidate<'_>) {
        let Candidate { source, path, folder_name, text, files, mut warnings } = candidate;
        let text = normalize(text);
        let (header, faults) = match Header::parse(&text, folder_name, &self.skills.vocabulary) {
            Ok(parsed) => parsed,
            Err(fault) => {
                let message = format!("skipped: {}", fault.message);
                return self.warnings.push(problem(&path, Some(fault.line), message));
            }
        };
        let mut skill = Skill { header, text, source, path, files };
        warnings.extend(faults.into_iter().map(|fault| skill.problem(fault.line, fault.message)));

        if let Err(why) = self.approve(&mut skill) {
            self.warnings.push(problem(&skill.path, None, format!("withheld: {why}")));
            self.warnings.append(&mut warnings);
            return self.withheld.push(skill);
        }
        match self.loaded.entry(lookup_key(skill.name())) {
            Entry::Occupied(winner) => self.warnings.push(displaced(&skill, winner.get())),
            Entry::Vacant(place) => {
                self.warnings.append(&mut warnings);
                place.insert(skill);
            }
        }
    }

    fn approve(&self, skill: &mut Skill) -> Result<(), String> {
        let Some(pins) = self.skills.pins.get(&skill.source) else { return Ok(()) };
        let digests = skill.files.digests().map_err(|why| format!("it cannot be hashed: {why}"))?;
        let hash = skill.files.content_hash(&skill.text, &digests);
        if !pins.contains(&hash) && !pins.contains(hash.trim_start_matches("sha256:")) {
            return Err(format!("it is new or has changed; review it, then pin {hash}"));
        }
        skill.files.approved = Some(digests);
        Ok(())
    }
}

fn displaced(loser: &Skill, winner: &Skill) -> Problem {
    let (name, kept) = (loser.name(), super::skill::shown(&winner.path));
    let message = if loser.source == winner.source {
        format!("skipped: duplicate name; the first in folder order is kept, so `{name}` is {kept}")
    } else {
        format!(
            "the {} skill `{name}` is shadowed by the {} skill {kept}",
            loser.source, winner.source
        )
    };
    problem(&loser.path, None, message)
}
