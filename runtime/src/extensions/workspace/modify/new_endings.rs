//! The line endings of a new file.

use crate::extensions::workspace::confine::{Folder, Target};
use crate::extensions::workspace::text::{BOM, has_extension, is_binary};
use ec4rs::property::EndOfLine;
use ignore::gitignore::GitignoreBuilder;
use std::io::Read;
use std::path::Path;

const SAMPLE_FILES: usize = 20;
const SAMPLE_BYTES: u64 = 4096;

/// These have CRLF in any project.
const OF_WINDOWS: [&str; 4] = ["bat", "cmd", "ps1", "sln"];

/// As `.editorconfig` says, or else `.gitattributes`, or else the nearest files of its kind, or any.
pub(super) fn ending_for(target: &Target<'_>, content: &str) -> &'static str {
    let of_editor = || {
        Some(ec4rs::properties_of(&target.path).ok()?.get::<EndOfLine>().ok()? == EndOfLine::CrLf)
    };
    let of_git =
        || target.path.ancestors().skip(1).find_map(|folder| by_attributes(folder, &target.path));
    let is_script = content.starts_with("#!") || has_extension(&target.path, &["sh"]);
    let of_neighbours = |is_like: &dyn Fn(&Path) -> bool| {
        target.folders().rev().find_map(|it| by_vote(it, is_like))
    };
    let extension = target.path.extension().unwrap_or_default().to_string_lossy();
    let is_crlf = of_editor()
        .or_else(of_git)
        .or(is_script.then_some(false))
        .or_else(|| of_neighbours(&|name| has_extension(name, &[&extension])))
        .or_else(|| {
            of_neighbours(&|name| !has_extension(name, &OF_WINDOWS) && name.extension().is_some())
        });
    if is_crlf == Some(true) { "\r\n" } else { "\n" }
}

/// The last line that matches and has an `eol` decides.
fn by_attributes(folder: &Path, path: &Path) -> Option<bool> {
    let file = Some(folder.join(".gitattributes")).filter(|file| file.is_file())?;
    let text = std::fs::read_to_string(file).ok()?;
    text.trim_start_matches(BOM).lines().rev().find_map(|line| {
        let mut words = line.split_whitespace();
        let (pattern, ending) = (words.next()?, words.find_map(|word| word.strip_prefix("eol="))?);
        let matcher = GitignoreBuilder::new(folder).add_line(None, pattern).ok()?.build().ok()?;
        matcher.matched(path, false).is_ignore().then_some(ending == "crlf")
    })
}

fn by_vote(folder: &Folder, is_like: &dyn Fn(&Path) -> bool) -> Option<bool> {
    let files = folder
        .entries()
        .ok()?
        .into_iter()
        .filter(|(name, kind)| kind.is_file() && is_like(name.as_ref()));
    let votes = files.take(SAMPLE_FILES).filter_map(|(name, _)| {
        let mut start = Vec::new();
        folder.open_file(&name).ok()?.take(SAMPLE_BYTES).read_to_end(&mut start).ok()?;
        let end = start.iter().position(|byte| *byte == b'\n').filter(|_| !is_binary(&start))?;
        Some(if start[..end].ends_with(b"\r") { 1 } else { -1 })
    });
    votes.reduce(|sum, vote| sum + vote).map(|sum: i32| sum > 0)
}
