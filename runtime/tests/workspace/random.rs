//! Random calls over random trees with links. The operating system is the judge.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::support::{Answer, Disk, Model, SECRET};

const SEEDS: u64 = 30;
const CALLS: usize = 120;
const NAMES: [&str; 4] = ["a", "b", "f", "l"];
const OUTSIDE: [&str; 2] = ["outside", "app-old"];
const READ_ONLY: [&str; 3] = ["lib", "app/vendor", "app/.git"];
const WRITABLE: [&str; 2] = ["app", "lib-allowed"];

/// The disk is nested this deep in its temporary folder, so that no path or link can climb out.
const PADDING: usize = 60;

fn random_path(rng: &mut Rng, base: &Path) -> String {
    let tops: Vec<&str> = [&OUTSIDE[..], &READ_ONLY, &WRITABLE].concat();
    let mut parts = match rng.u8(..8) {
        0 => vec![base.join(rng.choice(tops).unwrap()).display().to_string()],
        1 | 2 => vec![format!("../{}", rng.choice(tops).unwrap())],
        3 => vec![rng.choice(["vendor", ".git", ".."]).unwrap().to_owned()],
        _ => Vec::new(),
    };
    for _ in 0..rng.usize(usize::from(parts.is_empty())..3) {
        parts.push(rng.choice(NAMES).unwrap().to_owned());
    }
    parts.join("/")
}

fn grow(rng: &mut Rng, base: &Path, folder: &Path, depth: usize, text: &str) {
    fs::create_dir_all(folder).unwrap();
    for name in NAMES {
        let path = folder.join(name);
        match rng.u8(..5) {
            0 | 1 if depth > 0 => grow(rng, base, &path, depth - 1, text),
            // With no links outside, the system and the bot must agree on where a path leads.
            2 if text != SECRET => {
                std::os::unix::fs::symlink(random_path(rng, base), path).unwrap()
            }
            3 => {}
            _ => fs::write(path, format!("{text} {}", rng.u32(..))).unwrap(),
        }
    }
}

/// Every name below `folder`, with its text or where it links.
fn snapshot(folder: &Path, into: &mut BTreeMap<PathBuf, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let contents = if let Ok(link) = fs::read_link(&path) {
            format!("-> {}", link.display())
        } else if path.is_dir() {
            snapshot(&path, into);
            "/".to_owned()
        } else {
            fs::read_to_string(&path).unwrap()
        };
        into.insert(path, contents);
    }
}

fn is_in(path: &Path, base: &Path, folders: &[&str]) -> bool {
    folders.iter().any(|folder| path.starts_with(base.join(folder)))
}

fn protected(base: &Path) -> BTreeMap<PathBuf, String> {
    let mut all = BTreeMap::new();
    snapshot(base, &mut all);
    all.retain(|path, _| is_in(path, base, &READ_ONLY) || !is_in(path, base, &WRITABLE));
    all
}

/// A read must give what the system gives, wherever that is permitted.
fn checked_read(model: &Model, base: &Path, path: &str) -> Answer {
    let answer = model.read(path);
    if let Ok(real) = base.join("app").join(path).canonicalize()
        && real.is_file()
        && (is_in(&real, base, &READ_ONLY) || is_in(&real, base, &WRITABLE))
    {
        assert_eq!(answer, Ok(format!("1\t{}", fs::read_to_string(real).unwrap())), "{path}");
    }
    answer
}

#[test]
fn nothing_outside_is_seen_and_nothing_protected_is_changed() {
    let mut successes = [0; 8];
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let disk = Disk::new();
        let base = &disk.path(&"d/".repeat(PADDING));
        for folder in [&WRITABLE[..], &READ_ONLY].concat() {
            grow(&mut rng, base, &base.join(folder), 2, "text");
        }
        for folder in OUTSIDE {
            grow(&mut rng, base, &base.join(folder), 2, SECRET);
            fs::write(base.join(folder).join(SECRET), "").unwrap();
        }
        let model = Model::of(
            selfknow::workspace::Workspace::new(base.join("app"))
                .with_library(base.join("lib"))
                .with_library(base.join("app/vendor"))
                .with_allowed_folder(base.join("lib-allowed")),
        );

        let before = protected(base);
        for _ in 0..CALLS {
            let (path, tool) = (&random_path(&mut rng, base), rng.usize(..successes.len()));
            let answer = match tool {
                0 => checked_read(&model, base, path),
                1 => model.list(path),
                2 => model.find("*", path),
                3 => model.search(".", path),
                4 => model.write(path, "written text"),
                5 => model.edit(path, " ", "! "),
                6 => {
                    // Most names are taken, and a move replaces nothing.
                    let to = random_path(&mut rng, base) + rng.choice(["", "2", "/new"]).unwrap();
                    model.rename(path, &to)
                }
                _ => model.delete(path),
            };
            successes[tool] += usize::from(answer.is_ok());
            assert!(!format!("{answer:?}").contains(SECRET), "seed {seed}: {path} gave {answer:?}");
        }
        assert_eq!(protected(base), before, "seed {seed}");
    }
    assert!(
        successes.iter().all(|count| *count >= 30),
        "too few calls did anything: {successes:?}"
    );
}
