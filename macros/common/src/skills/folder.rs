//! What a skill's folder holds.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub const SKILL_FILE: &str = "SKILL.md";
pub const MAX_FILE_BYTES: usize = 1024 * 1024;
const MAX_ENTRIES: usize = 10_000;

/// The folder's `SKILL.md`, in any letter case. That spelling wins if there are several.
pub fn find_skill_file(folder: &Path) -> io::Result<Option<PathBuf>> {
    let names = fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.file_name()));
    let best = names
        .filter(|name| name.eq_ignore_ascii_case(SKILL_FILE))
        .min_by_key(|name| (name != SKILL_FILE, name.clone()));
    Ok(best.map(|name| folder.join(name)).filter(|path| !path.is_dir()))
}

/// Opens a regular file. Opening a named pipe would block for ever.
pub fn open(path: &Path) -> Result<(File, u64), String> {
    let metadata = fs::metadata(path).map_err(cannot_read)?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    Ok((File::open(path).map_err(cannot_read)?, metadata.len()))
}

pub fn cannot_read(error: io::Error) -> String {
    format!("it cannot be read: {error}")
}

pub fn read_text(path: &Path) -> Result<String, String> {
    let (file, length) = open(path)?;
    let one_too_many = MAX_FILE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(length.min(one_too_many) as usize + 1);
    file.take(one_too_many).read_to_end(&mut bytes).map_err(cannot_read)?;
    into_text(bytes)
}

pub fn into_text(bytes: Vec<u8>) -> Result<String, String> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err("it is over the limit of 1 MiB; split it into smaller files".into());
    }
    String::from_utf8(bytes)
        .map_err(|_| "it is not UTF-8 text; if it is text, save it as UTF-8".into())
}

/// Everything in a skill's folder but the skill file.
pub struct Inventory {
    /// Sorted, relative to the folder, with `/` between the parts.
    pub files: Vec<String>,
    /// What cannot be offered, and why.
    pub left_out: Vec<(PathBuf, String)>,
}

impl Inventory {
    /// `folder` must be canonical, so that a link that leaves it can be told.
    pub fn take(folder: &Path, skill_file: &Path) -> Self {
        let mut inventory = Self { files: Vec::new(), left_out: Vec::new() };
        let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        let wanted = |entry: &DirEntry| {
            let name = entry.file_name();
            let is_skill_file = entry.depth() == 1 && Some(name) == skill_file.file_name();
            !is_skill_file && name != ".git" && name != ".DS_Store"
        };
        for (count, entry) in walk.filter_entry(wanted).enumerate() {
            if count == MAX_ENTRIES {
                let why =
                    format!("it has more than {MAX_ENTRIES} entries, and the rest are ignored");
                inventory.left_out.push((folder.into(), why));
                break;
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => match relative_name(folder, &entry) {
                    Ok(name) => inventory.files.push(name),
                    Err(why) => inventory.left_out.push((entry.into_path(), why)),
                },
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    inventory.left_out.push((path, cannot_read(error.into())));
                }
            }
        }
        inventory.files.sort();
        inventory.left_out.sort();
        inventory
    }
}

/// Resolves links, and refuses a path that then lies outside the canonical `folder`, or is hidden.
pub fn resolve_inside(folder: &Path, path: &Path) -> Result<PathBuf, String> {
    let target = fs::canonicalize(path).map_err(cannot_read)?;
    let Ok(relative) = target.strip_prefix(folder) else {
        return Err("it is a link that leaves the skill's folder; copy the file in".into());
    };
    if target != path && relative.iter().any(|part| is_hidden(&part.to_string_lossy())) {
        return Err("it is a link to a dot file; copy the file in".into());
    }
    Ok(target)
}

fn relative_name(folder: &Path, entry: &DirEntry) -> Result<String, String> {
    let path = entry.path();
    if !entry.file_type().is_file() && !resolve_inside(folder, path)?.is_file() {
        return Err("it is not a regular file".into());
    }
    let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_str());
    match parts.collect::<Option<Vec<_>>>().map(|parts| parts.join("/")) {
        Some(name) if !name.contains(char::is_control) => Ok(name),
        _ => Err("its name is not plain text; rename it".into()),
    }
}

/// Such a file may hold a secret (`.env`), so it is never offered to a model.
pub fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| part.starts_with('.'))
}
