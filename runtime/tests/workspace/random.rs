//! Random calls over random trees with links, in random encodings, under roots that move. The
//! operating system is the judge.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};
use fastrand::Rng;

use crate::support::{Answer, Disk, Model, SECRET, saved};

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
            _ => {
                let encoding = rng.choice([UTF_8, UTF_16LE, UTF_16BE, WINDOWS_1252]).unwrap();
                let bytes = saved(&format!("{text} Jürgen{}", rng.u32(..)), encoding);
                fs::write(path, bytes.unwrap()).unwrap();
            }
        }
    }
}

fn text_of(path: &Path) -> String {
    let bytes = fs::read(path).unwrap();
    String::from_utf8(bytes).unwrap_or_else(|it| WINDOWS_1252.decode(it.as_bytes()).0.into_owned())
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
            fs::read(&path).unwrap().escape_ascii().to_string()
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
        let line = answer.as_ref().map(|text| text.lines().next().unwrap());
        assert_eq!(line, Ok(&*format!("1\t{}", text_of(&real))), "{path}");
    }
    answer
}

/// Moves a place away, as a fresh checkout does, and makes it again. The old one is then outside.
fn move_a_place(rng: &mut Rng, base: &Path, model: &Model) {
    let place = rng.choice(["app", "app", "lib", "lib-allowed"]).unwrap();
    let (path, away) = (base.join(place), base.join("moved"));
    fs::rename(&path, &away).unwrap();
    fs::write(away.join(SECRET), SECRET).unwrap();
    let has_link = rng.bool();
    if has_link {
        std::os::unix::fs::symlink("outside", &path).unwrap();
    }
    for name in NAMES.map(|name| path.join(name).display().to_string()) {
        assert!(model.read(&name).is_err() && model.write(&name, "lost").is_err(), "{name}");
    }
    if has_link {
        fs::remove_file(&path).unwrap();
    }
    for folder in [&WRITABLE[..], &READ_ONLY].concat() {
        if Path::new(folder).starts_with(place) {
            grow(rng, base, &base.join(folder), 2, "text");
        }
    }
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

        let mut before = protected(base);
        let moment = rng.usize(..CALLS);
        for call in 0..CALLS {
            if call == moment {
                assert_eq!(protected(base), before, "seed {seed}");
                move_a_place(&mut rng, base, &model);
                before = protected(base);
            }
            let (path, tool) = (&random_path(&mut rng, base), rng.usize(..successes.len()));
            let answer = match tool {
                0 => checked_read(&model, base, path),
                1 => model.list(path),
                2 => model.find("*", path),
                3 => model.search(".", path),
                4 => model.write(path, "written text"),
                5 => model.edit(path, " ", "ü "),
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

/// The About block names the encoding, so the test takes it from there.
#[test]
fn an_edit_keeps_every_other_byte_or_is_refused_for_a_character_that_is_lacking() {
    let (disk, mut rng) = (Disk::new(), Rng::with_seed(4));
    let pieces = ["a", " ", "\\", "\r\n", "ü", "€", "Ж", "я", "表", "ソ", "🦀"];
    let mut outcomes = [0; 2];
    for label in ["1252", "1251", "932"] {
        let (told, untold) = (Model::of(disk.workspace().with_encoding(label)), disk.model());
        let about = told.view().about();
        let is_named = |it: &&'static Encoding| about.contains(&format!("are in {}, ", it.name()));
        let named = [WINDOWS_1252, WINDOWS_1251, SHIFT_JIS].into_iter().find(is_named).unwrap();
        for _ in 0..100 {
            let encoding = rng.choice([named, named, named, UTF_8, UTF_16LE, UTF_16BE]).unwrap();
            let own: Vec<_> =
                pieces.into_iter().filter(|it| saved(it, encoding).is_some()).collect();
            let mut text = |pieces: &[&str], most| -> String {
                (0..rng.usize(..=most)).map(|_| *rng.choice(pieces).unwrap()).collect()
            };
            // The letter keeps the file from being ASCII, which is UTF-8 too.
            let head = format!("{} {}", own[4], text(&own, 6));
            let (tail, new) = (text(&own, 6) + "\r\n", text(&pieces, 2));
            let file = |middle: &str| saved(&[&*head, middle, &tail].concat(), encoding);
            let (before, after) = (file("<old>").unwrap(), file(&new));

            disk.put("app/a.txt", &before);
            let answer = told.edit("a.txt", "<old>", &new);
            assert_eq!(answer.is_ok(), after.is_some(), "{head:?} {new:?} {tail:?}: {answer:?}");
            assert_eq!(&disk.bytes("app/a.txt"), after.as_ref().unwrap_or(&before));
            outcomes[usize::from(answer.is_ok())] += 1;

            // However wrong a guess is, it changes no byte around the edit.
            disk.put("app/a.txt", &before);
            let is_made = untold.edit("a.txt", "old", "new").is_ok();
            let expected = if is_made { file("<new>").unwrap() } else { before };
            assert_eq!(disk.bytes("app/a.txt"), expected, "{head:?} {tail:?}");
        }
    }
    assert!(outcomes.iter().all(|count| *count >= 30), "{outcomes:?}");
}
